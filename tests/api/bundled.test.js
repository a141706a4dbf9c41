import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { csvOf, fixture, OPTIMISED, parseCsv, resultOf, ROOT } from "../support/program.js";

describe("the bundled generators", () => {
  // Stored runs are shown by making their rows again, so a change here is a change that users will see.
  it("make what the catalogue says, from fixed seeds", async () => {
    const catalogue = {};
    for (const file of readdirSync(join(ROOT, "generators")).filter((name) => /\.(c|lua|lp)$/.test(name))) {
      const name = file.split(".")[0];
      const table = await csvOf(["rera", name, "--samples", 12], { program: OPTIMISED });
      catalogue[name] = createHash("sha256").update(table).digest("hex").slice(0, 16);
    }
    if (process.env.UPDATE_CATALOGUE)
      writeFileSync(fixture("catalogue.json"), `${JSON.stringify(catalogue, null, 2)}\n`);
    assert.deepEqual(
      catalogue,
      JSON.parse(readFileSync(fixture("catalogue.json"))),
      "If this is meant, run it with UPDATE_CATALOGUE=1.",
    );
  });

  for (const algorithm of ["backtracker", "prim", "kruskal", "eller"])
    it(`make perfect mazes by ${algorithm}: every room joined, with no loop`, async () => {
      const words = [
        "rera",
        "maze",
        "--samples",
        300,
        "--set",
        `algorithm=${algorithm}`,
        "--set",
        "braiding=0",
        "--set",
        "size=9",
      ];
      const { metrics } = await resultOf([...words, "--metrics", "region_count,share_floor"]);
      const tree = (2 * 81 - 1) / 19 ** 2;
      assert.deepEqual([metrics.region_count.max, metrics.share_floor.min, metrics.share_floor.max], [1, tree, tree]);
    });

  it("make mines that can always be solved until there is rubble or spikes", async () => {
    const solvable = async (...set) =>
      (await resultOf(["era", "mines", ...set.flatMap((pair) => ["--set", pair])])).metrics.solvable.mean;
    assert.equal(await solvable("rubble=0", "spike_chance=0"), 1);
    assert.ok((await solvable("rubble=0.8", "spike_chance=0.4")) < 0.1);
  });

  it("make dungeons whose rooms are apart until the corridors join them", async () => {
    const regionsAt = async (stage) =>
      parseCsv(await csvOf(["era", "dungeon", "--stage", stage, "--metrics", "region_count"])).map((row) =>
        Number(row.region_count),
      );
    assert.ok((await regionsAt("rooms")).every((count) => count > 1));
    assert.ok((await regionsAt("corridors")).every((count) => count === 1));
  });
});
