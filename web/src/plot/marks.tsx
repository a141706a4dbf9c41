// The marks that an expressive range is made of.
import type { Axis, Plot, Range } from "../core/types";
import { outlineOf, shapesOf, type Bin } from "./bins";
import { SHADES } from "./colours";
import type { Area } from "./frame";
import { isMeanBeyond } from "./omissions";

/** An outline holds this share of its samples. */
export const OUTLINED_SHARE = 0.9;
export const MARGINAL_SIZE = 30;
const MARGINAL_GAP = 5;
const SHORTEST_ARM = 3;

interface BinsProps {
  plot: Plot;
  bins: Bin[];
  area: Area;
  /** From 0 to 1. */
  shareOf: (bin: Bin) => number;
  colour: (share: number) => string;
  opacity?: (share: number) => number;
}

export function FilledBins({ plot, bins, area, shareOf, colour, opacity }: BinsProps) {
  const shades = Array.from({ length: SHADES }, (): Bin[] => []);
  for (const bin of bins) shades[Math.round(shareOf(bin) * (SHADES - 1))]?.push(bin);
  return (
    <g class="bins" clip-path={area.clip}>
      {shades.map((alike, shade) => {
        const share = shade / (SHADES - 1);
        const style = { fill: colour(share), fillOpacity: opacity?.(share) };
        return alike.length > 0 && <path key={shade} d={shapesOf(alike, plot, area)} style={style} />;
      })}
    </g>
  );
}

/** A line that stays visible over any colour of bin. */
export function HaloedPath({ path, colour, clip }: { path: string; colour: string; clip?: string }) {
  return (
    <g clip-path={clip} style={{ color: colour }}>
      <path class="halo" d={path} />
      <path class="mark" d={path} />
    </g>
  );
}

/** A cross at the mean, whose arms reach one standard deviation each way. A category has no mean. */
export function meanAndSpread({ x, y }: Plot, area: Area): string {
  if (x.mean === null || y.mean === null || x.choices || y.choices || [x, y].some(isMeanBeyond)) return "";
  const [left, top] = [area.x(x.mean), area.y(y.mean)];
  // A plain log axis has no place for an end at or below zero, which is off its low side.
  const end = (place: number, otherwise: number) => (Number.isFinite(place) ? place : otherwise);
  const [from, to] = [end(area.x(x.mean - (x.sd ?? 0)), 0), area.x(x.mean + (x.sd ?? 0))];
  const [lower, upper] = [end(area.y(y.mean - (y.sd ?? 0)), area.height), area.y(y.mean + (y.sd ?? 0))];
  return (
    `M${Math.min(from, left - SHORTEST_ARM)},${top}H${Math.max(to, left + SHORTEST_ARM)}` +
    `M${left},${Math.min(upper, top - SHORTEST_ARM)}V${Math.max(lower, top + SHORTEST_ARM)}`
  );
}

export function Outline({ plot, area, colour }: { plot: Plot; area: Area; colour: string }) {
  return (
    <HaloedPath
      path={outlineOf(plot, area, OUTLINED_SHARE) + meanAndSpread(plot, area)}
      colour={colour}
      clip={area.clip}
    />
  );
}

/** A histogram's outline, standing on the line y = 0 and rising to -`height`. */
export function histogramPath({ histogram, range }: Axis, along: (value: number) => number, height: number): string {
  const most = Math.max(...histogram);
  const [start, end] = range.map(along) as Range;
  const tops = histogram.map((count, bin) => {
    const top = count > 0 ? Math.max(1, (count / most) * height) : 0;
    return `V${(-top).toFixed(1)}H${(start + ((bin + 1) * (end - start)) / histogram.length).toFixed(1)}`;
  });
  return `M${start},0${tops.join("")}V0`;
}

/** Each axis's histogram, above and beside the area. With a colour it is a line, to lie over another. */
export function Marginals({ plot, area, colour }: { plot: Plot; area: Area; colour?: string }) {
  const look = colour ? { class: "mark", style: { color: colour, strokeWidth: 1 } } : { class: "marginal" };
  return (
    <g>
      <path {...look} d={histogramPath(plot.x, area.x, MARGINAL_SIZE)} transform={`translate(0,${-MARGINAL_GAP})`} />
      <path
        {...look}
        d={histogramPath(plot.y, area.y, MARGINAL_SIZE)}
        transform={`translate(${area.width + MARGINAL_GAP},0) rotate(90)`}
      />
    </g>
  );
}
