// Tables whose distributions are known.

/** Evenly spaced numbers. */
export const points = (count, step = 1, first = 0) => Array.from({ length: count }, (_, place) => first + place * step);

export const everyPair = (xs, ys) => xs.flatMap((x) => ys.map((y) => [x, y]));

export const csvText = (header, rows) => `${header}\n${rows.map((row) => row.join(",")).join("\n")}\n`;

/** A heavy tail, by Box and Muller's method from two sequences that fill the unit interval evenly. */
export function lognormal(count) {
  return points(count, 1, 1).map((row) => {
    const normal = Math.sqrt(-2 * Math.log((row * Math.SQRT2) % 1)) * Math.cos(2 * Math.PI * row * Math.sqrt(3));
    return Math.exp(4 + 1.8 * normal);
  });
}
