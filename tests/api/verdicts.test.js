// What a tuning says of its result, on metrics whose true means can be worked out by hand.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, assertRefused, fileOf, resultOf, run } from "../support/program.js";

const fragile = fileOf(
  "fragile.lua",
  `local risk, k = 0.3, 0.5
  rf.tunable("risk", 0.0, 1.0)
  rf.tunable("k", 0.0, 1.0)
  function generate()
    if math.random() < risk then error("could not place the exit") end
    return math.random()
  end
  rf.metric("depth", function(u) return risk + 0.02 * (u - 0.5) end, "", 0, 1)
  rf.metric("cost", function(u) return 5 + math.exp(12 * k) + u end)`,
);

const awkward = fileOf(
  "awkward.lua",
  `local x, idle = 0.3, 0.5
  rf.tunable("x", 0.0, 1.0)
  rf.tunable("idle", 0.0, 1.0)
  function generate() return math.random() end
  rf.metric("pole", function(u) return 1 / (x - 0.37) + u - 0.5 end)
  rf.metric("queue", function(u) return -math.log(1 - u) * x / (1.0001 - x) end)
  rf.metric("loot", function(u) return 600 * x * (1 - u) ^ -0.4 end)
  rf.metric("gold", function(u) return (1 + 99 * x) * (u < 0.0005 and 1000 or 1) end)
  rf.metric("wealth", function(u) return math.exp(11 * x - 3 + 2 * rf.random_normal()) end)
  rf.metric("toll", function(u) return 3 + 1000 * x end)
  rf.metric("gap", function(u) return 1000 * math.abs(x - 0.6137) end)
  rf.metric("drop", function(u) return u < x / 5 end)
  rf.metric("corridor", function(u) return 0.009 + x / 2 + u / 500 end, "", 0, 1)
  rf.metric("solution", function(u) return u > x and 10 + 55 * x or nil end)
  rf.metric("hill", function(u) return 0.8 * math.exp(-100 * ((x - 0.4)^2 + (idle - 0.7)^2)) + u / 10 end, "", 0, 1)`,
);

const tuned = (source, target, ...words) => resultOf(["tune", source, `--target=${target}`, ...words]);

