// The gallery: the first samples at the sliders' values, or those in the brushed area.
import { ChevronLeft, ChevronRight, Dices, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Gallery } from "../../content/gallery";
import { changeView } from "../../core/address";
import { useRequest } from "../../core/api";
import { countOf, formatCount, formatList, labelOf } from "../../core/format";
import { isUnderWay, type Filter, type JobRequest, type Sample } from "../../core/types";
import { useResult } from "../../core/use-job";
import { PinnedSample } from "../../source/pinned-sample";
import type { ChosenSource } from "../../source/use-source";
import { Notice } from "../../ui/notice";
import { showToast } from "../../ui/toasts";
import { GALLERY_SIZE, type Ranges } from "./use-ranges";
import type { View } from "./view";

interface SamplesPanelProps {
  source: ChosenSource;
  view: View;
  ranges: Ranges;
  filters?: Filter[];
  onClearBrush: () => void;
  onOpen: (sample: Sample) => void;
}

function SeedField({ source, onOpen }: Pick<SamplesPanelProps, "source" | "onOpen">) {
  const [seed, setSeed] = useState("1");
  const [request, setRequest] = useState<JobRequest>();
  const { job, error } = useResult(["generate"], request);
  useEffect(() => {
    if (job?.result) onOpen(job.result);
    if (error) showToast(error, "error");
    if (job?.result ?? error) setRequest(undefined);
  }, [job, error, onOpen]);
  const submit = (event: Event) => {
    event.preventDefault();
    setRequest({ ...source.request, kind: "generate", seed: seed.trim(), set: source.settings });
  };
  return (
    <form class="row seed-field" onSubmit={submit}>
      <span class="inline-field">
        Seed
        <input
          class="number"
          aria-label="Seed"
          required
          value={seed}
          onInput={(event) => setSeed(event.currentTarget.value)}
        />
      </span>
      <button class="quiet">Generate one</button>
    </form>
  );
}

export function SamplesPanel({ source, view, ranges, filters, onClearBrush, onOpen }: SamplesPanelProps) {
  const { job, gallery } = filters ? ranges.filled : ranges.atSliders;
  const selection = JSON.stringify([job?.id, filters]);
  const [paged, setPaged] = useState({ selection, offset: 0 });
  const offset = paged.selection === selection ? paged.offset : 0;

  // A preview's first rows come with its plot. Any others are asked for.
  const isStored = job !== undefined && job.id === view.run;
  const needsAsking = job && job.done > 0 && (filters ?? (isStored || offset > 0));
  const revision = isUnderWay(job) && Math.min(job?.done ?? 0, offset + GALLERY_SIZE);
  const asked = useRequest(
    needsAsking ? `jobs/${job.id}/rows` : undefined,
    { filters, offset, limit: GALLERY_SIZE },
    revision,
  );
  const samples = asked.data?.rows ?? gallery;
  const total = filters ? (asked.data?.matching ?? 0) : (job?.done ?? 0);
  const turn = (by: number) => setPaged({ selection, offset: offset + by * GALLERY_SIZE });
  const isGenerator = source.about && !source.about.rows;

  return (
    <aside aria-label="Samples">
      <PinnedSample source={source} />
      <div>
        <div class="panel-heading">
          <h2>{filters ? `${countOf(total, "sample")} in the area` : "Samples"}</h2>
          {filters && (
            <button class="icon" aria-label="Clear the area" onClick={onClearBrush}>
              <X />
            </button>
          )}
          {isGenerator && !filters && (
            <button
              class="icon"
              title="Use other seeds"
              aria-label="Use other seeds"
              onClick={() => changeView({ seed: String(Math.floor(Math.random() * 1e6)), run: undefined })}
            >
              <Dices />
            </button>
          )}
          <span class="muted number push">
            {samples.length > 0 && `${formatCount(offset + 1)}–${formatCount(offset + samples.length)}`}
          </span>
          <button class="icon" aria-label="Earlier samples" disabled={offset === 0} onClick={() => turn(-1)}>
            <ChevronLeft />
          </button>
          <button
            class="icon"
            aria-label="Later samples"
            disabled={offset + GALLERY_SIZE >= total}
            onClick={() => turn(1)}
          >
            <ChevronRight />
          </button>
        </div>
        {samples.length > 0 && (
          <p class="muted">
            {view.kind !== "era" && !filters ? "At the sliders’ values, with" : "With"} their{" "}
            {formatList([...new Set([view.x, view.y])].map(labelOf))}.
          </p>
        )}
      </div>
      {asked.error && <Notice tone="error">{asked.error}</Notice>}
      <Gallery samples={samples} captions={[view.x, view.y]} onOpen={onOpen} />
      {isGenerator && <SeedField source={source} onOpen={onOpen} />}
    </aside>
  );
}
