// What a plot does not draw, in words.
import { countOf, formatCount, formatNumber, labelOf } from "../core/format";
import type { Axis, Plot } from "../core/types";

/** "88 with nodes above 1,200", for each end of an axis that has rows beyond it. */
export function tailsOf({ column, range: [low, high], step, log, below, above }: Axis): string[] {
  const half = log ? 0 : step / 2;
  return [
    ...(below > 0 ? [`${formatCount(below)} with ${labelOf(column)} below ${formatNumber(low + half)}`] : []),
    ...(above > 0 ? [`${formatCount(above)} with ${labelOf(column)} above ${formatNumber(high - half)}`] : []),
  ];
}

export function isMeanBeyond({ mean, range: [low, high], choices }: Axis): boolean {
  return !choices && mean !== null && (mean < low || mean > high);
}

export function describeMeansBeyond({ x, y }: Plot): string | undefined {
  const means = [x, y].filter(isMeanBeyond).map(({ column, mean }) => `${labelOf(column)} ${formatNumber(mean)}`);
  return means.length > 0 ? `No cross, as the mean is beyond the axes: ${means.join(", ")}.` : undefined;
}

/** Plots that share their axes, as one. */
export function pooledAxes(plots: Plot[]): Axis[] {
  return (["x", "y"] as const).flatMap((name) => {
    const total = (side: "below" | "above") => plots.reduce((sum, plot) => sum + plot[name][side], 0);
    return plots[0] ? [{ ...plots[0][name], below: total("below"), above: total("above") }] : [];
  });
}

export function describeTails(axes: Axis[]): string | undefined {
  const tails = [...new Set(axes.flatMap(tailsOf))];
  return tails.length > 0 ? `Beyond the axes: ${tails.join("; ")}.` : undefined;
}

/** The cross is at each column's own mean, as in the table, so it counts rows that no bin holds. */
export function describeUnpaired({ x, y, plotted, beyond }: Plot): string | undefined {
  const sentences = [[x, y] as const, [y, x] as const].flatMap(([has, lacks]) => {
    const rows = has.count - plotted - beyond;
    const [name, missing] = [labelOf(has.column), labelOf(lacks.column)];
    return rows > 0
      ? [`Not in the bins: ${countOf(rows, "sample")} with no ${missing}, whose ${name} counts in the cross.`]
      : [];
  });
  return sentences.length > 0 ? sentences.join(" ") : undefined;
}

/** The same, for several panels. */
export function describeUndrawn(plots: Plot[]): string | undefined {
  const rows = plots.reduce((sum, { matching, plotted, beyond }) => sum + matching - plotted - beyond, 0);
  return rows > 0
    ? `Not in the bins: ${countOf(rows, "sample")} that lack a value. A cross counts any value that they have.`
    : undefined;
}
