// Smoothness: a line of small plots for each parameter, with what the generator makes along the way.
import { useState } from "preact/hooks";
import { isWide, SamplePicture } from "../../content/picture";
import { changeView } from "../../core/address";
import { useRequest } from "../../core/api";
import { formatCount, formatNumber, formatSetting, labelOf } from "../../core/format";
import type { Curve, CurvePoint, Range, Setting, Summary } from "../../core/types";
import { PlotFrame, type Area } from "../../plot/frame";
import { sweepOf } from "../../source/curves";
import { settingsToQuery } from "../../source/use-source";
import { rangeOf, spreadOf, tickOf } from "./axes";
import { metricsOf, MetricToggles } from "./metric-toggles";
import { StudyBar, StudyCard, useStudy, type TabProps } from "./study";

const EXAMPLES = 9;
const CHARACTER_WIDTH = 6.5;
const MOST_NAMED_TICKS = 4;

const choose = (parameter: string, value: Setting) =>
  changeView({ ...settingsToQuery({ [parameter]: value }), run: undefined });

function useExamples(job: string | undefined, points: CurvePoint[]) {
  return useRequest(job && `jobs/${job}/rows`, { rows: points.map(({ row }) => row) }).data?.rows ?? [];
}

function PointTip({ job, curve, point }: { job?: string; curve: Curve; point: CurvePoint }) {
  const [sample] = useExamples(job, [point]);
  return (
    <div class={isWide(sample?.picture) ? "bin-sample wide" : "bin-sample"}>
      {sample && <SamplePicture sample={sample} />}
      <strong>
        {labelOf(curve.parameter)} {formatSetting(point.value)}
      </strong>
      <span class="muted number">
        {labelOf(curve.metric)} {formatNumber(point.mean)} ± {formatNumber(point.sd)}
      </span>
      {point.mostly_undefined && <span class="muted">Only {formatCount(point.count)} samples had a value.</span>}
    </div>
  );
}

function allPointsOf({ points, refined = [] }: Curve): Omit<CurvePoint, "row">[] {
  return refined.length > 0
    ? [...points, ...refined].sort((one, other) => Number(one.value) - Number(other.value))
    : points;
}

/** A line and its band, broken wherever the metric has no value. Choices have no order, so theirs are bars. */
function pathsOf(curve: Curve, area: Area, placeOf: (value: Setting) => number, isOrdered: boolean) {
  const runs: { left: number; mean: number; sd: number }[][] = [[]];
  for (const { value, mean, sd } of allPointsOf(curve)) {
    if (mean !== null) runs.at(-1)?.push({ left: area.x(placeOf(value)), mean, sd: sd ?? 0 });
    if (mean === null || !isOrdered) runs.push([]);
  }
  const widened = runs.flatMap((run) => {
    if (run.length !== 1) return run.length > 0 ? [run] : [];
    return [run.flatMap((only) => [-8, 8].map((shift) => ({ ...only, left: only.left + shift })))];
  });
  const edge = (run: (typeof runs)[number], side: number) =>
    run.map(({ left, mean, sd }) => `${left},${area.y(mean + side * sd)}`);
  return {
    line: widened.map((run) => `M${edge(run, 0).join("L")}`).join(""),
    band: widened.map((run) => `M${[...edge(run, 1), ...edge(run, -1).reverse()].join("L")}Z`).join(""),
  };
}

interface CurvePlotProps {
  job?: string;
  curve: Curve;
  range: Range;
  setting?: Setting;
}