describe("a tuning's verdict", { concurrency: 2 }, () => {
  it("attains a small target on a long tail, and steers clear of failures that it has no need of", async () => {
    const { outcome, parameters, targets } = await tuned(fragile, "cost=50");
    assert.equal(outcome, "reached");
    assertNear(5.5 + Math.exp(12 * parameters.k), 50, 0.5);
    assert.equal(targets[0].tolerance, 2.5);
    assert.ok(parameters.risk < 0.02);
  });

  it("attains a target beside a pole, on the right side", async () => {
    for (const target of [-5000, 200]) {
      const { outcome, parameters } = await tuned(awkward, `pole=${target}`);
      assert.equal(outcome, "reached");
      assertNear(1 / (parameters.x - 0.37) / target, 1, 0.01);
    }
    const { x } = (await tuned(awkward, "queue=100")).parameters;
    assertNear(x / (1.0001 - x), 100, 10);
  });

  it("attains a small mean where the noise grows with it", async () => {
    for (const seed of [1, 2, 3])
      assertNear((await tuned(awkward, "loot=3", "--seed", seed)).parameters.x * 1000, 3, 0.3);
  });

  it("aims the mean of a long tail, and not its median", async () => {
    // A lognormal's mean is exp(mu + sigma² / 2).
    let sum = 0;
    for (const seed of [1, 2, 3, 4, 5, 6])
      sum += Math.exp(11 * (await tuned(awkward, "wealth=100", "--hold=idle", "--seed", seed)).parameters.x - 1);
    assertNear(sum / 6, 100, 30);
  });

  it("judges a miss by the target's own size", async () => {
    for (const [source, target] of [
      [fragile, "cost=0"],
      [awkward, "corridor=0.002"],
      [awkward, "corridor=0"],
    ]) {
      const { reached, outcome, budget_needed } = await tuned(source, target, "--budget=3000");
      assert.deepEqual([reached, outcome, budget_needed], [false, "missed", null], target);
    }
  });

  it("does not call 0 reached by a metric that stops just short of it", async () => {
    assert.equal((await tuned(awkward, "toll=0")).outcome, "missed");
    assert.equal((await tuned(awkward, "toll=0", "--within=toll=4")).outcome, "reached");
    assert.equal((await tuned(awkward, "gap=0")).outcome, "reached");
  });

  it("allows for a jackpot that the search met and the check did not", async () => {
    for (const seed of [1, 2, 3, 4, 5, 6]) {
      const { outcome, targets } = await tuned(awkward, "gold=50", "--seed", seed);
      assert.equal(outcome, "undecided");
      assert.ok(targets[0].error > 2.5);
    }
  });

  it("stops at the top of a hill that is not high enough", async () => {
    const { outcome, parameters } = await tuned(awkward, "hill=1");
    assert.equal(outcome, "missed");
    assertNear(Math.hypot(parameters.x - 0.4, parameters.idle - 0.7), 0, 0.015);
  });

  it("says when the budget cannot tell, and names one that can", async () => {
    const words = ["drop=0.02", "--within=drop=0.005", "--hold=idle"];
    const first = await tuned(awkward, ...words);
    assert.deepEqual([first.reached, first.outcome], [false, "undecided"]);
    assert.ok(first.verdict.includes(first.budget_needed.toLocaleString("en")));
    const second = await tuned(awkward, ...words, "--budget", first.budget_needed);
    assert.equal(second.outcome, "reached");
    assertNear(second.parameters.x / 5, 0.02, 0.002);
  });

  it("doubts the spread of a metric with a long tail more than a normal one's", async () => {
    // An exponential's kurtosis is 9, so its spread has twice the standard error of a normal one's.
    const { found, error } = (await tuned(awkward, "queue=1+-1", "--budget=50000")).targets[1];
    assertNear(error / (found / Math.sqrt(2 * 5000)), 2, 0.4);
  });

  it("does not take an event that it never saw for one that never happens", async () =>
    assert.equal((await tuned(awkward, "drop=0.0005", "--budget=1000")).outcome, "undecided"));

  it("does not call settings reached that fail, unless failures are asked for", async () => {
    const { reached, outcome, verdict, check } = await tuned(fragile, "depth=0.9");
    assert.deepEqual([reached, outcome], [false, "unreliable"]);
    assert.ok(verdict.includes(`${check.failed} of 1,000 samples failed`));
    assertNear(check.failed, 900, 40);
    assert.equal((await tuned(fragile, "depth=0.3", "--target=failed=0.3", "--within=failed=0.1")).reached, true);
  });

  it("does not call a mean of a few rows reached", async () => {
    const { outcome, verdict, targets } = await tuned(awkward, "solution=60", "--budget=2000");
    assert.equal(outcome, "unreliable");
    assert.ok(verdict.includes(`Only ${targets[0].count} of 200 samples had a value for solution`));
  });

  it("takes a tolerance as a share or in the metric's units, and prints it", async () => {
    const toleranceOf = async (...words) => (await tuned(awkward, ...words, "--budget=400")).targets[0].tolerance;
    assert.equal(await toleranceOf("corridor=0.4"), 0.01);
    assert.equal(await toleranceOf("corridor=0.4", "--tolerance=0.05"), 0.05);
    const { stdout } = await run(["tune", awkward, "--target=corridor=0.002", "--within=Corridor=0,02"]);
    assert.match(stdout, /was reached.*tolerance.*0\.002 +0\.02 .*reached/s);
    await assertRefused(["tune", awkward, "--target=drop=0.1", "--within=pole=1"], /Unknown target "pole"/);
    await assertRefused(["tune", awkward, "--target=drop=0.1", "--within=drop=0"], /above 0/);
  });
});
