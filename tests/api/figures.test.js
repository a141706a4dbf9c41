// The figures of each metric, and the remarks on whatever they leave out.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, csvOf, fileOf, parseCsv, resultOf, run } from "../support/program.js";
import { csvText, lognormal, points } from "../support/tables.js";

/** NumPy's default definition. */
function assertQuantiles(figures, values) {
  const sorted = values.toSorted((one, other) => one - other);
  for (const [key, share] of Object.entries({ p05: 0.05, median: 0.5, p95: 0.95 })) {
    const rank = share * (sorted.length - 1);
    const [below, above] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
    assertNear(figures[key], below + (above - below) * (rank % 1), 1e-9, key);
  }
}

const assertRemark = ({ remarks }, pattern) => assert.match(remarks.join("\n"), pattern);

describe("quantiles and counts", () => {
  it("are exact for a heavy tail, ties, gaps and a single value", async () => {
    const rows = lognormal(1234).map((value, row) => [value, row % 3, row % 4 ? "" : -row, 7]);
    const { metrics } = await resultOf(["era", fileOf("rows.csv", csvText("tail,ties,gaps,one", rows))]);
    for (const [place, figures] of Object.values(metrics).entries())
      assertQuantiles(
        figures,
        rows.map((row) => row[place]).filter((value) => value !== ""),
      );
  });

  it("are given for each panel of small multiples, within its conditions", async () => {
    const words = ["multiples", "cave", "--parameter", "iterations", "--values", "1,4", "--samples", "300"];
    const { panels } = await resultOf([...words, "--where", "density<0.42"]);
    const rows = parseCsv(await csvOf(words)).filter(({ density }) => density < 0.42);
    for (const { value, metrics } of panels)
      assertQuantiles(
        metrics.openness,
        rows.filter((row) => Number(row.iterations) === value).map((row) => Number(row.openness)),
      );
  });

  it("come from a subsample of a long run, the same at any number of workers", async () => {
    const source = fileOf(
      "square.lua",
      "function generate() return math.random() end rf.metric('square', function(u) return u * u end)",
    );
    const [one, two] = await Promise.all(
      ["1", "2"].map((workers) => resultOf(["era", source, "--samples", "1100000", "--workers", workers])),
    );
    assert.deepEqual(one.metrics, two.metrics);
    assertNear(one.metrics.square.median, 0.25, 0.005);
    assertNear(one.metrics.square.p95, 0.9025, 0.005);
    assertRemark(one, /approximate/);
  });

  it("are given for the check of a tuning", async () => {
    const words = ["tune", "cave", "--target", "density=0.5", "--budget", "2000"];
    const densities = parseCsv(await csvOf(words)).map(({ density }) => Number(density));
    assertQuantiles((await resultOf(words)).check.metrics.density, densities);
  });

  it("count the rows of each category, which has no mean in the table", async () => {
    const words = ["era", fileOf("rows.csv", "size,biome\n1,ice\n2,sand\n3,ice\n4,\n"), "--metrics", "size,biome"];
    assert.deepEqual((await resultOf(words)).metrics.biome.counts, { ice: 2, sand: 1 });
    assert.match((await run(words)).stdout, /size .* 2\.5 .*\n\nRows by biome: ice = 2, sand = 1/);
  });
});

describe("remarks", () => {
  const sorted = fileOf(
    "sorted.csv",
    csvText(
      "rank,wave",
      points(5000).map((row) => [row, Math.sin(row)]),
    ),
  );

  it("say that fewer samples than files have are a random few, and they are", async () => {
    const words = ["era", sorted, "--samples", "1000"];
    const result = await resultOf(words);
    assertNear(result.metrics.rank.mean, 2500, 160);
    assertRemark(result, /a random 1,000 of the 5,000 rows/);
    const ranks = async (more) => parseCsv(await csvOf([...words, ...more])).map(({ rank }) => rank);
    assert.equal(new Set(await ranks([])).size, 1000);
    assert.notDeepEqual(await ranks(["--seed", "2"]), await ranks([]));
  });

  it("say that files have fewer rows than were asked for, and that findings come from some", async () => {
    assertRemark(await resultOf(["pca", sorted, "--samples", "6000"]), /6,000 samples were asked for.* only 5,000/);
    assertRemark(await resultOf(["corner", sorted]), /a random 3,000 of the 5,000/);
    assert.deepEqual((await resultOf(["era", sorted])).remarks, []);
  });

  it("say when a mean is of a few rows, in every analysis", async () => {
    const rows = points(200).map((row) => [row, row < 15 ? row ** 2 : ""]);
    const table = fileOf("rare.csv", csvText("size,solution", rows));
    assertRemark(await resultOf(["era", table]), /solution is undefined in 185 of 200 samples.* other 15/);
    for (const kind of ["corner", "pca"]) assertRemark(await resultOf([kind, table]), /185 rows/);
    const solid = [
      "multiples",
      "cave",
      "--parameter",
      "birth_limit",
      "--values",
      "5,2",
      "--set",
      "solid_chance=0.6",
      "--samples",
      "20",
    ];
    assertRemark(
      await resultOf(solid),
      /openness and connectedness are undefined in every sample at birth_limit = 2\./,
    );
  });

  it("count the failures whose reasons are not listed, and name the parameters that were held", async () => {
    const rows = points(30).map((row) => (row < 25 ? ["", `reason ${row}`] : [row, ""]));
    const result = await resultOf(["era", fileOf("failing.csv", csvText("size,error", rows))]);
    assertRemark(result, /25 of 30 samples failed.*\n.*first 10 reasons.* 15 more/);
    assertRemark(await resultOf(["rera", "cave", "--samples", "20"]), /held.*width = 40, height = 40/);
  });
});
