import { scaleLinear, scaleLog } from "d3-scale";
import { interpolateViridis } from "d3-scale-chromatic";

export type ColourScale = "linear" | "log";

/** Bins are drawn as one path for each of this many colours, which keeps a plot to a few dozen elements. */
export const SHADES = 40;
const SERIES = 6;

/** A share from 0 to 1 as a colour. The darkest end is left out, as it vanishes on the dark theme. */
export function sequentialColour(share: number): string {
  return interpolateViridis(0.14 + 0.86 * share);
}

export function seriesColour(index: number): string {
  return `var(--series-${(index % SERIES) + 1})`;
}

/** From a bin's count to a share from 0 to 1. */
export function countScale(most: number, kind: ColourScale) {
  return (kind === "log" ? scaleLog() : scaleLinear()).domain([1, Math.max(most, 2)]).clamp(true);
}
