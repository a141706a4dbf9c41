import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, it } from "node:test";
import {
  assertNear,
  assertRefused,
  csvOf,
  fileOf,
  folderOf,
  needsShared,
  parseCsv,
  resultOf,
  run,
  shared,
} from "../support/program.js";
import { useServer } from "../support/server.js";

const tableOf = (rows, header = "a,b") => fileOf("table.csv", [header, ...rows].join("\n"));
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

let state = 12345;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

function energyDistance(first, second) {
  const all = [...first, ...second];
  const spreads = all[0].map((_, i) =>
    Math.sqrt(mean(all.map((row) => row[i] ** 2)) - mean(all.map((row) => row[i])) ** 2),
  );
  const between = (one, other) =>
    mean(one.flatMap((x) => other.map((y) => Math.hypot(...x.map((value, i) => (value - y[i]) / spreads[i])))));
  return 2 * between(first, second) - between(first, first) - between(second, second);
}

describe("compare", { concurrency: 2 }, () => {
  const server = useServer();

  it("gives the energy distance of the definition, without constant metrics and undefined rows", async () => {
    const [first, second] = [
      times(31, () => [normal(), 100 * normal()]),
      times(18, () => [normal() + 2, 100 * normal()]),
    ];
    const tables = [first, second].map((rows) => tableOf([...rows.map((row) => [...row, 7]), "1,,7"], "a,b,same"));
    const { pairs, remarks } = await resultOf(["compare", ...tables]);
    assertNear(pairs[0].energy_distance, energyDistance(first, second), 1e-9);
    assert.equal(pairs[0].p_value, 0.001);
    assert.match(remarks.join(), /were left out.*"same" is the same in every row/);
  });

  it("writes every source's rows to the CSV, as a server does", async () => {
    const levels = folderOf({ "a.txt": "#.\n..\n" });
    const options = ["--samples", 2, "--metrics", "density"];
    const [one, other, file] = ["cave", "cave (2)", basename(levels)];
    const rows = parseCsv(await csvOf(["compare", "cave", "cave", levels, ...options]));
    assert.deepEqual(
      rows.map(({ source, iterations }) => [source, iterations]),
      [
        [one, "5"],
        [one, "5"],
        [other, "5"],
        [other, "5"],
        [file, ""],
      ],
    );
    assert.deepEqual([rows[4].id, rows[4].density], ["a.txt", "0.25"]);

    const text = await csvOf(["compare", "cave", "cave", "--against", "iterations=1", ...options]);
    const alone = await csvOf(["era", "cave", "--set", "iterations=1", ...options]);
    assert.ok(text.endsWith(`cave (2),${alone.split("\n")[2]}\n`));
    const request = { sources: ["cave", "cave"], against: { iterations: 1 }, samples: 2, metrics: ["density"] };
    const job = await server.run({ kind: "compare", ...request });
    assert.equal(await server.csv(job), text);
    assert.equal(await server.call("GET", `jobs/${job.id}/table.csv?table=1`), alone);
  });

  it("gives the p-value of the exact test", async () => {
    // Of the 20 ways to split six rows in two, only this one and its mirror image are so far apart.
    const { pairs } = await resultOf(["compare", tableOf([1, 2, 3], "a"), tableOf([11, 12, 13], "a")]);
    assertNear(pairs[0].p_value, 0.1, 0.03);
  });

  it("measures tile patterns and copying", async () => {
    const reference = folderOf({ "a.txt": "#..#.##\n.#.#..#\n" });
    const copier = folderOf({ "same.txt": "#..#.##\n.#.#..#\n", "part.txt": "##.#.#.\n##.#.##\n" });
    const [pair] = (await resultOf(["compare", reference, copier])).pairs;
    assert.deepEqual([pair.duplicates, pair.longest_copy, pair.mean_copy], [1, 7, 5]);
    const [apart] = (await resultOf(["compare", folderOf({ "a.txt": "#.\n..\n" }), folderOf({ "a.txt": "#.\n#.\n" })]))
      .pairs;
    assertNear(apart.tile_divergence, Math.log(1e6), 1e-3);
  });

  it("fails a build when a generator has drifted from a saved run", async () => {
    const saved = fileOf("saved.csv", await csvOf(["era", "cave", "--samples", 200, "--seed", 9]));
    const check = (...words) =>
      run(["compare", saved, "cave", "--samples", 200, "--levels", 0, "--fail-on-drift", "--json", ...words]);
    assert.equal((await check()).status, 0);
    const drifted = await check("--set", "solid_chance=0.47");
    assert.deepEqual(
      [drifted.status, JSON.parse(drifted.stdout).compared],
      [1, ["density", "openness", "connectedness"]],
    );
    assert.match(drifted.stderr, /has drifted/);
    await assertRefused(["compare", saved, "cave", "--set", "iteration=2"], /Unknown parameter/);
  });

  it("counts rows that have begun to fail as drift", async () => {
    const rows = times(60, () => [normal(), normal()]);
    assert.equal(
      (await resultOf(["compare", tableOf(rows), tableOf([...rows, ...times(20, () => "1,")])])).drifted,
      true,
    );
  });

  it("tells the Mario generators apart, but not the halves of one", needsShared, async () => {
    const sets = ["original", "ge", "hopper", "notch"].map((name) => shared(`data/mario/${name}`));
    assert.deepEqual(
      (await resultOf(["compare", ...sets, "--levels", 0])).pairs.map(({ p_value }) => p_value < 0.01),
      Array(6).fill(true),
    );
    for (const set of sets.slice(1)) {
      const files = readdirSync(set).map((name) => [name, readFileSync(`${set}/${name}`)]);
      const halves = [files.slice(0, 50), files.slice(50)].map((half) => folderOf(Object.fromEntries(half)));
      assert.ok((await resultOf(["compare", ...halves, "--levels", 0])).pairs[0].p_value > 0.01, set);
    }
  });
});

