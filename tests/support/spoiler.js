// Seeded damage to JSON, of the kinds that scripts and typing do.

const NUMBERS = [0, 1, -1, 2, 0.5, -0.5, 63, 65, 257, 1e-300, 1e9, 2 ** 31, 2 ** 53, -(2 ** 53), 1e308];
const TEXTS = ["", " ", "density", "seed", "é😀", "%s%n", "../x", "a,b", "x".repeat(300), "1", "-", "\n"];
const VALUES = [...NUMBERS, ...TEXTS, null, true, false, [], {}, [null], [[]], [""], [1e308, -1e308], { "": null }];
const PIECES = [...'.,;:=()[]{}"\\%*-+<>#\n', "%*", ":-", "..", "_", "X", "0", "-1", "99999999999", "1e999", "é"];

/** Gives a function that makes a damaged copy. It may also add one of `properties`, a JSON Schema's. */
export function spoiler(seed, properties = {}) {
  let state = seed;
  const below = (count) => Math.floor(((state = (state * 48271 + 11) % 2147483647) / 2147483647) * count);
  const pick = (list) => list[below(list.length)];

  function spoilText(text) {
    const at = below(text.length + 1);
    const [head, tail] = [text.slice(0, at), text.slice(at)];
    return pick([
      head + pick(PIECES) + tail,
      head + tail.slice(1 + below(8)),
      head + tail.slice(0, below(40)) + tail,
      head + tail.replace(/\d+/, pick(NUMBERS)),
      head + tail.replace(/[a-z_]+/, pick(text.match(/[a-z_]+/g) ?? TEXTS)),
    ]);
  }

  function spoil(value) {
    if (below(12) === 0 || value === null) return pick(VALUES);
    if (typeof value === "string") return spoilText(value);
    if (typeof value !== "object") return pick(NUMBERS);
    const entries = Object.entries(value);
    const sizes = entries.map(([, each]) => Math.ceil(Math.sqrt(JSON.stringify(each).length)));
    const chosen = pick(sizes.flatMap((size, index) => Array(size).fill(index)));
    if (chosen === undefined) return pick(VALUES);
    const [key, inner] = entries[chosen];
    entries.splice(chosen, 1, ...(below(10) ? [[key, spoil(inner)]] : pick([[], [entries[chosen], entries[chosen]]])));
    return Array.isArray(value) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
  }

  const valueFor = ({ type, enum: choices, minimum = 0, maximum = 2 ** 64 }) =>
    pick(
      choices ??
        {
          boolean: [true, false],
          string: TEXTS,
          array: [[], [pick(VALUES)], [pick(VALUES), pick(VALUES)]],
          object: [{}, { [pick(TEXTS)]: pick(VALUES) }],
        }[type] ?? [minimum, maximum, minimum + 1, pick(NUMBERS)],
    );

  return (good) => {
    const [name, schema] = pick(Object.entries(properties)) ?? [];
    const once = name && below(2) ? { ...good, [name]: valueFor(schema) } : spoil(good);
    return below(4) ? once : spoil(once);
  };
}
