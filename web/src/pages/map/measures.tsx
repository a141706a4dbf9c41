// The numbers under a map, the key to its colours, and the colleague's fitness.
import { formatNumber, formatShare } from "../../core/format";
import type { MapReport, Suggestion } from "../../core/types";

export function Key({ colour, label }: { colour: string; label: string }) {
  return (
    <span class="inline-field">
      <span class="swatch" style={{ background: `var(--${colour})` }} />
      {label}
    </span>
  );
}

export function Measures({ report: { metrics, playable } }: { report: MapReport }) {
  const shown = {
    Path: playable ? formatNumber(metrics.path_length) : "none",
    Floor: formatShare(1 - (metrics.density ?? 1)),
    Rooms: formatNumber(metrics.rooms),
    Loops: formatNumber(metrics.loops),
    "Dead ends": formatNumber(metrics.dead_ends),
    Regions: formatNumber(metrics.region_count),
  };
  return (
    <dl class="map-measures number">
      {Object.entries(shown).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface SparklineProps {
  label: string;
  values: number[];
  colour: string;
  /** The share of the turn that has passed. */
  along: number;
}

function Sparkline({ label, values, colour, along }: SparklineProps) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const points = values.map((value, index) => [
    (100 * along * index) / Math.max(1, values.length - 1),
    high > low ? 22 - (20 * (value - low)) / (high - low) : 12,
  ]);
  return (
    <div class="sparkline number">
      <span class="muted">{label}</span>
      <svg
        viewBox="0 0 100 24"
        preserveAspectRatio="none"
        role="img"
        aria-label={`${label}: best fitness by generation`}
      >
        <polyline points={points.join(" ")} stroke={`var(--${colour})`} />
      </svg>
      <span>{formatNumber(values.at(-1))}</span>
    </div>
  );
}

export function Fitness({ turn: { fitness, generation = 0, generations = 1 } }: { turn: Suggestion }) {
  if (!fitness) return null;
  const along = generation / Math.max(1, generations);
  return (
    <div title="The best fitness in each population, as this turn went on.">
      <div class="row">
        <h3>Fitness</h3>
        <span class="muted number push">
          generation {generation} of {generations}
        </span>
      </div>
      <Sparkline label="Objective" values={fitness.objective} colour="series-2" along={along} />
      {fitness.innovation.length > 0 && (
        <Sparkline label="Innovation" values={fitness.innovation} colour="series-3" along={along} />
      )}
    </div>
  );
}
