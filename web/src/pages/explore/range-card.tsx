// The middle of Explore: the plot, with its heading and what stands in its place when there is none.
import type { RefObject } from "preact";
import { BinSample } from "../../content/bin-sample";
import { countOf, formatCount, labelOf, titleOf } from "../../core/format";
import { isUnderWay, type Job, type Plot } from "../../core/types";
import { useReading } from "../../core/use-job";
import { startRun } from "../../core/view";
import { TailsButton } from "../../plot/axis-controls";
import type { Bin } from "../../plot/bins";
import type { Brush } from "../../plot/pointer";
import { canHover } from "../../plot/pointer";
import { RangePlot } from "../../plot/range-plot";
import { ForMembers } from "../../ui/for-members";
import { Empty, Loading, Notice } from "../../ui/notice";
import { attempt } from "../../ui/toasts";
import { missingFrom, type Ranges } from "./use-ranges";
import type { View } from "./view";

interface RangeCardProps {
  name: string;
  view: View;
  ranges: Ranges;
  canvas: RefObject<HTMLDivElement>;
  /** False where the page shows it somewhere else. */
  showsError?: boolean;
  brush?: Brush;
  onBrush?: (brush?: Brush) => void;
  onPick: (bin: Bin) => void;
}

const TITLES = { era: "Expressive range", rera: "Randomised range", illuminate: "Illuminated range" };

function describeRows(job: Job, plot: Plot, isStored: boolean): string {
  const undefinedRows = plot.rows - plot.failed - plot.plotted - plot.beyond;
  const parts = [
    isUnderWay(job) ? `${formatCount(plot.rows)} of ${countOf(job.total, "sample")}` : countOf(plot.rows, "sample"),
    plot.failed > 0 && `${formatCount(plot.failed)} failed`,
    undefinedRows > 0 && `${formatCount(undefinedRows)} with no value here`,
    plot.beyond > 0 && `${formatCount(plot.beyond)} beyond the axes`,
    job.waiting_for && `waiting for ${job.waiting_for}`,
    isStored ? (job.state === "cancelled" || job.state === "paused" ? job.state : "saved") : "live preview",
  ];
  return parts.filter(Boolean).join(" · ");
}

function MeasureAgain({ job, view, as }: { job: Job; view: View; as: "run" | "pin" }) {
  const metrics = [...(job.tables?.[0]?.metrics ?? []), ...missingFrom(job, view)];
  const request = { ...job.options, with: undefined, kind: job.kind, source: `run:${job.id}`, name: job.name, metrics };
  return (
    <div class="row">
      {as === "pin" ? "The pinned run" : "This run"} did not measure {missingFrom(job, view).map(labelOf).join(" or ")}.
      <ForMembers>
        <button onClick={() => attempt(startRun(request, as))}>Measure it from the same seeds</button>
      </ForMembers>
    </div>
  );
}

export function RangeCard({ name, view, ranges, canvas, showsError = true, brush, onBrush, onPick }: RangeCardProps) {
  const { run, pin, error, overlays } = ranges;
  const { job, plot, isStale } = ranges.filled;
  const reading = useReading(view.kind);
  const title = run ? titleOf(run) : `${TITLES[view.kind]} of ${name}`;
  const clicking = view.kind === "rera" ? "click to take its settings" : "click to open it";
  return (
    <div class="card explore-plot" aria-busy={isStale}>
      <div class="row heading">
        <h1>{title}</h1>
        <span class="muted number">{job && plot && describeRows(job, plot, !!run)}</span>
        <TailsButton tails={view.tails} isCut={!!plot?.beyond} />
      </div>
      {error && showsError && <Notice tone="error">{error}</Notice>}
      {pin && missingFrom(pin, view).length > 0 && (
        <Notice>
          <MeasureAgain job={pin} view={view} as="pin" />
        </Notice>
      )}
      {plot?.plotted === 0 && plot.beyond === 0 && plot.rows > plot.failed && (
        <Notice>No sample has a value on both of these axes. Choose other metrics.</Notice>
      )}
      <div class="canvas" ref={canvas}>
        {job && plot && (
          <RangePlot
            title={title}
            plot={plot}
            scale={view.scale}
            overlays={overlays}
            reach={view.kind === "illuminate" ? { random: ranges.random } : undefined}
            brush={brush}
            onBrush={onBrush}
            onPick={(bin) => bin && onPick(bin)}
            tipFor={
              job.tables?.length
                ? (bin) => <BinSample job={job.id} plot={plot} bin={bin} varied={job.tables?.[0]?.varied} />
                : undefined
            }
          />
        )}
        {!error && !plot && !(run && missingFrom(run, view).length > 0) && (
          <Loading>{job?.waiting_for ? `Waiting for ${job.waiting_for} to connect…` : `Sampling ${name}…`}</Loading>
        )}
        {error && !plot && <Empty title="Nothing to plot">Mend the error, or choose another source.</Empty>}
        {run && missingFrom(run, view).length > 0 && (
          <Empty title="Nothing to plot on these axes">
            <MeasureAgain job={run} view={view} as="run" />
          </Empty>
        )}
      </div>
      {(plot ?? !error) && (
        <p class="muted">
          {reading}{" "}
          {plot && !isStale && plot.shape !== view.shape && "There are too few different values for hexagons. "}
          {canHover()
            ? `Hover to see a sample, ${onBrush ? `${clicking}, or drag to fill the gallery` : `or ${clicking}`}.`
            : "Tap a bin to open one of its samples."}
        </p>
      )}
    </div>
  );
}
