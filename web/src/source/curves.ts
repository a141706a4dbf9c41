// Smoothness curves, and the two things that they do for sliders: smoothing them, and tinting them.
import type { Curve, Description, Knot, Parameter } from "../core/types";

/** Nothing that takes longer than this starts by itself. */
export const PREVIEW_SECONDS = 4;

export function movable({ parameters }: Description): Parameter[] {
  return parameters.filter(({ held, min, max }) => !held && max > min);
}

/** How many values of a parameter an analysis tries. */
export function stopsOf({ type, min, max }: Parameter, steps: number): number {
  if (type === "float") return steps;
  return type === "choice" ? max - min + 1 : Math.min(steps, max - min + 1);
}

/** `usual`, or as many as fit in a preview if each costs `rows` samples, but never under `fewest`. */
export function affordable({ cost }: Description, rows: number, usual: number, fewest: number): number {
  const fitting = PREVIEW_SECONDS / Math.max(cost * rows, 1e-9);
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(fitting, 1)));
  return Math.max(fewest, Math.min(usual, Math.floor(fitting / magnitude) * magnitude));
}

export function sweepOf(about: Description) {
  const rowsAt = (steps: number) => movable(about).reduce((rows, each) => rows + stopsOf(each, steps), 0);
  const steps = affordable(about, rowsAt(21), 250, 2) < 20 ? 9 : 21;
  return { steps, rows: rowsAt(steps), samples: affordable(about, rowsAt(steps), 250, 4) };
}

/** Reads a smoothed slider either way: a value for a share of its travel, or the share for a value. */
export function along(knots: Knot[], given: "share" | "value", at: number): number {
  const wanted = given === "share" ? "value" : "share";
  const next = knots.findIndex((knot) => knot[given] >= at);
  const [from, to] = [knots[next - 1], knots[next]];
  if (!from || !to || (given === "share" && at >= 1)) return (next === 0 ? to : knots.at(-1))?.[wanted] ?? 0;
  return from[wanted] + ((to[wanted] - from[wanted]) * (at - from[given])) / (to[given] - from[given]);
}

/**
 * How much each curve has changed its shape, as a share of the widest span of any. A curve that has only been lifted
 * still behaves as it did.
 */
export function changesOfShape(before: Curve[], after: Curve[]): Record<string, number> {
  const widest = Math.max(...[...before, ...after].map(({ span }) => span ?? 0));
  const changeOf = ({ parameter, points }: Curve) => {
    const earlier = before.find((curve) => curve.parameter === parameter)?.points ?? [];
    const gaps = points.map(({ mean }, index) => (mean ?? NaN) - (earlier[index]?.mean ?? NaN)).filter(Number.isFinite);
    const lift = gaps.reduce((sum, gap) => sum + gap, 0) / gaps.length;
    return Math.hypot(...gaps.map((gap) => gap - lift)) / Math.sqrt(gaps.length) / widest || 0;
  };
  return Object.fromEntries(after.map((curve) => [curve.parameter, changeOf(curve)]));
}
