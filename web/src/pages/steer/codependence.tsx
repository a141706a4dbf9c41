// Codependence: every pair's score, and the chosen pair as a surface and a heat map.
import { useState } from "preact/hooks";
import { changeView } from "../../core/address";
import { formatNumber, formatSetting, labelOf } from "../../core/format";
import type { Pair, Range, Setting } from "../../core/types";
import { sequentialColour } from "../../plot/colours";
import { PlotFrame } from "../../plot/frame";
import { RampLegend } from "../../plot/legend";
import { ColumnSelect } from "../../source/column-select";
import { affordable, movable, stopsOf } from "../../source/curves";
import { settingsToQuery } from "../../source/use-source";
import { rangeOf, spreadOf, tickOf } from "./axes";
import { metricsOf } from "./metric-toggles";
import { StudyBar, StudyCard, useStudy, type TabProps } from "./study";
import { sparseCellsOf, Surface } from "./surface";

const LEGEND_HEIGHT = 46;

function axisOf(name: string, values: Setting[]) {
  const ticks = spreadOf([...values.entries()], 5).map(([value, setting]) => ({
    value,
    label: tickOf(setting),
  }));
  return { label: labelOf(name), range: [-0.5, values.length - 0.5] as Range, ticks };
}

function HeatMap({ pair, range: [low, high] }: { pair: Pair; range: Range }) {
  const [hovered, setHovered] = useState<Range>();
  const settingsAt = ([x, y]: Range) => ({ [pair.x]: pair.x_values[x], [pair.y]: pair.y_values[y] });
  const tipAt = ([x, y]: Range) => (
    <div class="stack">
      <strong>
        {labelOf(pair.metric)} {formatNumber(pair.means[y]?.[x])}
      </strong>
      <span class="muted">
        {labelOf(pair.x)} {formatSetting(pair.x_values[x] ?? "")}, {labelOf(pair.y)}{" "}
        {formatSetting(pair.y_values[y] ?? "")}
      </span>
    </div>
  );
  return (
    <PlotFrame
      title={`Heat map of ${labelOf(pair.metric)} over ${labelOf(pair.x)} and ${labelOf(pair.y)}`}
      x={axisOf(pair.x, pair.x_values)}
      y={axisOf(pair.y, pair.y_values)}
      margins={{ top: LEGEND_HEIGHT, left: 68 }}
      tip={hovered && { x: hovered[0], y: hovered[1], content: tipAt(hovered) }}
    >
      {(area) => (
        <>
          <g transform={`translate(0,${4 - LEGEND_HEIGHT})`}>
            <RampLegend
              label={labelOf(pair.metric)}
              colour={sequentialColour}
              ticks={[low, high].map((value, share) => ({ share, label: formatNumber(value) }))}
            />
          </g>
          <g class="heat" onPointerLeave={() => setHovered(undefined)}>
            {pair.means.map((line, y) =>
              line.map((mean, x) => (
                <rect
                  key={`${x} ${y}`}
                  x={area.x(x - 0.5)}
                  y={area.y(y + 0.5)}
                  width={area.width / line.length + 0.5}
                  height={area.height / pair.means.length + 0.5}
                  fill={mean === null ? "transparent" : sequentialColour((mean - low) / (high - low))}
                  onPointerEnter={() => setHovered([x, y])}
                  onClick={() =>
                    changeView({ ...settingsToQuery(settingsAt([x, y])), pair: keyOf(pair), run: undefined })
                  }
                />
              )),
            )}
            {sparseCellsOf(pair).map(([x, y]) => (
              <circle key={`${x} ${y}`} class="sparse-cell" cx={area.x(x)} cy={area.y(y)} r={3} />
            ))}
          </g>
        </>
      )}
    </PlotFrame>
  );
}

function keyOf({ x, y }: Pair): string {
  return `${x},${y}`;
}

function PairScores({ pairs, chosen }: { pairs: Pair[]; chosen: Pair }) {
  return (
    <div class="pair-scores" role="group" aria-label="Pairs, by score">
      {pairs.map((pair) => (
        <button
          key={keyOf(pair)}
          class="quiet"
          aria-pressed={pair === chosen}
          title={`Together they move ${labelOf(pair.metric)} by about ${formatNumber(pair.size)} more or less than their effects add up to.`}
          style={{ "--score": pair.score }}
          onClick={() => changeView({ pair: keyOf(pair) })}
        >
          <span>
            {labelOf(pair.x)} × {labelOf(pair.y)}
          </span>
          <span class="number">{pair.score.toFixed(2)}</span>
        </button>
      ))}
    </div>
  );
}

export function Codependence(props: TabProps) {
  const { source, about, query, tabs } = props;
  const [metric = "failed", ...others] = metricsOf(props);
  const cellsAt = (steps: number) => {
    const stops = movable(about).map((parameter) => stopsOf(parameter, steps));
    return stops.reduce(
      (cells, own, index) => cells + own * stops.slice(0, index).reduce((sum, each) => sum + each, 0),
      0,
    );
  };
  const steps = [13, 9].find((steps) => affordable(about, cellsAt(steps), 40, 2) === 40) ?? 5;
  const rows = cellsAt(steps);
  const study = useStudy(
    "codependence",
    props,
    { metric: [metric], steps, set: source.settings },
    { option: "samples", unit: "Samples a cell", usual: affordable(about, rows, 40, 4), min: 2, max: 50_000, rows },
  );
  const all = study.result?.pairs ?? [];
  const shown = all.some((pair) => pair.metric === metric) ? metric : all[0]?.metric;
  const pairs = all.filter((pair) => pair.metric === shown);
  const chosen = pairs.find((pair) => keyOf(pair) === query.pair) ?? pairs[0];
  const range = rangeOf(chosen?.means.flat() ?? []);
  const chooseMetric = (name: string) =>
    changeView({
      metrics: [...new Set([name, metric, ...others])].join(),
      run: all.some((pair) => pair.metric === name) ? query.run : undefined,
    });
  return (
    <section aria-label="Codependence">
      <div class="row">
        {tabs}
        <ColumnSelect label="Metric" value={metric} metrics={about.metrics} onChange={chooseMetric} />
      </div>
      <StudyBar study={study} />
      <StudyCard kind="codependence" title={`How the parameters of ${about.name} work together`} study={study}>
        {chosen && (
          <>
            <div class="pair-plots">
              <Surface pair={chosen} range={range} />
              <HeatMap key={keyOf(chosen)} pair={chosen} range={range} />
            </div>
            <p class="muted">
              Drag the surface to turn it. Click on the heat map to take a cell's settings.
              {sparseCellsOf(chosen).length > 0 && " At a ring, most samples had no value."}
            </p>
            <PairScores pairs={pairs} chosen={chosen} />
          </>
        )}
      </StudyCard>
    </section>
  );
}
