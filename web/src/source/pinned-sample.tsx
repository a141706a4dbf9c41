// The sample whose seed the address names, as sample=SEED. It is made again at each save and each move of a slider.
import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { nameOf, SamplePicture } from "../content/picture";
import { SampleDialog } from "../content/sample-dialog";
import { changeView, useAddress } from "../core/address";
import { useResult } from "../core/use-job";
import { originOf } from "../core/view";
import type { ChosenSource } from "./use-source";

export function PinnedSample({ source }: { source: ChosenSource }) {
  const seed = useAddress().query.sample;
  const [isOpen, setOpen] = useState(false);
  const request =
    seed && source.about ? { ...source.request, kind: "generate", seed, set: source.settings } : undefined;
  const { job, error, isStale } = useResult(["generate"], request);
  if (!seed) return null;
  const sample = job?.result;
  return (
    <div class="pinned-sample" role="group" aria-label={`Seed ${seed}`} aria-busy={isStale}>
      <div class="panel-heading">
        <h2>{sample ? nameOf(sample) : `Seed ${seed}`}</h2>
        <button class="icon push" aria-label={`Close seed ${seed}`} onClick={() => changeView({ sample: undefined })}>
          <X />
        </button>
      </div>
      {sample ? (
        <button class="sample-card" title="Enlarge" onClick={() => setOpen(true)}>
          <SamplePicture sample={sample} />
        </button>
      ) : (
        <div class={error ? "picture absent failed" : "picture absent"}>{error ?? source.error ?? "Drawing…"}</div>
      )}
      {isOpen && sample && <SampleDialog sample={sample} origin={originOf(job)} onClose={() => setOpen(false)} />}
    </div>
  );
}
