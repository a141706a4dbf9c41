// Worlds: what can be seen from every place in a world, and how a stage of a pipeline changed that.
import { isUnderWay } from "../../core/types";
import "./worlds.css";
import { Download, Play } from "lucide-preact";
import { useState } from "preact/hooks";
import { changeView, useAddress } from "../../core/address";
import { apiLink } from "../../core/api";
import { formatCount, formatShare } from "../../core/format";
import type { Page } from "../../core/page";
import { useReading } from "../../core/use-job";
import { startRun } from "../../core/view";
import { EarlierQuestion } from "../../source/earlier-question";
import { useSource, type ChosenSource } from "../../source/use-source";
import { ForMembers } from "../../ui/for-members";
import { JobProgress, ResumeButton } from "../../ui/job-progress";
import { Notice } from "../../ui/notice";
import { NumberInput } from "../../ui/number-input";
import { Remarks } from "../../ui/remarks";
import { Segmented } from "../../ui/segmented";
import { attempt } from "../../ui/toasts";
import { MapCard, PlotCard } from "./figures";
import { Loadings, TopPlaces, WorldRows } from "./findings";
import { PlaceDialog } from "./place-dialog";
import { Setup } from "./setup";
import { isShift } from "./types";
import { useStudy, type Study } from "./use-study";
import { changeStudy, FIRST_WORLD, readView, requestOf, viewOfJob, type View } from "./view";

const KINDS = [
  { value: "shift" as const, label: "Shift", help: "How each place changed" },
  { value: "isovists" as const, label: "Isovists", help: "What can be seen from each place" },
];

function RunBar({ source, view, study }: { source: ChosenSource; view: View; study: Study }) {
  const { job, table, places } = study;
  const [percent, setPercent] = useState(100);
  const start = () => attempt(startRun(requestOf(view, source, percent / 100)));
  const share = study.fraction < 1 ? `${formatShare(study.fraction)} of places` : "every place";
  return (
    <div class="row world-run-bar">
      <ForMembers>
        {view.run && <ResumeButton job={job} />}
        <button class="primary" disabled={!source.about} onClick={start}>
          <Play /> Run and save
        </button>
        <span class="inline-field">
          <NumberInput label="Per cent of places" value={percent} min={0.001} max={100} onChange={setPercent} />% of{" "}
          {places ? `about ${formatCount(Number(places.toPrecision(2)))}` : "the"} places
        </span>
      </ForMembers>
      {job && isUnderWay(job) ? (
        <JobProgress job={job} />
      ) : (
        job && <span class="muted push">{`${view.run ? "Saved" : "Preview"} · ${share}`}</span>
      )}
      {job && table !== undefined && (
        <a class="button" href={apiLink(`jobs/${job.id}/table.csv?table=${table}`)} download>
          <Download /> CSV
        </a>
      )}
    </div>
  );
}

function Worlds() {
  const { query } = useAddress();
  const source = useSource({ ...query, source: query.source ?? FIRST_WORLD });
  const view = readView(query, source.about);
  const study = useStudy(source, view);
  const { job, result, table } = study;
  const shift = isShift(result) ? result : undefined;
  const reading = useReading(view.kind);
  const open = (row: number | undefined) => changeView({ place: row?.toString() });
  return (
    <div class="panes worlds">
      <Setup source={source} view={view} terrain={study.terrain} />
      <section aria-label="The map and the plot">
        <div class="row worlds-heading">
          <h1 class="unseen">Worlds</h1>
          <Segmented
            label="Analysis"
            value={view.kind}
            options={KINDS}
            onChange={(kind) => changeStudy({ kind, stages: undefined, world: undefined })}
          />
          <p class="muted">{reading}</p>
        </div>
        <EarlierQuestion run={view.run ? job : undefined} source={source} />
        {study.error && <Notice tone="error">{study.error}</Notice>}
        <div class="world-cards">
          <MapCard view={view} study={study} onOpen={open} />
          <PlotCard view={view} study={study} onOpen={open} />
        </div>
        {result && (shift || result.worlds.length > 1) && <WorldRows result={result} shown={study.world} />}
        <RunBar source={source} view={view} study={study} />
      </section>
      <aside aria-label="Findings">
        {shift && <TopPlaces top={shift.worlds[study.world - 1]?.top ?? []} onOpen={open} />}
        <Loadings pca={result?.pca} isSaved={!!view.pca} />
        <Remarks job={job} about={source.about} />
      </aside>
      {job && table !== undefined && view.place !== undefined && (
        <PlaceDialog
          key={view.place}
          job={job.id}
          table={table}
          row={view.place}
          name={job.tables?.[table]?.name ?? ""}
          shift={shift}
          hasTerrain={!!study.terrain}
          onClose={() => open(undefined)}
        />
      )}
    </div>
  );
}

export const worldsPage: Page = {
  name: "worlds",
  title: "Worlds",
  View: Worlds,
  opens: (job) => (["isovists", "shift"].includes(job.kind) ? viewOfJob(job) : undefined),
};
