import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { csvOf, fixture, OPTIMISED, ROOT } from "../support/program.js";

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
});
