// The geometry of a plot's bins. engine/stats/plot.h defines it.
import type { Axis, Plot, Range, Shape } from "../core/types";
import type { Area } from "./frame";
import { binScale } from "./scales";

export interface Bin {
  count: number;
  /** A row that fell in it. */
  example: number;
  /** Its centre, in the axes' own units. */
  x: number;
  y: number;
  /** Its centre, in bins. */
  across: number;
  up: number;
}

type Corner = [number, number];

/** In an outline, a bin's own samples count this many times a neighbour's. */
const OWN_WEIGHT = 2;
const FEWEST_AROUND_A_GAP = 3;

/** Bins whose crowds differ by less than this share are taken in or left out together. */
const ALIKE = 0.1;

/** In pixels. The gap between larger bins is no wider than between bins of this size. */
const WIDEST_SCALED = 30;

/** In bins, from the centre. */
const CORNERS: Record<Shape, Corner[]> = {
  hexagon: [
    [0, 2 / 3],
    [0.5, 1 / 3],
    [0.5, -1 / 3],
    [0, -2 / 3],
    [-0.5, -1 / 3],
    [-0.5, 1 / 3],
  ],
  square: [
    [-0.5, 0.5],
    [0.5, 0.5],
    [0.5, -0.5],
    [-0.5, -0.5],
  ],
};

/** The bins across and up that make regular shapes about `size` pixels wide. */
export function binCounts(
  width: number,
  height: number,
  shape: Shape,
  size: number,
): { x_bins: number; y_bins: number } {
  const clamp = (count: number) => Math.min(200, Math.max(4, Math.round(count)));
  return { x_bins: clamp(width / size), y_bins: clamp(height / size / (shape === "hexagon" ? Math.sqrt(3) / 2 : 1)) };
}

/** The ranges to draw. They are a little wider than the axes' own, so that a bin at an edge is whole. */
export function drawnRanges(plot: Plot): { x: Range; y: Range } {
  const reach = plot.shape === "hexagon" ? 0.7 : 0;
  const widened = (axis: Axis): Range => {
    const scale = binScale(axis);
    return [scale.invert(-reach), scale.invert(axis.histogram.length + reach)];
  };
  return { x: widened(plot.x), y: widened(plot.y) };
}

export function binsOf(plot: Plot): Bin[] {
  const [xScale, yScale] = [binScale(plot.x), binScale(plot.y)];
  const isSquare = plot.shape === "square";
  return Array.from({ length: plot.cells.length / 4 }, (_, index) => {
    const [column = 0, line = 0, count = 0, example = 0] = plot.cells.slice(index * 4, index * 4 + 4);
    const [across, up] = [column + (isSquare || line % 2 === 1 ? 0.5 : 0), line + (isSquare ? 0.5 : 0)];
    return { count, example, across, up, x: xScale.invert(across), y: yScale.invert(up) };
  });
}

/** A bin's width and height, in pixels. The height is negative, since pixels count downward. */
export function binSize({ x, y }: Plot, area: Area): Corner {
  return [
    (area.x(x.range[1]) - area.x(x.range[0])) / x.histogram.length,
    (area.y(y.range[1]) - area.y(y.range[0])) / y.histogram.length,
  ];
}

/** In pixels, from a bin's centre. */
function cornersOf(plot: Plot, area: Area, scale: number): Corner[] {
  const scaled = (size: number) => size + Math.sign(size) * (scale - 1) * Math.min(Math.abs(size), WIDEST_SCALED);
  const [across, up] = binSize(plot, area).map(scaled) as Corner;
  return CORNERS[plot.shape].map(([x, y]) => [x * across, y * up]);
}

const point = (x: number, y: number) => `${Math.round(x * 100) / 100},${Math.round(y * 100) / 100}`;

/** A path of the bins' shapes. A scale under 1 leaves a gap between them. */
export function shapesOf(bins: Bin[], plot: Plot, area: Area, scale = 0.93): string {
  const steps = cornersOf(plot, area, scale).map(([x, y], index, corners) => {
    const [lastX, lastY] = corners[index - 1] ?? [0, 0];
    return point(x - lastX, y - lastY);
  });
  const shape = `m${steps.join(" ")}z`;
  return bins.map((bin) => `M${point(area.x(bin.x), area.y(bin.y))}${shape}`).join("");
}

/** Each bin and the places that touch it, with their samples and how crowded their neighbourhood is. Places are in bins. */
function crowdsOf(plot: Plot) {
  const places = new Map<string, { x: number; y: number; count: number; crowd: number; touched: number }>();
  const placeAt = (x: number, y: number) => {
    const key = `${Math.round(2 * x)},${Math.round(2 * y)}`;
    const place = places.get(key) ?? { x, y, count: 0, crowd: 0, touched: 0 };
    places.set(key, place);
    return place;
  };
  const corners = CORNERS[plot.shape];
  for (const { across: x, up: y, count } of binsOf(plot)) {
    const own = placeAt(x, y);
    own.count = count;
    own.crowd += OWN_WEIGHT * count;
    corners.forEach(([across, up], index) => {
      const [nextAcross, nextUp] = corners[(index + 1) % corners.length] ?? [0, 0];
      const beside = placeAt(x + across + nextAcross, y + up + nextUp);
      beside.crowd += count;
      beside.touched++;
    });
  }
  return [...places.values()];
}

/**
 * A path around the most crowded bins that between them hold this share of the samples. Neighbours count, so that a
 * few samples make one shape and not a scatter of islands.
 */
export function outlineOf(plot: Plot, area: Area, share: number): string {
  const [width, height] = binSize(plot, area);
  const [left, bottom] = [area.x(plot.x.range[0]), area.y(plot.y.range[0])];
  const corners = CORNERS[plot.shape];
  const offsets = cornersOf(plot, area, 1);
  const edges = new Map<string, string>();
  let held = 0;
  let least = Infinity;
  for (const bin of crowdsOf(plot).sort((one, other) => other.crowd - one.crowd)) {
    if (held < share * (plot.plotted + plot.beyond)) [held, least] = [held + bin.count, bin.crowd];
    else if (bin.crowd < least * (1 - ALIKE)) break;
    // An empty bin is taken in only between others, or an outline would stand off from a full one.
    if (bin.count === 0 && bin.touched < FEWEST_AROUND_A_GAP) continue;
    const points = offsets.map(([x, y]) => point(left + bin.x * width + x, bottom + bin.y * height + y));
    corners.forEach(([across, up], index) => {
      // An edge is known by its middle, in quarters of a bin. One that two bins share is inside.
      const next = (index + 1) % corners.length;
      const [nextAcross, nextUp] = corners[next] ?? [0, 0];
      const middleX = bin.x + (across + nextAcross) / 2;
      const middleY = bin.y + (up + nextUp) / 2;
      const key = `${Math.round(middleX * 4)},${Math.round(middleY * 4)}`;
      if (!edges.delete(key)) edges.set(key, `M${points[index]}L${points[next]}`);
    });
  }
  return [...edges.values()].join("");
}

/** The bin nearest to a place in the area, if one is within `reach` pixels. */
export function nearestBin(bins: Bin[], area: Area, [left, top]: Corner, reach: number): Bin | undefined {
  let nearest: Bin | undefined;
  for (const bin of bins) {
    const distance = Math.hypot(area.x(bin.x) - left, area.y(bin.y) - top);
    if (distance < reach) [nearest, reach] = [bin, distance];
  }
  return nearest;
}
