// Tune: what random settings make, with the target on it and the search closing in.
import { useEffect, useState } from "preact/hooks";
import { BinSample } from "../../content/bin-sample";
import { changeView } from "../../core/address";
import type { Plot, Range, TrailStep } from "../../core/types";
import { useJob } from "../../core/use-job";
import { useSize } from "../../core/use-size";
import { LogButton, TailsButton } from "../../plot/axis-controls";
import { seriesColour } from "../../plot/colours";
import type { Area } from "../../plot/frame";
import { HaloedPath } from "../../plot/marks";
import { RangePlot } from "../../plot/range-plot";
import { sameAxesAs } from "../../plot/scales";
import { ColumnSelect } from "../../source/column-select";
import { usualMetrics } from "../../source/usual-metrics";
import { affordable } from "../../source/curves";
import { heldOptions } from "../../source/held";
import { Notice } from "../../ui/notice";
import { isOnAxesOf, useRanges } from "../explore/use-ranges";
import { readView } from "../explore/view";
import { roundOnAxis } from "./axes";
import { StudyBar, useStudy, type TabProps } from "./study";
import { TargetList } from "./target-list";
import { targetsOf, targetsToQuery, tolerancesOf, type Target } from "./targets";
import { Tuned } from "./tuned";

const REPLAY_MILLISECONDS = 1200;
const RING_RADIUS = 7;
const DOT_RADIUS = 2;
const TARGET_COLOUR = "var(--accent)";

/** A brush holds about this many standard deviations each way. */
const BRUSH_DEVIATIONS = 2;

const circle = (radius: number, [x, y]: Range = [0, 0]) =>
  `M${x - radius},${y}${[2, -2].map((way) => `a${radius},${radius} 0 1 0 ${way * radius},0`).join("")}`;

/** The trail so far. A search is often over before it can be seen, so it is played back at a pace that can. */
function useReplay(id: string | undefined, trail: TrailStep[]): TrailStep[] {
  const [played, setPlayed] = useState({ id, steps: 1 });
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const steps = isStill ? trail.length : played.id === id ? played.steps : 1;
  useEffect(() => {
    if (steps >= trail.length) return;
    const timer = setTimeout(() => setPlayed({ id, steps: steps + 1 }), REPLAY_MILLISECONDS / trail.length);
    return () => clearTimeout(timer);
  }, [id, steps, trail.length]);
  return trail.slice(0, steps);
}

function targetPath(area: Area, plot: Plot, x?: Target, y?: Target): string {
  // A log axis has no place for what lies below zero.
  const reach = (axis: "x" | "y", { mean, sd = 0 }: Target): Range => [
    area[axis](Math.max(mean - BRUSH_DEVIATIONS * sd, Math.min(mean, plot[axis].range[0]))),
    area[axis](mean + BRUSH_DEVIATIONS * sd),
  ];
  const [left, right] = x ? reach("x", x) : [0, area.width];
  const [bottom, top] = y ? reach("y", y) : [area.height, 0];
  const box = x || y ? `M${left},${top}H${right}V${bottom}H${left}Z` : "";
  return x && y ? box + circle(RING_RADIUS, [area.x(x.mean), area.y(y.mean)]) : box;
}

function SearchMarks({ area, trail, x, y }: { area: Area; trail: TrailStep[]; x: string; y: string }) {
  // An estimate may be below zero, where a log axis has no place for it.
  const placesOf = (field: TrailStep["field"]) =>
    field
      .flatMap(({ [x]: across, [y]: up }): Range[] =>
        typeof across !== "number" || typeof up !== "number" ? [] : [[area.x(across), area.y(up)]],
      )
      .filter((place) => place.every(Number.isFinite));
  const leaders = placesOf(trail.flatMap(({ field }) => field.slice(0, 1)));
  const dots = placesOf(trail.at(-1)?.field ?? []).map((place) => circle(DOT_RADIUS, place));
  const line = leaders.length > 0 ? `M${leaders.join("L")}` : "";
  return <HaloedPath path={line + dots.join("")} colour="var(--text)" clip={area.clip} />;
}

