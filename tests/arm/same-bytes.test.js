// Each command runs on x86-64 and on ARM, and must print the same bytes. tests/arm/check builds both and runs this.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, it } from "node:test";
import { fileOf, fixture, OPTIMISED, ROOT, run } from "../support/program.js";

const BUNDLED = readdirSync(join(ROOT, "generators")).flatMap((name) => name.match(/^\w+(?=\.(c|lua|lp)$)/)?.[0] ?? []);

// What processors and their libraries are known to disagree on.
const IN_C = fileOf(
  "arithmetic.c",
  `#include <rangefinder.h>
#include <math.h>
#include <stdlib.h>
static rf_grid *make(rf_sample *sample)
{
    rf_grid *map = rf_grid_new(sample, 70, 30);
    for (int y = 0; y < 30; y++)
        for (int x = 0; x < 70; x++) {
            char step = (char)(rand() % 3 - 1);
            double height = sin(x * drand48()) * cos(y * drand48()) + pow(drand48(), 1.7) + sinf((float)drand48());
            rf_grid_set(map, x, y, height + step > 0.6);
        }
    return map;
}
RF_GENERATOR(make);`,
);
const IN_LUA = fileOf(
  "arithmetic.lua",
  `function generate()
  local rows = {}
  for y = 1, 12 do
    rows[y] = ""
    for x = 1, 20 do
      local height = math.sin(x * math.random()) + math.random() ^ 1.7 + math.log(y) * math.exp(-math.random()) % 1
      rows[y] = rows[y] .. (height > 1 and "#" or ".")
    end
  end
  return rows
end`,
);

const TABLES = [
  ...BUNDLED.map((name) => ["rera", name, "--samples", name === "village" ? 10 : 300]),
  ...[IN_C, IN_LUA].map((file) => ["era", file, "--samples", 1000]),
  ["rera", fixture("steering/ishigami.c")],
  ...["formats/layers.tmx", "formats/cave.png", "formats/saved.csv", "levels"].map((name) => ["era", fixture(name)]),
  ["isovists", "village", "--radius", 24, "--fraction", 0.05],
  ["shift", "village", "--radius", 24, "--fraction", 0.05],
];

// `discover` is left out, since it tries as many seeds as its time allows.
const RESULTS = [
  ...BUNDLED.map((name) => ["generate", name, "--seed", 7]),
  ["era", "cave", "--derive", "a = log(density) * exp(openness) ^ 1.3"],
  ["rera", "dungeon"],
  ["tune", "cave", "--target", "density=0.4", "--target", "openness=0.4"],
  ["tune", "dungeon", "--target", "density=0.7"],
  ["smoothness", "cave"],
  ["codependence", "cave", "--metric", "density"],
  ["sensitivity", fixture("steering/ishigami.c")],
  ["multiples", "launchpad", "--parameter", "rhythm_type"],
  ["corner", "dungeon"],
  ["pca", "dungeon"],
  ["corner", "launchpad"],
  ["compare", "cave", "drunkard"],
  ["compare", "cave", "cave", "--against", "iterations=4"],
  ["fit", "cave", "--good", "11,12,13", "--bad", "21,22,23"],
  ["suggest", fixture("levels/hall.txt")],
  ["strips", "platformer", "--count", 5],
  ["learn", fixture("levels")],
  ["isovists", "village", "--radius", 24, "--fraction", 0.05],
  ["shift", "village", "--radius", 24, "--fraction", 0.05],
];

describe("ARM gives the bytes of x86-64", () => {
  for (const words of [...TABLES.map((each) => [...each, "--csv", "-"]), ...RESULTS.map((each) => [...each, "--json"])])
    it(words.map((word) => basename(`${word}`)).join(" "), async () => {
      const native = await run(words, { program: OPTIMISED });
      const arm = await run(["--on-arm", "build/arm/rangefinder", ...words], { program: "tests/arm/check", cwd: ROOT });
      assert.deepEqual([native.status, arm.status], [0, 0], native.stderr + arm.stderr);
      const [ours, theirs] = [native, arm].map(({ stdout }) => stdout.split("\n"));
      const differing = ours.findIndex((line, index) => line !== theirs[index]);
      assert.equal(theirs[differing], ours[differing]);
      assert.equal(theirs.length, ours.length);
    });
});
