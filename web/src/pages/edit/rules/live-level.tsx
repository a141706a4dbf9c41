// The level as it scrolls by, and what the solver was given and gave for one strip.
import { tileColour } from "../../../content/tile-colours";
import type { Strip } from "../../../core/types";
import { KEPT_STRIPS, STRIP_MILLISECONDS, type Level } from "./use-endless";

const SHOWN_ROWS = 24;

interface LiveLevelProps {
  level: Level;
  pictures: Record<string, string | undefined>;
  chosen?: Strip;
  onChoose: (strip: Strip) => void;
}

export function LiveLevel({ level, pictures, chosen, onChoose }: LiveLevelProps) {
  const { strips, tiles, made } = level;
  const isUpward = level.build === "upward";
  const lanes = strips[0]?.assets.length ?? 1;
  const [width, height] = isUpward ? [lanes, SHOWN_ROWS] : [KEPT_STRIPS - 2, lanes];
  const scroll = isUpward ? `translateY(${made}px)` : `translateX(${width - made}px)`;
  const corner = (place: number, lane: number) =>
    isUpward ? { x: lane, y: -place - 1 } : { x: place, y: lanes - lane - 1 };
  const drawStrip = (strip: Strip, place: number) => (
    <g key={place} class={chosen && chosen !== strip ? "passed-over" : undefined} onClick={() => onChoose(strip)}>
      {strip.assets.map((asset, lane) => {
        const tile = tiles[asset];
        const box = { ...corner(place, lane), width: 1, height: 1 };
        return (
          <g key={lane}>
            <rect {...box} fill={tile && tileColour(tile)} />
            {pictures[asset] && <image {...box} href={pictures[asset]} />}
          </g>
        );
      })}
    </g>
  );
  return (
    <svg
      class="live-level"
      role="img"
      aria-label={`An endless level, at strip ${strips.at(-1)?.number}`}
      viewBox={`0 0 ${width} ${height}`}
      style={{ "--ratio": width / height }}
    >
      <g key={level.build} style={{ transform: scroll, transitionDuration: `${STRIP_MILLISECONDS}ms` }}>
        {strips.map((strip, index) => drawStrip(strip, made - strips.length + index))}
      </g>
    </svg>
  );
}

export function StripDebug({ strip }: { strip: Strip }) {
  if (strip.facts === undefined) return <p class="muted">Strip {strip.number} was made before this view was opened.</p>;
  const count = strip.answers?.toLocaleString("en") ?? "too many to count";
  return (
    <div class="strip-debug">
      <h2>Facts for strip {strip.number}</h2>
      <h2>Its answer, one of {count}</h2>
      <pre class="listing atoms" tabIndex={0}>
        {strip.facts}
      </pre>
      <pre class="listing atoms" tabIndex={0}>
        {strip.answer}
      </pre>
    </div>
  );
}
