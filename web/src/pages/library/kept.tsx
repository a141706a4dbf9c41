import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { Gallery } from "../../content/gallery";
import { SampleDialog } from "../../content/sample-dialog";
import { api } from "../../core/api";
import { useLive } from "../../core/socket";
import type { KeptSample, Sample } from "../../core/types";
import type { Origin } from "../../core/view";
import { ForMembers } from "../../ui/for-members";
import { attempt } from "../../ui/toasts";

type Kept = KeptSample & { sample: Sample & { origin?: Origin } };

const PAGE_SIZE = 60;

export function KeptSamples() {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const kept = (useLive("kept", { limit }).data?.kept ?? []) as Kept[];
  const [opened, setOpened] = useState<Kept>();
  const remove = ({ id }: Kept) => attempt(api("DELETE", `kept/${id}`).then(() => setOpened(undefined)));
  return (
    <section class="stack kept">
      <h2>Kept samples</h2>
      {kept.length === 0 && <p class="muted">Open a sample anywhere and choose “Keep”, and it stays here.</p>}
      <Gallery
        samples={kept.map(({ sample }) => sample)}
        onOpen={(sample) => setOpened(kept.find((each) => each.sample === sample))}
      />
      {kept.length === limit && <button onClick={() => setLimit(limit + PAGE_SIZE)}>Show more</button>}
      {opened && (
        <SampleDialog
          sample={opened.sample}
          origin={opened.sample.origin ?? { source: opened.source }}
          isKept
          onClose={() => setOpened(undefined)}
        >
          <ForMembers>
            <button class="danger" onClick={() => remove(opened)}>
              <Trash2 /> Delete
            </button>
          </ForMembers>
        </SampleDialog>
      )}
    </section>
  );
}
