// What the server says of worlds. docs/worlds.md describes each.
import type { Block, Triple } from "../../core/types";

export interface Box {
  low: Triple;
  high: Triple;
}

/** A pixel covers `step` columns each way, from the box's low corner. */
export interface MapFrame {
  box: Box;
  step: number;
  width: number;
  height: number;
}

export interface Terrain extends MapFrame {
  pixels: string;
  bounds: Box;
  places: number;
  blocks: (Block & { count: number })[];
}

export interface PlaceOverlay extends MapFrame {
  rows: string;
  heights: string;
  columns: Record<string, string>;
}

export interface Components {
  metrics: string[];
  explained: number[];
  loadings: Record<string, number>[];
  rows: number;
}

/** x and y before, then x and y after. */
export type Flow = [number, number, number, number];

export interface TopPlace {
  x: number;
  y: number;
  z: number;
  shift: number;
  row: number;
  flow: Flow;
  moved_most: string[];
}

export interface ChangedWorld {
  name: string;
  table: number;
  paired: number;
  appeared: number;
  vanished: number;
  mean_shift: number | null;
  median_shift: number | null;
  trend: Flow;
  flows: Flow[];
  top: TopPlace[];
}

export interface ShiftResult {
  base: { name: string; table: number };
  axes: [string, string];
  worlds: ChangedWorld[];
  sd: Record<string, number>;
  pca: Components;
}

export interface IsovistsResult {
  worlds: { name: string; table: number; samples: number }[];
  pca: Components | null;
}

export type WorldsResult = ShiftResult | IsovistsResult;

export function isShift(result: WorldsResult | undefined): result is ShiftResult {
  return !!result && "base" in result;
}

// prettier-ignore
export const METRICS = [
  "area", "perimeter", "real_perimeter", "diversity", "mean_radials", "var_radials", "drift_length", "vista_length",
  "reachability", "roundness", "openness", "clutter", "occlusivity",
];
export const DIMENSIONS = ["pc1", "pc2", "pc3", ...METRICS];
