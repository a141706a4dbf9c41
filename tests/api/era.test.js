import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import {
  assertNear,
  assertRefused,
  csvOf,
  needsShared,
  OPTIMISED,
  parseCsv,
  resultOf,
  run,
  shared,
} from "../support/program.js";

const CAVE_PARAMETERS = ["solid_chance", "iterations", "death_limit", "birth_limit"];
const CAVE_METRICS = ["density", "openness", "connectedness"];
const EVERY_METRIC = [
  ...CAVE_METRICS,
  "region_count",
  "longest_path",
  "dead_ends",
  "symmetry",
  "tile_entropy",
  "share_wall",
];
const settingsOf = (row, names) => names.flatMap((name) => ["--set", `${name}=${row[name]}`]);

describe("expressive range analysis of the cave", () => {
  it("agrees with Danesh's own means at every reference setting", needsShared, async () => {
    const references = parseCsv(readFileSync(shared("data/cave_reference.csv"), "utf8"));
    assert.equal(references.length, 24);
    for (const reference of references) {
      const words = ["era", "cave", "--samples", 20000, ...settingsOf(reference, CAVE_PARAMETERS)];
      const { metrics } = await resultOf(words, { program: OPTIMISED });
      for (const name of reference === references.at(-1) ? ["density"] : CAVE_METRICS) {
        const { mean, sd, count } = metrics[name];
        const standardError = Math.sqrt(reference[`${name}_sd`] ** 2 / 4000 + sd ** 2 / count);
        assertNear(mean, Number(reference[`${name}_mean`]), 4 * standardError, `${name} of ${words.join(" ")}`);
      }
    }
  });

  it("takes 500 samples by default, and 5,000 when randomised", async () => {
    const era = await resultOf(["era", "cave"]);
    assert.deepEqual([era.samples, era.failed, Object.keys(era.metrics)], [500, 0, CAVE_METRICS]);
    assert.equal((await resultOf(["rera", "cave"])).samples, 5000);
  });

  it("gives the same bytes at any worker count and on either set of kernels", async () => {
    const words = ["rera", "cave", "--samples", 1500, "--set", "width=70", "--metrics", EVERY_METRIC.join()];
    const expected = await csvOf([...words, "--workers", 1]);
    assert.equal(await csvOf([...words, "--workers", 5]), expected);
    assert.equal(await csvOf(words, { env: { RANGEFINDER_KERNELS: "portable" } }), expected);
    assert.equal(await csvOf(words, { program: OPTIMISED }), expected);
    assert.deepEqual(await resultOf([...words, "--workers", 1]), await resultOf([...words, "--workers", 3]));
  });

  it("makes any row again from its seed and parameters", async () => {
    const rows = parseCsv(await csvOf(["rera", "cave", "--samples", 6, "--seed", 9]));
    for (const row of rows) {
      const sample = await resultOf(["generate", "cave", "--seed", row.seed, ...settingsOf(row, CAVE_PARAMETERS)]);
      for (const name of CAVE_METRICS) assert.equal(sample.metrics[name], row[name] === "" ? null : Number(row[name]));
      assert.equal(sample.rows.join("").replaceAll(".", "").length / 1600, sample.metrics.density);
    }
  });

  it("randomises every parameter within its range, but for those held or set", async () => {
    const rows = parseCsv(await csvOf(["rera", "cave", "--samples", 2000, "--set", "birth_limit=4"]));
    const valuesOf = (name) => [...new Set(rows.map((row) => Number(row[name])))].sort((a, b) => a - b);
    assert.deepEqual(valuesOf("iterations"), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
    assert.deepEqual([valuesOf("birth_limit"), valuesOf("width")], [[4], [40]]);
    assertNear(valuesOf("solid_chance").at(0), 0.202, 0.002);
    assertNear(valuesOf("solid_chance").at(-1), 0.598, 0.002);
    assert.equal(valuesOf("seed").length, 2000);
  });

  it("leaves an undefined value empty, and out of the statistics", async () => {
    const words = ["era", "cave", "--samples", 300, "--set", "death_limit=2", "--set", "birth_limit=3"];
    const rows = parseCsv(await csvOf(words));
    const { metrics } = await resultOf(words);
    assert.ok(rows.every((row) => (row.openness === "") === (row.density === "1")));
    assert.equal(metrics.openness.count, rows.filter((row) => row.openness !== "").length);
    assert.ok(metrics.openness.count < 30 && metrics.density.count === 300);
  });

  it("draws a heat map and a table for a person", async () => {
    const { stdout } = await run(["era", "cave"]);
    assert.match(stdout, /openness\n[^]*██[^]*density[^]*\ndensity +0\.39/);
  });
});

describe("the command line, given bad input", () => {
  for (const [words, message, status] of [
    [["era", "cavee"], /Did you mean "cave"/, 1],
    [["eraa", "cave"], /Did you mean "era"/, 2],
    [["era", "cave", "--sampels", 5], /Did you mean "samples"/, 2],
    [["era", "cave", "--metrics", "densty"], /Did you mean "density"/, 1],
    [["era", "cave", "--set", "chance=0.3"], /Did you mean "solid_chance"/, 1],
    [["era", "cave", "--set", "solid_chance=0.7"], /"solid_chance" must be a number from 0.2 to 0.6, not 0.7/, 1],
    [["era", "cave", "--set", "iterations=2.5"], /whole number/, 1],
    [["era", "cave", "--set", "iterations"], /NAME=VALUE/, 2],
    [["era", "cave", "--samples", 1e12], /from 1 to 1000000000/, 1],
    [["era", "cave", "--samples", "1,000"], /must be a whole number, not "1,000"/, 2],
    [["era", "cave", "--samples"], /needs a value/, 2],
    [["era"], /needs a source/, 2],
    [["era", "cave", "cave"], /takes 1 source, not 2/, 2],
    [["era", "missing/file.c"], /No such file/, 1],
    [["era", "cave", "--csv", "/no/such/folder/out.csv"], /Cannot write/, 1],
  ])
    it(`refuses ${words.join(" ")}`, () => assertRefused(words, message, status));

  it("reads names in any letter case, and a decimal comma", async () => {
    const clean = await csvOf(["era", "cave", "--samples", 5, "--set", "solid_chance=0.35", "--metrics", "density"]);
    assert.equal(
      await csvOf(["era", "cave", "--samples=5", "--set", "Solid-Chance = 0,35", "--metrics", "Density,"]),
      clean,
    );
  });
});
