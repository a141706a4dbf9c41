import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, assertRefused, csvOf, fileOf, parseCsv, run } from "../support/program.js";

const level = (change) => `local broken = 0.0
rf.held("broken", 0.0, 1.0)
rf.stages("rough", "smooth")
function generate(seed)
  local map = rf.grid(6, 4):scatter(0.4)
  map:set(1, 1, rf.FLOOR)
  rf.stage("rough", map)
  ${change}
  rf.stage("smooth", map)
  return map
end
rf.metric("has_door", function(map) return map:get(1, 1) == rf.FLOOR end)`;

const old = fileOf("old.lua", level("if math.random() < broken then map:set(1, 1, rf.WALL) end"));
const tenth = fileOf("new.lua", level("if seed % 10 == 0 then map:set(1, 1, rf.WALL) end"));

async function outcome(...words) {
  const { status, stdout, stderr } = await run([...words, "--json"]);
  assert.notEqual(stdout, "", stderr);
  return { status, ...JSON.parse(stdout) };
}

describe("diff", () => {
  it("lists the seeds that changed, with the stage, the cells and the metrics' changes", async () => {
    const { status, samples, changed, seeds, stages, metrics, examples } = await outcome(
      "diff",
      old,
      tenth,
      "--seeds",
      "1..50",
    );
    assert.deepEqual([status, samples, changed, seeds], [1, 50, 5, [10, 20, 30, 40, 50]]);
    assert.deepEqual(new Set(stages), new Set(["smooth"]));
    assert.deepEqual([examples[0].before.picture.rows[0][0], examples[0].after.picture.rows[0][0]], [".", "#"]);
    assertNear(metrics.has_door.change, -0.1, 1e-12);
    // The standard error is 3 / 70, and Student's t at 49 degrees of freedom 2.0096.
    assertNear(metrics.has_door.low, -0.18612, 1e-4);
  });

  it("passes the same levels from other code", async () => {
    const { status, changed } = await outcome("diff", old, fileOf("same.lua", level("")));
    assert.deepEqual([status, changed], [0, 0]);
  });

  it("sees levels turned upside down, which no metric does", async () => {
    const rows = (order) => fileOf("rows.lua", `function generate() return { ${order} } end`);
    assert.equal((await outcome("diff", rows('"#.", ".."'), rows('"..", "#."'), "--samples", 5)).changed, 5);
  });

  it("takes a table of hashes as the old version", async () => {
    const baseline = fileOf("base.csv", await csvOf(["era", old, "--seeds", "1..30", "--metrics", "hash,density"]));
    assert.equal((await outcome("diff", baseline, old)).status, 0);
    assert.deepEqual((await outcome("diff", baseline, tenth)).seeds, [10, 20, 30]);
    await assertRefused(["diff", fileOf("none.csv", "seed,density\n1,0.5\n2,0.4\n"), old], /hash/);
  });

  it("compares settings, and counts samples that began to fail", async () => {
    const rows = parseCsv(await csvOf(["era", old, "--samples", 200, "--set", "broken=0.1"]));
    const { changed } = await outcome("diff", old, "--against", "broken=0.1", "--samples", 200);
    assert.equal(changed, rows.filter((row) => Number(row.has_door) === 0).length);
    const failing = await outcome("diff", old, fileOf("f.lua", level("assert(seed ~= 3)")), "--seeds", "1..5");
    assert.deepEqual([failing.seeds, failing.newly_failing], [[3], 1]);
    await assertRefused(["diff", old], /old source and a new one/, 2);
  });
});

describe("drift", () => {
  it("includes an outcome that the baseline never had, however rare", async () => {
    const baseline = fileOf("base.csv", await csvOf(["era", old, "--samples", 1000]));
    const compare = (broken) => outcome("compare", baseline, old, "--set", `broken=${broken}`, "--fail-on-drift");
    const rare = await compare(0.004);
    assert.deepEqual([rare.status, rare.pairs[0].differ, rare.pairs[0].new_outcomes], [1, false, ["has_door = 0"]]);
    assert.equal((await compare(0)).status, 0);
  });
});
