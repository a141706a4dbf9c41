// Steer: tuning a generator's parameters, and seeing what each of them does.
import type { Job } from "../../core/types";
import "./steer.css";
import { changeView, useAddress, type Query } from "../../core/address";
import type { Page } from "../../core/page";
import { PREVIEW_SECONDS, sweepOf } from "../../source/curves";
import { freeOf, heldOf, heldOfJob } from "../../source/held";
import { HoldButton } from "../../source/hold-button";
import { SourcePanel } from "../../source/source-panel";
import { sourceOfJob, useSource } from "../../source/use-source";
import { Empty, Notice } from "../../ui/notice";
import { Segmented } from "../../ui/segmented";
import { Codependence } from "./codependence";
import { metricsOf } from "./metric-toggles";
import { Sensitivity } from "./sensitivity";
import { Smoothness } from "./smoothness";
import { viewOfTuning } from "./targets";
import { Tune } from "./tune";

const TABS = [
  { value: "tune", label: "Tune", help: "Find the settings that give what you want", View: Tune },
  { value: "smoothness", label: "Smoothness", help: "Each metric against each parameter", View: Smoothness },
  { value: "codependence", label: "Codependence", help: "Parameters that change each other", View: Codependence },
  { value: "sensitivity", label: "Sensitivity", help: "Which parameters matter", View: Sensitivity },
] as const;

function Steer() {
  const { query } = useAddress();
  const source = useSource(query);
  const { about } = source;
  const { value: tab, View } = TABS.find(({ value }) => value === query.tab) ?? TABS[0];
  const canHold = tab === "tune" || tab === "sensitivity";
  const sweep = about && sweepOf(about);
  const isCheap = about && sweep && sweep.rows * sweep.samples * about.cost <= PREVIEW_SECONDS;
  const tabs = (
    <Segmented
      label="Analysis"
      value={tab}
      options={[...TABS]}
      onChange={(tab) => changeView({ tab, run: undefined, effort: undefined })}
    />
  );
  return (
    <div class="panes steer">
      <aside aria-label="The source and its parameters">
        <SourcePanel
          source={source}
          free={canHold ? freeOf(about, heldOf(about, query)) : []}
          tintedBy={isCheap ? metricsOf({ about, query })[0] : undefined}
          beside={({ name }) =>
            about && canHold && <HoldButton name={name} held={heldOf(about, query)} whenFree="Free to move" />
          }
        />
        {isCheap && about.parameters.length > 1 && (
          <p class="muted">Moving a slider tints the others by how much it has changed what they do.</p>
        )}
      </aside>
      {about?.parameters.length ? (
        <View key={about.hash} source={source} about={about} query={query} tabs={tabs} />
      ) : (
        <section aria-label="Analysis">
          <h1 class="unseen">Steer</h1>
          {source.error && <Notice tone="error">{source.error}</Notice>}
          {about && <Empty title={`${about.name} has no parameters`}>Choose a generator that has some.</Empty>}
        </section>
      )}
    </div>
  );
}

function viewOfJob(job: Job): Query {
  const { metric, metrics, samples, budget, seed } = job.options as Job["options"] & {
    metric?: string[];
    samples?: number;
    budget?: number;
  };
  return {
    ...sourceOfJob(job),
    ...((job.kind === "tune" || job.kind === "sensitivity") && heldOfJob(job)),
    tab: job.kind,
    run: job.id,
    seed: seed?.toString(),
    effort: (samples ?? budget)?.toString(),
    metrics: (metric ?? metrics)?.join(),
    ...(job.kind === "tune" && viewOfTuning(job)),
  };
}

export const steerPage: Page = {
  name: "steer",
  title: "Steer",
  View: Steer,
  sharesSource: true,
  opens: (job) => (TABS.some(({ value }) => value === job.kind) ? viewOfJob(job) : undefined),
};