describe("principal components", () => {
  it("finds the diagonal of two correlated metrics, and makes it a metric", async () => {
    // The correlation is 0.6, so the components explain (1 ± 0.6) / 2.
    const table = tableOf(["1,20,5", "2,10,5", "3,40,5", "4,30,5"], "a,b,c");
    const { explained, loadings, constant, derive } = await resultOf(["pca", table]);
    [0.8, 0.2].forEach((share, place) => assertNear(explained[place], share, 1e-12));
    assertNear(loadings[0].b, Math.SQRT1_2, 1e-12);
    assert.deepEqual(constant, ["c"]);
    const { pc_1 } = (await resultOf(["era", table, "--derive", derive])).metrics;
    assertNear(pc_1.mean, 0, 1e-12);
    assertNear(pc_1.sd ** 2, (1.6 * 4) / 3, 1e-12);
  });

  it("matches the published isovist table's", needsShared, async () => {
    const expected = JSON.parse(readFileSync(shared("data/isovists/expected_pca.json"), "utf8"));
    const columns = expected.csv_columns_1_based.map((number) => `column_${number}`);
    const { explained, loadings } = await resultOf([
      "pca",
      shared("data/isovists/VolcanoBaseMap.csv"),
      "--metrics",
      columns,
    ]);
    expected.explained_variance_ratio.forEach((share, place) => assertNear(explained[place], share, 1e-9));
    Object.values(expected.loadings).forEach((weights, place) =>
      expected.metrics.forEach((name, column) => assertNear(loadings[place][columns[column]], weights[name], 1e-7)),
    );
  });
});

describe("corner", { concurrency: 2 }, () => {
  it("finds nothing in a plain bell, and ranks a repeated metric's pair last", async () => {
    const rows = times(600, () => [normal(), normal()]).map(([a, b]) => [a, b, 2 * a]);
    const { pairs, clusters, outliers, holes } = await resultOf(["corner", tableOf(rows, "a,b,twice")]);
    assert.deepEqual([pairs.at(-1).x, pairs.at(-1).y, clusters.length, outliers, holes], ["a", "twice", 1, [], []]);
  });

  it("finds clusters, an outlier and a hole that were planted", async () => {
    const blobs = await resultOf([
      "corner",
      tableOf([...times(300, (i) => [normal() + 20 * (i % 3), normal() + 20 * (i % 3 === 1)]), [20, -6]]),
    ]);
    assert.deepEqual(
      [blobs.clusters.map(({ row }) => row % 3).sort(), blobs.outliers.map(({ row }) => row)],
      [[0, 1, 2], [300]],
    );
    const stray = await resultOf(["corner", tableOf([...times(300, () => [normal(), normal()]), [9, -9]])]);
    assert.deepEqual(
      stray.outliers.map(({ row }) => row),
      [300],
    );
    const ring = times(1500, () => [random(), random()]).filter(([a, b]) => Math.hypot(a - 0.5, b - 0.5) > 0.25);
    const [{ x, y }] = (await resultOf(["corner", tableOf(ring)])).holes;
    assert.ok([x, y].every(([low, high]) => low > 0.2 && low < 0.5 && high > 0.5 && high < 0.8));
  });
});

