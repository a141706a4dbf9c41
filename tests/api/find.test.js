import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { assertRefused, csvOf, fileOf, folderOf, parseCsv, resultOf } from "../support/program.js";

const CAVE = ["cave", "--set", "width=16", "--set", "height=16"];

describe("find", () => {
  let rows;
  before(async () => (rows = parseCsv(await csvOf(["era", ...CAVE, "--samples", 3000]))));
  const seedsOf = (some) => some.map(({ seed }) => Number(seed));

  it("stops at the first seeds that match", async () => {
    const wanted = rows.filter(({ density }) => density < 0.35).slice(0, 4);
    const { seeds, samples, found } = await resultOf(["find", ...CAVE, "--where", "density<0.35", "--count", 4]);
    assert.deepEqual([seeds, samples], [seedsOf(wanted), rows.indexOf(wanted[3]) + 1]);
    assert.deepEqual(found[3].picture.rows, (await resultOf(["generate", ...CAVE, "--seed", seeds[3]])).rows);
  });

  it("searches by a metric that is not a default one", async () => {
    const { found } = await resultOf([
      "find",
      ...CAVE,
      "--where",
      "dead_ends>0",
      "--best",
      "longest_path",
      "--samples",
      99,
    ]);
    assert.ok(
      found.length > 1 && found.every(({ score, metrics }) => score === metrics.longest_path && metrics.dead_ends),
    );
  });

  it("gives a seed once, however often it is listed", async () =>
    assert.deepEqual((await resultOf(["find", ...CAVE, "--where", "density>0", "--seeds", "3,3,53"])).seeds, [3, 53]));

  it("ranks by a formula", async () => {
    const score = ({ density, openness }) => openness - 2 * density;
    const best = rows.toSorted((one, other) => score(other) - score(one)).slice(0, 5);
    const words = ["--best", "openness - 2 * density", "--count", 5, "--samples", 3000];
    assert.deepEqual((await resultOf(["find", ...CAVE, ...words])).seeds, seedsOf(best));
  });

  it("picks one of each sort for a varied set", async () => {
    const sorts = fileOf(
      "sorts.lua",
      'function generate() local n = math.random() return { n < 0.01 and "###." or n < 0.02 and "#..." or "##.." } end',
    );
    const { found } = await resultOf(["find", sorts, "--varied", "--count", 3, "--metrics", "density"]);
    assert.deepEqual(found.map(({ metrics }) => metrics.density).sort(), [0.25, 0.5, 0.75]);
  });

  it("saves the levels and their rows", async () => {
    const zip = join(folderOf(), "found.zip");
    const found = parseCsv(await csvOf(["find", ...CAVE, "--where", "density<0.35", "--count", 2, "--out", zip]));
    assert.deepEqual(found, rows.filter(({ density }) => density < 0.35).slice(0, 2));
    const listed = execFileSync("python3", ["-m", "zipfile", "-l", zip], { encoding: "utf8" });
    assert.equal(listed.match(/\.txt/g).length, 2);
  });

  it("says how rare a match must be when it finds none", async () => {
    const { seeds, remarks } = await resultOf(["find", ...CAVE, "--where", "density>1", "--samples", 1000]);
    assert.deepEqual(seeds, []);
    assert.match(remarks.join(), /fewer than 3 in 1,000/);
    await assertRefused(["find", ...CAVE, "--best", "densty"], /densty/);
  });
});
