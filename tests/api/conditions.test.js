import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, assertRefused, csvOf, fileOf, parseCsv, resultOf } from "../support/program.js";

const TABLE = fileOf("runs.csv", '"Score, total",Time - total,style\n1,10,calm\n2,20,wild\n3,30,wild\n4,40,calm\n');

describe("--where", () => {
  for (const [conditions, matching, mean] of [
    [["Score, total > 2"], 2, 3.5],
    [["`Score, total` >= 2, Time - total < 40"], 2, 2.5],
    [["Time - total > 10", 'style = "calm"'], 1, 4],
    [["`Time - total` / `Score, total` = 10 and not `Score, total` = 1"], 3, 3],
  ])
    it(`keeps the rows of era that meet ${conditions.join(" and ")}`, async () => {
      const result = await resultOf(["era", TABLE, ...conditions.flatMap((each) => ["--where", each])]);
      assert.equal(result.matching, matching);
      assertNear(result.metrics["Score, total"].mean, mean, 1e-9);
    });

  it("writes only those rows, by a metric that was not asked for too", async () => {
    const words = ["rera", "cave", "--samples", 200];
    const wanted = parseCsv(await csvOf(words)).filter(
      (row) => parseFloat(row.density) < 0.4 || parseFloat(row.openness) < 0.05,
    );
    const rows = parseCsv(await csvOf([...words, "--metrics", "density", "--where", "density<0.4 or openness<0.05"]));
    assert.ok(wanted.length > 0 && wanted.length < 200);
    assert.deepEqual(
      rows.map(({ seed }) => seed),
      wanted.map(({ seed }) => seed),
    );
  });

  it("refuses what is not a condition, and an unknown column", async () => {
    await assertRefused(["era", "cave", "--where", "density + 1"], /is not a condition/, 2);
    await assertRefused(["era", "cave", "--where", "nothing < 1"], /nothing/);
  });
});