export function Tune(props: TabProps) {
  const { source, about, query, tabs } = props;
  const other = usualMetrics(about).find((name) => name !== query.x);
  const view = readView(
    { ...query, kind: "rera", y: query.y ?? (query.x && other), run: undefined, pin: undefined },
    about,
  );
  const { x, y } = view;
  // A generator with one metric is plotted against a parameter, which can have no target.
  const isMetric = (name: string) => name === "failed" || about.metrics.some((metric) => metric.name === name);
  const metrics = [x, y].filter(isMetric);
  const [canvas, size] = useSize<HTMLDivElement>();
  const { filled, overlays, error } = useRanges(source, view, size);
  const { plot, job } = filled;

  const targets = targetsOf(query);
  const tolerances = tolerancesOf(query);
  const method = query.method ?? "racing";
  const request = {
    target: targets,
    within: tolerances,
    method,
    metrics,
    ...heldOptions(about, view.held, source.settings),
  };
  const study = useStudy("tune", props, Object.keys(targets).length > 0 ? request : undefined, {
    option: "budget",
    unit: "Samples to spend",
    usual: affordable(about, 1, 10_000, 400),
    min: 40,
    max: 1e8,
    rows: 1,
  });
  const search = study.isOfAnotherSource ? undefined : study.job;
  const trail = useReplay(search?.id, search?.result?.trail ?? search?.partial?.trail ?? []);
  const checked = search?.result?.check.metrics ?? {};
  const check = useJob(
    plot && metrics.every((name) => name in checked) ? search?.id : undefined,
    plot && sameAxesAs(plot),
  ).plot;
  const tuned =
    search && isOnAxesOf(check, plot) ? [{ label: "the tuned settings", colour: seriesColour(0), plot: check }] : [];

  const aim = (across: Range, up: Range) => {
    const targetOf = (name: string, [from, to]: Range): Target => {
      const round = (value: number) => roundOnAxis(value, plot?.[name === x ? "x" : "y"].range ?? [from, to]);
      const { min = 0, max = 1 } = about.metrics.find((metric) => metric.name === name) ?? {};
      const within = (value: number) => Math.min(max ?? Infinity, Math.max(min ?? -Infinity, value));
      const sd = (within(to) - within(from)) / 2 / BRUSH_DEVIATIONS;
      return { mean: round((within(from) + within(to)) / 2), sd: sd > 0 ? round(sd) : undefined };
    };
    changeView(
      targetsToQuery(Object.fromEntries(metrics.map((name) => [name, targetOf(name, name === x ? across : up)]))),
    );
  };

  return (
    <>
      <section aria-label="Tuning">
        <div class="row">
          {tabs}
          <div class="row explore-axes">
            <ColumnSelect label="x" value={x} metrics={about.metrics} onChange={(x) => changeView({ x })} />
            <LogButton column={x} logs={view.logs} />
            <ColumnSelect
              label="y"
              value={y}
              metrics={about.metrics}
              parameters={about.parameters.filter(({ name }) => name === y)}
              onChange={(y) => changeView({ y })}
            />
            <LogButton column={y} logs={view.logs} />
          </div>
        </div>
        <div class="card explore-plot" aria-busy={filled.isStale}>
          <div class="row heading">
            <h1>Where should {about.name} land?</h1>
            <TailsButton tails={view.tails} isCut={!!plot?.beyond} />
          </div>
          {error && <Notice tone="error">{error}</Notice>}
          <div class="canvas" ref={canvas}>
            {job && plot && (
              <RangePlot
                title={`Tuning ${about.name}`}
                plot={plot}
                scale="log"
                isBackdrop={x in targets || y in targets}
                overlays={[...overlays, ...tuned]}
                keys={[
                  { label: "target", colour: TARGET_COLOUR, symbol: circle(RING_RADIUS) },
                  { label: "the search", colour: "var(--text)", symbol: circle(DOT_RADIUS) },
                ]}
                tipFor={(bin) => <BinSample job={job.id} plot={plot} bin={bin} />}
                onPick={(_, at) => aim([at.x, at.x], [at.y, at.y])}
                onBrush={(brush) => brush && aim(brush.x, brush.y)}
              >
                {(area) => (
                  <>
                    <SearchMarks area={area} trail={trail} x={x} y={y} />
                    <HaloedPath
                      path={targetPath(area, plot, targets[x], targets[y])}
                      colour={TARGET_COLOUR}
                      clip={area.clip}
                    />
                  </>
                )}
              </RangePlot>
            )}
          </div>
          <p class="muted">
            The bins are what random settings made; it may reach further. Click where the output should be, or drag over
            an area.
          </p>
        </div>
        <StudyBar study={study} />
      </section>
      <aside aria-label="Targets, and what was found">
        <TargetList about={about} targets={targets} tolerances={tolerances} result={study.result} method={method} />
        <Tuned study={study} about={about} trail={trail} />
      </aside>
    </>
  );
}
