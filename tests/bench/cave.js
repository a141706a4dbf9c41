// Sampling the cave on the command line, beside the plain C program.
import { fileOf, needsShared } from "../support/program.js";
import { buildBaseline, timeCommand } from "./timing.js";

const CASES = [
  { atLeast: 20 },
  { width: 50, height: 50, atLeast: 20 },
  { width: 200, height: 75, atLeast: 20 },
  { width: 128, height: 128, atLeast: 30 },
  { chance: 0.55, atLeast: 10 },
  { iterations: 0, atLeast: 4 },
  { width: 16, height: 16, atLeast: 2 },
  { width: 1000, height: 700, atLeast: 2 },
];
const BASELINE_CELLS = 4e7;

const EMPTY_GENERATOR = `#include <rangefinder.h>
static double level = 0.5;
RF_TUNABLE(level, 0, 1);
static void *nothing(rf_sample *sample) { return &level; }
RF_GENERATOR(nothing);
static double same(const double *content) { return *content; }
RF_METRIC(same);`;

async function rate(kind, source, samples, words, clock = "cpu") {
  return samples / (await timeCommand([kind, source, "--samples", samples, "--json", ...words]))[clock];
}

async function compareWithBaseline(report) {
  const program = buildBaseline("cave_plain");
  for (const { width = 40, height = 40, chance = 0.45, iterations = 5, atLeast } of CASES) {
    const samples = Math.ceil(BASELINE_CELLS / (width * height));
    const plain = samples / (await timeCommand([samples, width, height, chance, iterations, 3, 5], { program })).cpu;
    const settings = Object.entries({ width, height, solid_chance: chance, iterations }).map(
      (pair) => `--set=${pair.join("=")}`,
    );
    const ours = await rate("era", "cave", samples * Math.max(atLeast, 10) * 2, ["--workers", 1, ...settings]);
    const beside = `${Math.round(ours)} against ${Math.round(plain)} a second`;
    report(`${width}×${height}, chance ${chance}, ${iterations} steps`, ours / plain, "× plain C", { atLeast, beside });
  }
  const plain = (await timeCommand([500], { program, times: 15 })).wall;
  const ours = (await timeCommand(["era", "cave", "--json"], { times: 15 })).wall;
  report("500 samples, from start to exit", ours * 1000, "ms", { beside: `plain C takes ${plain * 1000} ms` });
}

export default async function (report) {
  if (needsShared.skip) report.skip("The comparison with cave_plain.c", needsShared.skip);
  else await compareWithBaseline(report);
  const one = ["--workers", 1];
  report("RERA's rate", (await rate("rera", "cave", 1e6, one)) / (await rate("era", "cave", 2e6, one)), "of ERA's", {
    atLeast: 0.5,
  });
  const two = await rate("era", "cave", 4e6, ["--workers", 2], "wall");
  report("Two workers", two / (await rate("era", "cave", 2e6, one, "wall")), "× one", { atLeast: 1.7 });
  report(
    "Hosting a generator that does nothing",
    1e6 / (await rate("era", fileOf("empty.c", EMPTY_GENERATOR), 3e7, one)),
    "µs a sample",
    { atMost: 0.3 },
  );
  const csv = await rate("era", "cave", 2e6, ["--csv", "/dev/null"], "wall");
  report("Writing CSV as well", csv, "rows a second");
}
