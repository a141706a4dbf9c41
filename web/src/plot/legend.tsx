// Legends are drawn inside the plot, so that they are exported with it.
import { formatCount } from "../core/format";
import { countScale, sequentialColour, SHADES, type ColourScale } from "./colours";
import { shortened } from "./scales";

interface RampProps {
  label: string;
  colour: (share: number) => string;
  opacity?: (share: number) => number;
  ticks: { share: number; label: string }[];
  width?: number;
}

/** A colour scale, with its top left at (0, 0). It is 34 high. */
export function RampLegend({ label, colour, opacity, ticks, width = 150 }: RampProps) {
  const step = width / SHADES;
  return (
    <g>
      <text y={8}>{label}</text>
      {Array.from({ length: SHADES }, (_, shade) => {
        const share = shade / (SHADES - 1);
        const style = { fill: colour(share), fillOpacity: opacity?.(share) };
        return (
          <rect
            key={shade}
            x={shade * step}
            y={14}
            width={step}
            height={7}
            shape-rendering="crispEdges"
            style={style}
          />
        );
      })}
      {ticks.map(({ share, label }) => (
        <text key={share} x={share * width} y={33} text-anchor={share === 0 ? "start" : share === 1 ? "end" : "middle"}>
          {label}
        </text>
      ))}
    </g>
  );
}

export const COUNT_LEGEND_WIDTH = 130;

/** The colours of bins, whose counts run from 1 to `most`. */
export function CountLegend({ most, scale }: { most: number; scale: ColourScale }) {
  const shareOf = countScale(most, scale);
  const counts = most > 8 ? [1, Math.round(shareOf.invert(0.5)), most] : [1, most];
  return (
    <RampLegend
      label={scale === "log" ? "samples a bin (log)" : "samples a bin"}
      colour={sequentialColour}
      ticks={counts.map((count) => ({ share: shareOf(count), label: formatCount(count) }))}
      width={COUNT_LEGEND_WIDTH}
    />
  );
}

export interface Key {
  label: string;
  colour: string;
  /** A path around (0, 0), about 12 across. The default is a short line. */
  symbol?: string;
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

function widthOf(text: string): number {
  if (ruler) ruler.font = "11px Inter, Arial, sans-serif";
  return ruler?.measureText(text).width ?? 0;
}

const LINE_HEIGHT = 15;
const [SHORTEST_LABEL, LONGEST_LABEL] = [4, 64];
const [SYMBOL_WIDTH, GAP] = [17, 14];

/** A label may run this far past its line's end, into the plot's margin. */
const OVERHANG = 12;

function layOut(keys: Key[], width: number) {
  let [left, top] = [0, 0];
  return keys.map((key) => {
    let most = LONGEST_LABEL;
    while (most > SHORTEST_LABEL && SYMBOL_WIDTH + widthOf(shortened(key.label, most)) > width + OVERHANG) most--;
    const text = shortened(key.label, most);
    const needed = SYMBOL_WIDTH + GAP + widthOf(text);
    if (left > 0 && left + needed > width + OVERHANG) [left, top] = [0, top + LINE_HEIGHT];
    left += needed;
    return { ...key, text, left: left - needed, top };
  });
}

export function heightOfKeys(keys: Key[], width: number): number {
  return (layOut(keys, width).at(-1)?.top ?? 0) + LINE_HEIGHT;
}

/** Named marks, in lines about `width` wide, with the top left at (0, 0). */
export function KeyLegend({ keys, width }: { keys: Key[]; width: number }) {
  return (
    <g>
      {layOut(keys, width).map(({ text, colour, symbol = "M-6,0H6", left, top }, index) => (
        <g key={index} transform={`translate(${left + 6},${top + 4})`}>
          <path class="mark" d={symbol} style={{ color: colour }} />
          <text x={11} dy="0.35em">
            {text}
          </text>
        </g>
      ))}
    </g>
  );
}
