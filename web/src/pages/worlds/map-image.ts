// Painting measured places over a world's terrain.
import { interpolateInferno } from "d3-scale-chromatic";
import { imageOf } from "../../content/image-picture";
import { channelsOf } from "../../content/voxel-rays";
import { bytesOf } from "../../core/transfer";
import type { MapFrame, PlaceOverlay, Range, Terrain } from "../../core/types";
import { sequentialColour } from "../../plot/colours";

/** The scale leaves out this share of places at each end, so that a few cannot flatten the rest. */
const CLIPPED_SHARE = 0.001;
const LEVELS = 256;
const MOST_SPREAD = 8;
const CAVE_DEPTH = 10;
const OVERLAY_OPACITY = 0.9;
export const APPEARED_COLOUR = "#19b5e6";
export const VANISHED_COLOUR = "#1d7a5f";

export interface Places {
  frame: MapFrame;
  column: string;
  rows: Int32Array;
  heights: Float32Array;
  columns: Record<string, Float32Array | undefined>;
  /** For each pixel, the pixel of the place that stands for it, or -1. */
  nearest: Int32Array;
  range: Range;
}

/** Shift runs from pale to dark, so that unchanged land recedes. */
export function colourScaleOf(column: string): (share: number) => string {
  return column === "shift" ? (share) => interpolateInferno(1 - 0.88 * share) : sequentialColour;
}

/** Where only a fraction of places were measured, each stands for those around it, and hides caves that are below. */
function spread(rows: Int32Array, heights: Float32Array, { width, step }: MapFrame, fraction: number): Int32Array {
  let nearest = rows.map((row, pixel) => (row < 0 ? -1 : pixel));
  const rounds = fraction < 1 ? Math.min(MOST_SPREAD, Math.ceil(1.2 / (step * Math.sqrt(fraction)))) : 0;
  const heightOf = (pixel: number) => heights[pixel] ?? -Infinity;
  const higher = (own: number, other = -1) => (heightOf(other) > heightOf(own) + CAVE_DEPTH ? other : own);
  for (let round = 0; round < rounds; round++)
    nearest = nearest.map((own, pixel, last) => {
      const left = pixel % width > 0 ? last[pixel - 1] : -1;
      const right = pixel % width < width - 1 ? last[pixel + 1] : -1;
      return higher(higher(higher(higher(own, left), right), last[pixel - width]), last[pixel + width]);
    });
  return nearest;
}

export function placesOf(overlay: PlaceOverlay, fraction: number): Places {
  const floats = (base64: string) => new Float32Array(bytesOf(base64).buffer);
  const rows = new Int32Array(bytesOf(overlay.rows).buffer);
  const columns = Object.fromEntries(Object.entries(overlay.columns).map(([name, values]) => [name, floats(values)]));
  const [column = ""] = Object.keys(columns);
  const sorted = columns[column]?.filter((value, pixel) => rows[pixel] !== -1 && !Number.isNaN(value)).sort() ?? [];
  const clipped = Math.floor(sorted.length * CLIPPED_SHARE);
  const low = column === "shift" ? 0 : (sorted[clipped] ?? 0);
  const high = [sorted[sorted.length - 1 - clipped], sorted[sorted.length - 1]].find((end) => (end ?? low) > low);
  const heights = floats(overlay.heights);
  const nearest = spread(rows, heights, overlay, fraction);
  return {
    frame: overlay,
    column,
    rows,
    heights,
    columns,
    nearest,
    range: [low, high ?? low + 1],
  };
}

function paintPlaces({ data }: ImageData, { column, columns, nearest, range: [low, high] }: Places): void {
  const scale = colourScaleOf(column);
  const ramp = Array.from({ length: LEVELS }, (_, level) => channelsOf(scale(level / (LEVELS - 1))));
  const [appeared, vanished] = [channelsOf(APPEARED_COLOUR), channelsOf(VANISHED_COLOUR)];
  nearest.forEach((source, pixel) => {
    const share = ((columns[column]?.[source] ?? NaN) - low) / (high - low);
    let colour = ramp[Math.round(Math.min(1, Math.max(0, share)) * (LEVELS - 1))];
    if (!colour && columns.appeared?.[source]) colour = appeared;
    if (!colour && columns.vanished?.[source]) colour = vanished;
    const at = 4 * pixel;
    // The land goes grey, so that only the scale has colour, and its relief shows through.
    const grey = 0.3 * (data[at] ?? 0) + 0.55 * (data[at + 1] ?? 0) + 0.15 * (data[at + 2] ?? 0);
    const relief = data[at + 3] ? 1 + ((1 - OVERLAY_OPACITY) * (grey - 150)) / 40 : 1;
    for (let i = 0; i < 3; i++) data[at + i] = colour ? (colour[i] ?? 0) * Math.min(relief, 1.05) : 40 + grey * 0.9;
    if (colour) data[at + 3] = 255;
  });
}

function isSameFrame(one: MapFrame, other: MapFrame): boolean {
  return one.width === other.width && one.height === other.height && one.box.low[0] === other.box.low[0];
}

/** The map as a data address, which an SVG can hold and be exported with. */
export function paintMap(terrain: Terrain | undefined, places: Places | undefined): string | undefined {
  const frame = terrain ?? places?.frame;
  if (!frame) return undefined;
  const image = terrain ? imageOf({ kind: "image", ...terrain }) : new ImageData(frame.width, frame.height);
  if (places && isSameFrame(places.frame, frame)) paintPlaces(image, places);
  const canvas = Object.assign(document.createElement("canvas"), { width: frame.width, height: frame.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}
