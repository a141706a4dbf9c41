// The marks that an expressive range is made of.
import type { Axis, Plot } from "../core/types";
import { outlineOf, shapesOf, type Bin } from "./bins";
import { SHADES } from "./colours";
import type { Area } from "./frame";

/** An outline holds this share of its samples. */
export const OUTLINED_SHARE = 0.9;
export const MARGINAL_SIZE = 30;
const MARGINAL_GAP = 5;

interface BinsProps {
  plot: Plot;
  bins: Bin[];
  area: Area;
  /** From 0 to 1. */
  shareOf: (bin: Bin) => number;
  colour: (share: number) => string;
}

export function FilledBins({ plot, bins, area, shareOf, colour }: BinsProps) {
  const shades = Array.from({ length: SHADES }, (): Bin[] => []);
  for (const bin of bins) shades[Math.round(shareOf(bin) * (SHADES - 1))]?.push(bin);
  return (
    <g class="bins" clip-path={area.clip}>
      {shades.map(
        (alike, shade) =>
          alike.length > 0 && <path key={shade} d={shapesOf(alike, plot, area)} fill={colour(shade / (SHADES - 1))} />,
      )}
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

/** A cross at the mean, whose arms reach one standard deviation each way. */
export function meanAndSpread({ x, y }: Plot, area: Area): string {
  if (x.mean === null || y.mean === null) return "";
  const [left, top] = [area.x(x.mean), area.y(y.mean)];
  const across = Math.max(3, area.x(x.mean + (x.sd ?? 0)) - left);
  const up = Math.max(3, top - area.y(y.mean + (y.sd ?? 0)));
  return `M${left - across},${top}h${2 * across}M${left},${top - up}v${2 * up}`;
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

function steps({ histogram }: Axis, length: number): string {
  const most = Math.max(1, ...histogram);
  const width = length / histogram.length;
  const tops = histogram.map((count, bin) => {
    const height = count > 0 ? Math.max(1, (count / most) * MARGINAL_SIZE) : 0;
    return `V${(-height).toFixed(1)}H${((bin + 1) * width).toFixed(1)}`;
  });
  return `M0,0${tops.join("")}V0`;
}

/** Each axis's histogram, above and beside the area. With a colour it is a line, to lie over another. */
export function Marginals({ plot, area, colour }: { plot: Plot; area: Area; colour?: string }) {
  const look = colour ? { class: "mark", style: { color: colour, strokeWidth: 1 } } : { class: "marginal" };
  return (
    <g>
      <path {...look} d={steps(plot.x, area.width)} transform={`translate(0,${-MARGINAL_GAP})`} />
      <path
        {...look}
        d={steps(plot.y, area.height)}
        transform={`matrix(0,-1,-1,0,${area.width + MARGINAL_GAP},${area.height})`}
      />
    </g>
  );
}