describe("small multiples", () => {
  it("gives each value the range that a run at that value has, filtered", async () => {
    const common = ["launchpad", "--samples", 300];
    const { panels } = await resultOf([
      "multiples",
      ...common,
      "--parameter",
      "rhythm_type",
      "--where",
      "line_distance<5",
    ]);
    assert.deepEqual(
      panels.map(({ value }) => value),
      ["any", "regular", "swing", "random"],
    );
    const rows = parseCsv(await csvOf(["era", ...common, "--set", "rhythm_type=swing"])).filter(
      ({ line_distance }) => line_distance < 5,
    );
    assert.equal(panels[2].samples, rows.length);
    assertNear(panels[2].metrics.leniency.mean, mean(rows.map(({ leniency }) => Number(leniency))), 1e-12);
    assert.deepEqual(
      (await resultOf(["multiples", ...common, "--parameter", "repetition", "--values", "0,1.5"])).panels.map(
        ({ value }) => value,
      ),
      [0, 1.5],
    );
    await assertRefused(
      ["multiples", ...common, "--parameter", "repetition", "--where", "leniency is low"],
      /not a condition/,
      2,
    );
  });
});

describe("a metric from examples", () => {
  const marks = (good, bad) => ["--good", good.map(({ seed }) => seed), "--bad", bad.map(({ seed }) => seed)];

  it("learns a taste, and scores unseen samples by it", async () => {
    const rows = parseCsv(await csvOf(["era", "cave", "--samples", 40])).sort(
      (one, other) => one.density - other.density,
    );
    const { accuracy, derive } = await resultOf([
      "fit",
      "cave",
      ...marks(rows.slice(0, 6), rows.slice(-6)),
      "--as",
      "airy",
    ]);
    assert.equal(accuracy, 1);
    const scored = parseCsv(await csvOf(["era", "cave", "--seed", 2, "--derive", derive]));
    assert.ok(mean(scored.filter(({ density }) => density < 0.35).map(({ airy }) => Number(airy))) > 0.8);
    assert.ok(mean(scored.filter(({ density }) => density > 0.45).map(({ airy }) => Number(airy))) < 0.2);
  });

  it("parts good examples from bad ones that lie on both sides, some near and some far", async () => {
    const good = "960376474,1146675824,369007178,2020408315";
    const bad = "1645095400,938052557,1056157554,1496376029";
    const words = ["fit", "drunkard", "--good", good, "--bad", bad];
    const { derive } = await resultOf(words);
    const rows = parseCsv(await csvOf([...words, "--as=other", "--derive", derive, "--metrics=quality"]));
    assert.equal(rows.length, 8);
    for (const { seed, quality } of rows) assertNear(Number(quality), good.includes(seed) ? 1 : 0, 0.15, seed);
  });

  it("serves as a tuning target", async () => {
    const rows = parseCsv(await csvOf(["era", "cave", "--samples", 40])).sort((a, b) => a.density - b.density);
    const { derive } = await resultOf(["fit", "cave", ...marks(rows.slice(0, 6), rows.slice(-6))]);
    const words = ["cave", "--derive", derive];
    const { parameters } = await resultOf(["tune", ...words, "--target", "quality=0.9", "--budget", 2000]);
    const settings = Object.entries(parameters).flatMap(([name, value]) => ["--set", `${name}=${value}`]);
    assertNear((await resultOf(["era", ...words, ...settings, "--seed", 9])).metrics.quality.mean, 0.9, 0.06);
  });

  it("falls away beyond the examples, so that tuning to 1 gives caves like the good ones", async () => {
    const rows = parseCsv(await csvOf(["era", "cave", "--samples", 24])).sort((a, b) => b.density - a.density);
    const [good, bad] = [rows.slice(0, 4), rows.slice(-4)];
    const words = ["cave", "--derive", (await resultOf(["fit", "cave", ...marks(good, bad)])).derive];
    for (const settings of [["solid_chance=0.6"], ["solid_chance=0.2"], ["solid_chance=0.5", "iterations=0"]]) {
      const { metrics } = await resultOf(["era", ...words, "--samples=50", ...settings.map((each) => `--set=${each}`)]);
      assert.ok(metrics.quality.mean < 0.02, `${settings} scores ${metrics.quality.mean}`);
    }
    const { check } = await resultOf(["tune", ...words, "--target=quality=1", "--metrics=density,openness"]);
    for (const name of ["density", "openness"])
      assertNear(check.metrics[name].mean, mean(good.map((row) => Number(row[name]))), 0.05, name);
  });

  it("does not claim to have learned marks that mean nothing", async () => {
    const seeds = times(120, (seed) => ({ seed }));
    assertNear((await resultOf(["fit", "cave", ...marks(seeds.slice(0, 60), seeds.slice(60))])).accuracy, 0.5, 0.15);
    await assertRefused(["fit", "cave", "--good", "1,2", "--bad", "3"], /two samples good and two bad/);
    await assertRefused(["era", "cave", "--derive", "x = 2 * densty"], /Did you mean "density"/);
  });
});
