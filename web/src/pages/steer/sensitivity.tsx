// Sensitivity: for each metric, a bar for each parameter and one for the seed.
import { formatShare, labelOf } from "../../core/format";
import type { Explained } from "../../core/types";
import { PlotFrame } from "../../plot/frame";
import { KeyLegend } from "../../plot/legend";
import { affordable } from "../../source/curves";
import { heldOf, heldOptions } from "../../source/held";
import { metricsOf, MetricToggles } from "./metric-toggles";
import { StudyBar, StudyCard, useStudy, type TabProps } from "./study";

const LINE_HEIGHT = 36;
const BAR = 11;
const MARGINS = { top: 26, bottom: 42, right: 46 };
const CHARACTER_WIDTH = 6;
const LONGEST_NAME = 24;

/** A trial also takes A, B, and A with B's seed. */
const EXTRA_ROWS = 3;

const BLOCK = "M-5,-3H5V3H-5ZM-5,-1H5M-5,1H5M-5,0H5";
const KINDS = [
  { key: "first", label: "alone", colour: "var(--series-2)", symbol: BLOCK, shift: -BAR - 0.5 },
  { key: "total", label: "in all", colour: "var(--series-1)", symbol: BLOCK, shift: 0.5 },
] as const;

function IndexBars({ metric, explained }: { metric: string; explained: Explained }) {
  const lines = Object.entries(explained.parameters)
    .map(([name, indices]) => ({ label: labelOf(name).slice(0, LONGEST_NAME), ...indices }))
    .sort((one, other) => (other.total ?? 0) - (one.total ?? 0))
    .concat({ label: "the seed", ...explained.seed });
  const left = 16 + CHARACTER_WIDTH * Math.max(...lines.map(({ label }) => label.length));
  const { undefined: missing = 0 } = explained;
  const isSparse = missing > 0.5 && missing < 1;
  const seedShare = explained.seed.total;
  return (
    <div class="stack" style={{ "--plot-height": `${lines.length * LINE_HEIGHT + MARGINS.top + MARGINS.bottom}px` }}>
      <h2>
        {labelOf(metric)}{" "}
        <span class="muted">
          {seedShare === null
            ? missing === 1
              ? "has no value"
              : "does not vary"
            : `${formatShare(seedShare)} is left to the seed once the parameters are fixed`}
          {isSparse && `; only a sketch, as ${formatShare(missing)} of samples had no value`}
        </span>
      </h2>
      <PlotFrame
        title={`Sobol indices of ${labelOf(metric)}`}
        x={{ label: "share of variance", range: [0, 1] }}
        y={{ label: "", range: [lines.length - 0.5, -0.5], ticks: lines.map(({ label }, value) => ({ label, value })) }}
        margins={{ ...MARGINS, left }}
      >
        {(area) => (
          <>
            <g transform={`translate(${-left},-18)`}>
              <KeyLegend
                keys={[...KINDS, { label: "95% interval", colour: "var(--text)" }]}
                width={left + area.width}
              />
            </g>
            {lines.map((line, place) =>
              KINDS.map(({ key, label, colour, shift }) => {
                const [from, to] = line[`${key}_interval`] ?? [0, 0];
                const top = area.y(place) + shift;
                return (
                  <g key={`${place} ${key}`} style={{ color: "var(--text)" }}>
                    <title>{`${line.label}, ${label}: ${formatShare(line[key] ?? 0)} (${formatShare(from)} to ${formatShare(to)})`}</title>
                    <rect
                      y={top}
                      width={area.x(line[key] ?? 0)}
                      height={BAR}
                      rx={1.5}
                      style={{ fill: colour, opacity: isSparse ? 0.4 : 1 }}
                    />
                    <path class="mark" d={`M${area.x(from)},${top + BAR / 2}H${area.x(to)}`} />
                    <text class="index" x={area.x(Math.max(to, line[key] ?? 0)) + 5} y={top + BAR / 2} dy="0.35em">
                      {formatShare(line[key] ?? 0)}
                    </text>
                  </g>
                );
              }),
            )}
          </>
        )}
      </PlotFrame>
    </div>
  );
}

export function Sensitivity(props: TabProps) {
  const { source, about, query, tabs } = props;
  const held = heldOf(about, query);
  const rows = about.parameters.filter(({ name }) => !held.includes(name)).length + EXTRA_ROWS;
  const study = useStudy(
    "sensitivity",
    props,
    { metric: metricsOf(props), ...heldOptions(about, held, source.settings) },
    { option: "samples", unit: "Trials", usual: affordable(about, rows, 8192, 128), min: 16, max: 1e7, rows },
  );
  return (
    <section aria-label="Sensitivity">
      <div class="row">
        {tabs}
        <MetricToggles {...props} />
      </div>
      <StudyBar study={study} />
      <StudyCard kind="sensitivity" title={`Which parameters of ${about.name} matter`} study={study}>
        <div class="index-plots">
          {Object.entries(study.result?.metrics ?? {}).map(([metric, explained]) => (
            <IndexBars key={metric} metric={metric} explained={explained} />
          ))}
        </div>
      </StudyCard>
    </section>
  );
}