function CurvePlot({ job, curve, range, setting }: CurvePlotProps) {
  const { points, parameter, metric } = curve;
  const [hovered, setHovered] = useState<CurvePoint>();
  const isOrdered = points.every(({ value }) => typeof value === "number");
  const placeOf = (value: Setting) => (isOrdered ? Number(value) : points.findIndex((point) => point.value === value));
  const places = points.map(({ value }) => placeOf(value));
  const across: Range = isOrdered ? [Math.min(...places), Math.max(...places)] : [-0.5, points.length - 0.5];
  const isWhole = places.every(Number.isInteger) && points.length < 12;
  const ticks = spreadOf(points, isOrdered ? 5 : MOST_NAMED_TICKS).map(({ value }) => ({
    value: placeOf(value),
    label: tickOf(value),
  }));
  const levels = [range[0], (range[0] + range[1]) / 2, range[1]].map((value) => ({
    value,
    label: formatNumber(value),
  }));
  const nearest = (event: MouseEvent, area: Area) => {
    const place = area.x.invert(event.clientX - (event.currentTarget as Element).getBoundingClientRect().left);
    const gap = ({ value }: CurvePoint) => Math.abs(placeOf(value) - place);
    return points.reduce((best, point) => (gap(point) < gap(best) ? point : best));
  };
  return (
    <PlotFrame
      title={`${labelOf(metric)} against ${labelOf(parameter)}`}
      x={{ label: labelOf(parameter), range: across, ticks: isWhole ? ticks : undefined }}
      y={{ label: metric === "failed" ? "share that failed" : labelOf(metric), range, ticks: levels }}
      margins={{
        top: 10,
        left: Math.max(58, 30 + CHARACTER_WIDTH * Math.max(...levels.map(({ label }) => label.length))),
      }}
      tip={
        hovered && {
          x: placeOf(hovered.value),
          y: hovered.mean ?? range[0],
          content: <PointTip job={job} curve={curve} point={hovered} />,
        }
      }
    >
      {(area) => {
        const { line, band } = pathsOf(curve, area, placeOf, isOrdered);
        return (
          <g class="curve" clip-path={area.clip}>
            <path class="band" d={band} />
            {setting !== undefined && <path class="setting" d={`M${area.x(placeOf(setting))},0V${area.height}`} />}
            <path class="mark" d={line} />
            {points.map(
              ({ value, mean, mostly_undefined }) =>
                mostly_undefined &&
                mean !== null && (
                  <circle key={value} class="sparse" cx={area.x(placeOf(value))} cy={area.y(mean)} r={3} />
                ),
            )}
            {typeof hovered?.mean === "number" && (
              <circle cx={area.x(placeOf(hovered.value))} cy={area.y(hovered.mean)} r={3.5} />
            )}
            <rect
              class="pointer-area screen-only"
              width={area.width}
              height={area.height}
              onPointerMove={(event) => setHovered(nearest(event, area))}
              onPointerLeave={() => setHovered(undefined)}
              onClick={(event) => choose(parameter, nearest(event, area).value)}
            />
          </g>
        );
      }}
    </PlotFrame>
  );
}

function ExampleStrip({ job, curve: { parameter, points } }: { job?: string; curve: Curve }) {
  const samples = useExamples(job, spreadOf(points, EXAMPLES));
  const isLong = samples.some(({ picture }) => isWide(picture) || picture?.kind === "text");
  if (samples[0]?.picture?.kind === "none") return null;
  return (
    <div class={isLong ? "examples wide" : "examples"}>
      {spreadOf(samples, isLong ? 3 : EXAMPLES).map((sample) => {
        const value = sample.parameters[parameter] ?? "";
        return (
          <button
            key={sample.row}
            class="sample-card"
            title={`Set ${labelOf(parameter)} to this`}
            onClick={() => choose(parameter, value)}
          >
            <SamplePicture sample={sample} />
            <span class="number">{formatSetting(value)}</span>
          </button>
        );
      })}
    </div>
  );
}

/** One metric has the same axis in every plot, so that the parameters can be compared. */
function rangeOfMetric(curves: Curve[], name: string): Range {
  const edgesOf = ({ mean, sd, min, max }: Summary) =>
    mean === null ? [] : [Math.max(mean - (sd ?? 0), min ?? mean), Math.min(mean + (sd ?? 0), max ?? mean)];
  return rangeOf(
    curves
      .filter(({ metric }) => metric === name)
      .flatMap(allPointsOf)
      .flatMap(edgesOf),
  );
}

export function Smoothness(props: TabProps) {
  const { source, about, tabs } = props;
  const { steps, rows, samples } = sweepOf(about);
  const study = useStudy(
    "smoothness",
    props,
    { metric: metricsOf(props), steps, set: source.settings },
    { option: "samples", unit: "Samples a point", usual: samples, min: 2, max: 50_000, rows },
  );
  const all = study.result?.curves ?? [];
  // A constant metric has a remark, and needs no plots.
  const varying = all.filter(({ points }) => new Set(points.flatMap(({ min, max }) => [min, max])).size > 1);
  const curves = all.filter(({ metric }) => varying.some((curve) => curve.metric === metric));
  const job = study.resultOf;
  return (
    <section aria-label="Smoothness">
      <div class="row">
        {tabs}
        <MetricToggles {...props} />
      </div>
      <StudyBar study={study} />
      <StudyCard kind="smoothness" title={`What each parameter of ${about.name} does`} study={study}>
        <p class="muted">
          The band is one standard deviation each way, and the dashed line is the slider. Click to move it.
          {curves.some(({ points }) => points.some((point) => point.mostly_undefined && point.count > 0)) &&
            " At a ring, most samples had no value."}
        </p>
        {[...new Set(curves.map(({ parameter }) => parameter))].map((name) => {
          const own = curves.filter(({ parameter }) => parameter === name);
          return (
            <div key={name} class="sweep">
              <h2>{labelOf(name)}</h2>
              <div class="small-multiples">
                {own.map((curve) => (
                  <CurvePlot
                    key={curve.metric}
                    job={job}
                    curve={curve}
                    range={rangeOfMetric(curves, curve.metric)}
                    setting={source.settings[name]}
                  />
                ))}
              </div>
              {own[0] && <ExampleStrip job={job} curve={own[0]} />}
            </div>
          );
        })}
      </StudyCard>
    </section>
  );
}
