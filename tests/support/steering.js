// What the tests and the benchmark of steering both measure.
import { resultOf } from "./program.js";

export const assignments = (option, values) => Object.entries(values).map((pair) => `--${option}=${pair.join("=")}`);

/** The true means of some metrics at a setting, from seeds that no tuning uses. */
export async function centroidOf(source, settings, metrics, samples, options) {
  const words = ["era", source, "--samples", samples, "--seed", 987654, "--metrics", metrics.join()];
  const result = await resultOf([...words, ...assignments("set", settings)], options);
  return Object.fromEntries(metrics.map((name) => [name, result.metrics[name].mean]));
}

/** The parameter's value when a smoothed slider is this share of the way along. */
export function valueAlong(knots, share) {
  const next = Math.max(
    1,
    knots.findIndex((knot) => knot.share >= share),
  );
  const [from, to] = [knots[next - 1], knots[next]];
  return from.value + ((to.value - from.value) * (share - from.share)) / (to.share - from.share || 1);
}

/** How far density strays from a straight line as the cave's smoothed solid_chance slider goes along. */
export async function bendOfSmoothedSlider(options) {
  const { slider } = await resultOf(["smoothness", "cave", "--parameter=solid_chance", "--metric=density"], options);
  const densities = [];
  for (let stop = 0; stop <= 10; stop++) {
    const settings = { solid_chance: valueAlong(slider, stop / 10) };
    densities.push((await centroidOf("cave", settings, ["density"], 500, options)).density);
  }
  const onLine = (stop) => densities[0] + ((densities[10] - densities[0]) * stop) / 10;
  return Math.max(...densities.map((density, stop) => Math.abs(density - onLine(stop))));
}

/** The first-order and total indices for a = 7 and b = 0.1, from the function's variances in closed form. */
const ISHIGAMI = { x1: [0.3139, 0.5576], x2: [0.4424, 0.4424], x3: [0, 0.2437] };

export function ishigamiError({ metrics: { height } }) {
  const errors = Object.entries(ISHIGAMI).flatMap(([name, [first, total]]) => [
    height.parameters[name].first - first,
    height.parameters[name].total - total,
  ]);
  return Math.max(...errors.map(Math.abs));
}
