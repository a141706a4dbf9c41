// The two results that the Worlds page shows, and their columns.
import type { IsovistsResult, ShiftResult } from "../../core/types";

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
