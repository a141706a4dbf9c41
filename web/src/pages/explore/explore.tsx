// Explore: sliders on the left, the expressive range in the middle, and samples on the right.
import { isUnderWay, type Job, type RangeResult, type Sample } from "../../core/types";
import "./explore.css";
import { SlidersHorizontal } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { fetchRow } from "../../content/bin-sample";
import { SampleDialog } from "../../content/sample-dialog";
import { changeView, useAddress } from "../../core/address";
import type { Page } from "../../core/page";
import { useSize } from "../../core/use-size";
import { originOf } from "../../core/view";
import type { Bin } from "../../plot/bins";
import { canHover } from "../../plot/pointer";
import { filtersOf, useBrush } from "../../plot/use-brush";
import { EarlierQuestion } from "../../source/earlier-question";
import { freeOf } from "../../source/held";
import { HoldButton } from "../../source/hold-button";
import { SourcePanel } from "../../source/source-panel";
import { settingsToQuery, useSource } from "../../source/use-source";
import { Remarks } from "../../ui/remarks";
import { attempt, showToast } from "../../ui/toasts";
import { RangeCard } from "./range-card";
import { RunBar } from "./run-bar";
import { SamplesPanel } from "./samples-panel";
import { Failures, Statistics } from "./statistics";
import { Toolbar } from "./toolbar";
import { useRanges } from "./use-ranges";
import { readView, viewOfJob } from "./view";

/** While the next settings are measured, the same source's last figures stay, so that their table does not blink. */
function useLastEnded(job: Job<RangeResult> | undefined): Job<RangeResult> | undefined {
  const last = useRef<Job<RangeResult>>();
  if (!isUnderWay(job) || job?.sources[0]?.hash !== last.current?.sources[0]?.hash) last.current = job;
  return last.current;
}

function Explore() {
  const { query } = useAddress();
  const source = useSource(query);
  const { about } = source;
  const view = readView(query, about);
  const [canvas, size] = useSize<HTMLDivElement>();
  const ranges = useRanges(source, view, size);
  const [brush, setBrush] = useBrush(view.x, view.y);
  const [opened, setOpened] = useState<Sample>();
  const isRandomised = view.kind !== "era";
  const { job } = ranges.filled;
  const measured = useLastEnded(job);
  const free = isRandomised ? freeOf(about, view.held) : [];

  const adopt = (sample: Sample) => {
    changeView(settingsToQuery(sample.parameters));
    setOpened(undefined);
    showToast("The sliders now have that sample's settings.");
  };
  const pick = ({ example }: Bin) => {
    if (job?.tables?.length)
      attempt(
        fetchRow(job.id, example).then(
          (sample) => sample && (view.kind === "rera" && canHover() ? adopt : setOpened)(sample),
        ),
      );
  };

  return (
    <div class="panes">
      <aside aria-label="The source and its parameters">
        <SourcePanel
          source={source}
          free={free}
          beside={(parameter) =>
            isRandomised && <HoldButton name={parameter.name} held={view.held} whenFree="Random in each sample" />
          }
        />
        {about && measured?.result && <Statistics result={measured.result} isStale={measured.result !== job?.result} />}
        <Remarks job={measured} about={about} />
        {job?.result && <Failures result={job.result} />}
      </aside>
      <section aria-label="Expressive range">
        <Toolbar view={view} about={about} />
        <EarlierQuestion run={ranges.run} source={source} free={free} />
        <RangeCard
          name={about?.name ?? source.reference}
          view={view}
          ranges={ranges}
          canvas={canvas}
          brush={brush}
          onBrush={(area) => setBrush(area && { ...area, columns: [view.x, view.y] })}
          onPick={pick}
        />
        {/* The plot has its final size before it is asked for, or it would be binned twice. */}
        {about ? (
          <RunBar key={about.hash} source={source} about={about} view={view} ranges={ranges} />
        ) : (
          <div class="run-bar" />
        )}
      </section>
      <SamplesPanel
        source={source}
        view={view}
        ranges={ranges}
        filters={brush && filtersOf(brush)}
        onClearBrush={() => setBrush(undefined)}
        onOpen={setOpened}
      />
      {opened && about && (
        <SampleDialog
          sample={opened}
          origin={job ? originOf(job) : { source: source.reference }}
          onClose={() => setOpened(undefined)}
        >
          {isRandomised && (
            <button class="primary" onClick={() => adopt(opened)}>
              <SlidersHorizontal /> Use these settings
            </button>
          )}
        </SampleDialog>
      )}
    </div>
  );
}

export const explorePage: Page = {
  name: "explore",
  title: "Explore",
  View: Explore,
  sharesSource: true,
  opens: (job) =>
    ["era", "rera", "illuminate", "generate", "describe"].includes(job.kind) ? viewOfJob(job) : undefined,
};
