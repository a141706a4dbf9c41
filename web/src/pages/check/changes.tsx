// A diff's result: how many seeds changed and at which stage, pairs of pictures, and each metric's change.
import { Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { isWide, nameOf, SamplePicture } from "../../content/picture";
import { SampleDialog } from "../../content/sample-dialog";
import { countOf, formatCount, formatSettings, formatShare } from "../../core/format";
import type { DiffResult, Job, Sample, Seed, Settings } from "../../core/types";
import { originOf } from "../../core/view";
import { copyAndSay } from "../../ui/toasts";
import { MetricChanges } from "./metric-changes";
import { stageName } from "./view";

const FIRST_SEEDS = 40;
const SIDES = ["before", "after"] as const;

function describeSides({ sources, options }: Job): string {
  const [before, after = before] = sources.map(({ name, version }) => (version ? `${name} v${version}` : name));
  const against = formatSettings(options.against as Settings | undefined);
  return `From ${before} to ${after}${against && ` with ${against}`}.`;
}

function ChangedSeeds({ result: { seeds, stages, changed } }: { result: DiffResult }) {
  const byStage = new Map<string | undefined, Seed[]>();
  for (const [place, seed] of seeds.entries())
    byStage.set(stages[place], [...(byStage.get(stages[place]) ?? []), seed]);
  return (
    <div class="part">
      <h2>{seeds.length < changed ? `The first ${formatCount(seeds.length)} seeds` : "The seeds"} that changed</h2>
      {[...byStage].map(([stage, group]) => (
        <div key={stage} class="seed-list">
          <p class="number">
            {stage && (
              <strong>
                {formatCount(group.length)} first {group.length === 1 ? "differs" : "differ"} at {stageName(stage)}
                :{" "}
              </strong>
            )}
            {group.slice(0, FIRST_SEEDS).join(", ")}
            {group.length > FIRST_SEEDS && ` and ${formatCount(group.length - FIRST_SEEDS)} more`}
          </p>
          <button class="quiet" onClick={() => copyAndSay(group.join("\n"), countOf(group.length, "seed"))}>
            <Copy /> Copy
          </button>
        </div>
      ))}
    </div>
  );
}

function Pairs({ examples, job }: { examples: DiffResult["examples"]; job: Job }) {
  const [opened, setOpened] = useState<{ sample: Sample; place: number }>();
  const isTinted = examples.some(({ after }) => after.picture?.kind === "grid" && after.picture.differing?.length);
  return (
    <div class="part">
      <div class="row">
        <h2>Before and after</h2>
        {isTinted && (
          <span class="inline-field push">
            <span class="swatch differing" /> cells that differ
          </span>
        )}
      </div>
      <div class={examples.some(({ after }) => isWide(after.picture)) ? "pairs wide" : "pairs"}>
        {examples.map((example) => (
          <figure key={example.seed}>
            <figcaption>
              <strong>{nameOf(example.after)}</strong>
              {example.stage && <span class="muted"> first differs at {stageName(example.stage)}</span>}
            </figcaption>
            {SIDES.map((side, place) => {
              const sample = example[side];
              return (
                sample && (
                  <button key={side} class="sample-card" onClick={() => setOpened({ sample, place })}>
                    <SamplePicture sample={sample} />
                    <span>{side}</span>
                  </button>
                )
              );
            })}
          </figure>
        ))}
      </div>
      {opened && (
        <SampleDialog
          sample={opened.sample}
          origin={originOf(job, opened.place)}
          onClose={() => setOpened(undefined)}
        />
      )}
    </div>
  );
}

export function Changes({ result, job }: { result: DiffResult; job: Job }) {
  const { changed, samples, newly_failing, no_longer_failing } = result;
  return (
    <>
      <p class={changed > 0 ? "headline" : "headline holds"}>
        {changed > 0 ? formatCount(changed) : "None"} of {countOf(samples, "seed")} changed
        {changed > 0 && changed < samples && changed / samples >= 0.001 && ` (${formatShare(changed / samples)})`}.
        {newly_failing > 0 && <span class="broken"> Now failing: {formatCount(newly_failing)}.</span>}
        {no_longer_failing > 0 && <span class="holds"> No longer failing: {formatCount(no_longer_failing)}.</span>}
      </p>
      <p class="muted">{describeSides(job)}</p>
      {changed > 0 && <Pairs examples={result.examples} job={job} />}
      <MetricChanges result={result} />
      {changed > 0 && <ChangedSeeds result={result} />}
    </>
  );
}
