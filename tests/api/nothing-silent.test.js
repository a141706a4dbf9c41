// What was subsampled is said, and an option is used or refused.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { assertNear, assertRefused, fileOf, fixture, folderOf, resultOf, run } from "../support/program.js";
import { unzip } from "../support/zip.js";

/** A level that spells out a number in binary. */
const levelOf = (number) =>
  `${number.toString(2).padStart(12, "0").replaceAll("0", ".").replaceAll("1", "#")}\n#...........\n`;
const levelsOf = (numbers) => folderOf(Object.fromEntries(numbers.map((number) => [`${number}.txt`, levelOf(number)])));
const upTo = (count) => Array.from({ length: count }, (_, number) => number);

describe("compare", { concurrency: 2 }, () => {
  const training = levelsOf(upTo(1200));
  const copies = levelsOf([...upTo(40).map((number) => 25 * number + 24), 2000, 3000]);

  it("looks for copies in every level, and says so if it is told not to", async () => {
    const whole = await resultOf(["compare", training, copies]);
    assert.deepEqual([whole.pairs[0].duplicates, whole.pairs[0].levels], [40, [1200, 42]]);
    assert.doesNotMatch(whole.remarks.join(), /copies looked for/);
    const { stdout } = await run(["compare", training, copies, "--levels", 200]);
    assert.match(stdout, /copies looked for, in only 200 of the 1,200 levels/);
  });

  it("says how many rows each coverage is of, and gives the means of all the rows", async () => {
    const { sources, remarks } = await resultOf(["compare", training, copies, "--levels", 0]);
    assert.deepEqual([sources[0].rows, sources[0].coverage_rows, sources[0].own_coverage_rows], [1200, 42, 1000]);
    assert.ok(sources[0].own_coverage > sources[0].coverage);
    assert.match(remarks.join(), /every source's is of 42/);
    const walls = upTo(1200).reduce((sum, number) => sum + levelOf(number).split("#").length - 1, 0);
    assertNear(sources[0].means.density, walls / 1200 / 24, 1e-12);
  });

  it("lets no outlier squeeze the others' coverage", async () => {
    const squareOf = (side, ...more) =>
      fileOf(
        "a.csv",
        ["x,y", ...upTo(400).map((n) => [n % 20, Math.floor(n / 20)].map((k) => (k * side) / 19)), ...more].join("\n"),
      );
    const { sources, remarks } = await resultOf(["compare", squareOf(1, "0,0"), squareOf(0.29, "500,0")]);
    assert.deepEqual(
      sources.map(({ coverage }) => coverage),
      [1, 37 / 400],
    );
    assert.match(remarks.join(), /"x" from 0 to 1\./);
  });

  it("compares a generator's own tiles, whatever its visualiser draws", async () => {
    const code = `function generate() return { "${levelOf(5).trim().replace("\n", '", "')}" } end
      rf.visualiser(function() return "a caption" end)`;
    const { pairs } = await resultOf(["compare", training, fileOf("five.lua", code), "--samples", 3]);
    assert.equal(pairs[0].duplicates, 3);
  });
});

describe("the option solid", { concurrency: 2 }, () => {
  const ring = fileOf("ring.lua", 'function generate() return { "###", "#.#", "~~#" } end');
  const metricsOf = async (...words) =>
    (await resultOf(["generate", ...words, "--metrics", "density,region_count"])).metrics;

  it("applies to generators, by character, digit or name", async () => {
    for (const solid of [".", "0", "floor"])
      assert.deepEqual(await metricsOf(ring, "--solid", solid), { density: 1 / 9, region_count: 1 });
    assert.deepEqual(await metricsOf(ring, "--solid", "#~"), { density: 8 / 9, region_count: 1 });
    const [usual, reversed] = await Promise.all([metricsOf("cave"), metricsOf("cave", "--solid", ".")]);
    assertNear(usual.density + reversed.density, 1, 1e-12);
  });

  it("applies to a mix's members, and replaces the note on what was assumed", async () => {
    const folder = folderOf({ "ring.lua": readFileSync(ring), "one.mix": '{"members": [{"source": "ring.lua"}]}' });
    const mix = join(folder, "one.mix");
    assert.match((await resultOf(["generate", mix])).remarks.join(), /taken as open: ~/);
    const { metrics, remarks } = await resultOf(["generate", mix, "--solid", "~"]);
    assert.deepEqual([metrics.density, remarks], [2 / 9, []]);
  });
});

describe("an option that does not apply", { concurrency: 2 }, () => {
  const table = fileOf("a.csv", "density,b\n0.1,2\n0.2,3\n");
  for (const [words, message, status] of [
    [["era", "cave", "--solid", "X"], /names none of the tiles of cave, which are: \. \(floor\), # \(wall\)/],
    [["era", table, "--solid", "#"], /"solid" does not apply to a\.csv/],
    [["era", "melody", "--solid", "#"], /"solid" does not apply to melody/],
    [["era", "cave", "--layer", "Walls"], /"layer" does not apply to cave/],
    [["era", fixture("levels"), "--tile-size", 8], /"tile_size" does not apply to levels/],
    [["describe", fixture("levels"), "--decimal", "comma"], /"decimal" does not apply to levels/],
    [["era", "cave", "--name", "Mine"], /--name is for a run that is stored/, 2],
    [["era", "cave", "--server", "http://127.0.0.1:1/", "--workers", 2], /do not go with --server/, 2],
  ])
    it(`is refused: ${words.at(-2)}, ${message.source.slice(0, 40)}`, () => assertRefused(words, message, status));

  it("gets a remark where it applies to another of the sources", async () => {
    const { remarks } = await resultOf(["compare", table, "cave", "--decimal", "point", "--samples", 20]);
    assert.match(remarks.join(), /"decimal" was not used for cave/);
  });
});

describe("export", { concurrency: 2 }, () => {
  async function exported(...words) {
    const out = join(folderOf(), "levels.zip");
    const result = await resultOf(["export", ...words, "--out", out]);
    return { ...result, files: unzip(readFileSync(out)) };
  }

  it("samples until it has as many levels as the limit", async () => {
    const { levels, samples, files } = await exported("cave", "--where", "density<0.39", "--limit", 100);
    assert.deepEqual([levels, Object.keys(files).length], [100, 102]);
    const asMany = await exported("cave", "--where", "density<0.39", "--samples", samples);
    assert.deepEqual(Object.keys(asMany.files), Object.keys(files));
  });

  it("says when it saved fewer than match, or than were asked for", async () => {
    assert.match((await exported("cave", "--samples", 9, "--limit", 5)).remarks.join(), /first 5 of the 9 levels/);
    assert.match((await exported("cave", "--samples", 3, "--limit", 5)).remarks.join(), /Only 3 of the 3/);
  });

  it("saves a grid without its visualiser, and blames the visualiser where there is no grid", async () => {
    const throwing = (content) =>
      fileOf(
        "mine.lua",
        `function generate() return ${content} end rf.metric("one", function() return 1 end)
        rf.visualiser(function() error("no paint") end)`,
      );
    const { files } = await exported(throwing('{ "#.", ".." }'), "--samples", 1);
    assert.equal(String(Object.entries(files).find(([name]) => name.endsWith(".txt"))[1]), "#.\n..\n");
    await assertRefused(["export", throwing("7"), "--samples", 1], /visualiser failed: mine\.lua:2: no paint/);
  });
});
