import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { checkFault, FAULTS, foundAt } from "../fixtures/faults/index.js";
import { OPTIMISED } from "../support/program.js";

const faultNamed = (name) => FAULTS.find((fault) => fault.name === name);

// Random settings show each about once in 10,000 samples, so they would meet a bound of 400 one time in 25.
const BOUNDS = {
  "arena.lua": 100,
  "waves.lua": 200,
  "orbits.lua": 300,
  "duel.lua": 400,
  "shop.lua": 300,
  "tower.lua": 100,
  "loadout.lua": 300,
  "harbour.lua": 1500,
};

describe("a hunt", () => {
  for (const [name, bound] of Object.entries(BOUNDS))
    it(`finds the fault of ${name} (${faultNamed(name).sort}) within ${bound} samples, from most seeds`, async () => {
      const counts = [];
      for (const seed of [1, 2, 3]) counts.push(await foundAt(faultNamed(name), seed, bound, { program: OPTIMISED }));
      assert.ok(counts.filter((count) => count <= bound).length >= 2, `It took ${counts.join(", ")} samples.`);
    });

  it("gives the same result with any number of workers", async () => {
    const resultWith = (workers) => checkFault(faultNamed("biomes.lua"), ["--samples", 1500, "--workers", workers]);
    const alone = await resultWith(1);
    assert.equal(alone.passed, false);
    assert.deepEqual(await resultWith(3), alone);
  });

  it("leaves the samples that it chose out of the rate", async () => {
    const [{ broken, rate }] = (await checkFault(faultNamed("tower.lua"), ["--samples", 1000])).requirements;
    assert.ok(broken >= 20, `Only ${broken} broke it.`);
    assert.ok(rate.of > 100 && rate.low <= 1e-4 && rate.high >= 1e-4, JSON.stringify(rate));
  });
});
