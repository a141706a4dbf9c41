import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  assertNear,
  assertRefused,
  csvOf,
  fileOf,
  fixture,
  folderOf,
  parseCsv,
  resultOf,
  ROOT,
  run,
} from "../support/program.js";
import { useServer } from "../support/server.js";
import { assignments, bendOfSmoothedSlider, centroidOf, ishigamiError, valueAlong } from "../support/steering.js";

/** Each metric is a formula, so what an analysis should find can be worked out by hand. */
const FORMULAS = `
local a, b, width, mode = 0.5, 0.5, 0.1, "plain"
rf.tunable("a", 0.0, 1.0)
rf.tunable("b", 0.0, 1.0)
rf.tunable("width", 0.0, 1.0)
rf.choice("mode", "plain", "doubled")
function generate()
  return { noise = (math.random() - 0.5) * math.sqrt(12) }
end
rf.metric("sum", function() return a + b end)
rf.metric("product", function() return (a - 0.5) * (b - 0.5) end)
rf.metric("hill", function() return math.sin(math.pi * a) end)
rf.metric("noisy", function(made) return a + width * made.noise end)
rf.metric("scaled", function() return mode == "doubled" and 2 * a or a end)
rf.metric("steep", function() return 1 / (1 + math.exp(-200 * (a - 0.52))) end)
rf.metric("cliff", function() return a > 1 / 3 end)
rf.metric("cancelled", function() return (0.05 + 0.7 * b + 0.3 * width) - 0.7 * b - 0.3 * width end)
rf.metric("seldom", function(made) return made.noise / math.sqrt(12) + 0.5 > 0.9 * a and a + b or nil end)
rf.metric("one", function() return 1 end)`;

const FRAGILE = `
local risk = 0.5
rf.tunable("risk", 0.0, 1.0)
function generate()
  if math.random() < risk then error("the roof fell in") end
  return risk
end
rf.metric("depth", function(made) return made end)`;

const formulas = fileOf("formulas.lua", FORMULAS);
const fragile = fileOf("fragile.lua", FRAGILE);

describe("tune", { concurrency: 2 }, () => {
  it("finds settings whose true centroid is the target, within its budget", async () => {
    const hidden = { solid_chance: 0.52, iterations: 2, death_limit: 4, birth_limit: 5 };
    const target = await centroidOf("cave", hidden, ["density", "openness"], 3000);
    const result = await resultOf(["tune", "cave", ...assignments("target", target)]);
    assert.equal(result.reached, true);
    assert.equal(result.samples, 10000);
    assert.deepEqual([result.parameters.width, result.parameters.height], [40, 40]);
    const truth = await centroidOf("cave", result.parameters, ["density", "openness"], 3000);
    for (const name of Object.keys(target)) assertNear(truth[name], target[name], 0.01, name);
  });

  it("moves eight real parameters at once", async () => {
    const source = fixture("steering/eight.c");
    const target = { first: 0.8, second: 0.3, third: 0.6 };
    const { parameters } = await resultOf(["tune", source, ...assignments("target", target)]);
    const truth = await centroidOf(source, parameters, Object.keys(target), 5000);
    for (const name of Object.keys(target)) assertNear(truth[name], target[name], 0.015, name);
  });

  it("finds the one setting that hits the target, among small whole numbers", async () => {
    const source = fixture("steering/notches.c");
    const held = { fourth: 4, fifth: 2 };
    for (const [first, second, third] of [
      [6, 5, 0],
      [1, 2, 4],
      [5, 0, 1],
    ]) {
      const hidden = { first, second, third, ...held };
      const target = await centroidOf(source, hidden, ["lean", "bulk"], 20000);
      const words = [...assignments("target", target), ...assignments("set", held), "--budget=4000"];
      assert.deepEqual((await resultOf(["tune", source, ...words])).parameters, hidden);
    }
  });

  it("aims at a spread and avoids failures, with only choices and whole numbers", async () => {
    const source = fileOf(
      "dice.lua",
      `local sides, die = 2, "plain"
      rf.tunable("sides", 1, 9)
      rf.choice("die", "plain", "lost", "doubled")
      function generate()
        assert(die ~= "lost")
        return math.random(sides) * (die == "doubled" and 2 or 1)
      end
      rf.metric("roll", function(roll) return roll end)`,
    );
    // Seven plain sides also average 4, but with a spread of 2.
    const tuned = (budget) => resultOf(["tune", source, "--target=roll=4+-1.633", "--budget", budget]);
    assert.deepEqual((await tuned(3000)).parameters, { sides: 3, die: "doubled" });
    assert.equal((await tuned(40)).samples, 40);
  });

  it("aims at a spread, however it is typed", async () => {
    const tuned = (target) => resultOf(["tune", formulas, "--target", target, "--budget", 6000]);
    const { parameters } = await tuned("noisy=0.3+-0.2");
    assertNear(parameters.a, 0.3, 0.03);
    assertNear(parameters.width, 0.2, 0.02);
    assert.deepEqual((await tuned("Noisy = 0,3 ± 0,2")).parameters, parameters);
  });

  it("chooses among choices, and leaves held and set parameters alone", async () => {
    const words = ["--target=scaled=1.6", "--hold=width", "--set=b=0.25", "--budget=1000"];
    const { parameters, tuned } = await resultOf(["tune", formulas, ...words]);
    assertNear(parameters.a, 0.8, 0.001);
    assert.deepEqual([parameters.mode, parameters.b, parameters.width], ["doubled", 0.25, 0.1]);
    assert.deepEqual(tuned, ["a", "mode"]);
  });

  it("climbs hills too, and either way gives one answer for any number of workers", async () => {
    for (const method of ["racing", "climbing"]) {
      const words = ["tune", "cave", "--target=density=0.3", "--budget=2000", "--method", method];
      const result = await resultOf([...words, "--workers=1"]);
      assertNear(result.check.metrics.density.mean, 0.3, 0.03, method);
      assert.deepEqual(await resultOf([...words, "--workers=3"]), result);
    }
  });

  it("steers a program that runs by itself", async () => {
    const words = ["--target=density=0.2", "--hold=fault", "--budget=400"];
    const folder = folderOf({
      "scatter.mjs": readFileSync(fixture("programs/scatter.mjs")),
      "rangefinder.mjs": readFileSync(join(ROOT, "generators/clients/rangefinder.mjs")),
    });
    const { parameters } = await resultOf(["tune", join(folder, "scatter.mjs"), ...words]);
    assertNear(parameters.wall_chance, 0.2, 0.02);
  });

  it("keeps to the smallest budget", async () => {
    for (const method of ["racing", "climbing"]) {
      const words = ["--target=linearity=0.1+-0.02", "--budget=40", "--method", method];
      assert.equal((await resultOf(["tune", "launchpad", ...words])).samples, 40);
    }
  });

  it("says when the target is out of reach, and gives the closest setting", async () => {
    const result = await resultOf(["tune", formulas, "--target=sum=3", "--budget=1000"]);
    assert.equal(result.reached, false);
    assert.match(result.verdict, /not reached.*sum is 2, not 3/);
    assert.deepEqual([result.parameters.a, result.parameters.b], [1, 1]);
  });

  it("writes the rows of its check as its table", async () => {
    const words = ["tune", "cave", "--target=density=0.3", "--budget=1000"];
    const rows = parseCsv(await csvOf(words));
    const { check } = await resultOf(words);
    assert.equal(rows.length, check.samples);
    assertNear(rows.reduce((sum, row) => sum + Number(row.density), 0) / rows.length, check.metrics.density.mean, 1e-9);
  });

  it("refuses what cannot be meant, and names the cause", async () => {
    const refusals = [
      [["cave", "--target=densty=0.4"], /densty.*density/s],
      [["cave", "--target=density=1.5"], /impossible.*never above 1/],
      [["cave", "--target=density=0.1+-0.4"], /impossible.*at most 0\.3/],
      [["cave", "--target=density=high"], /must be a number/],
      [["cave", "--target=density=0.4", "--target=Density=0.5"], /two targets/],
      [["cave", "--target=density=0.4", "--hold=solid_chance,iterations,death_limit,birth_limit"], /free to move/],
      [[formulas, "--target=one=2", "--budget=200"], /"one" is constant/],
      [[fileOf("table.csv", "x,y\n1,2\n3,4\n"), "--target=x=2"], /no parameters/],
    ];
    for (const [words, message] of refusals) await assertRefused(["tune", ...words], message);
    await assertRefused(["tune", "cave"], /"target" is needed/, 2);
    await assertRefused(["tune", "cave", "--target=density=0.4", "--hold=width", "--vary=width"], /in both/, 2);
    await assertRefused(["smoothness", "cave", "--parameter=iterations", "--vary=width"], /names all that moves/, 2);
  });
});

describe("tuning a metric with a long tail", () => {
  const tailed = fileOf(
    "tailed.lua",
    `local rate = 1
    rf.tunable("rate", 0.001, 1000)
    function generate() return rate end
    rf.metric("digits", function(made) return math.log(made, 10) end)
    rf.metric("cube", function(made) return made ^ 3 end)`,
  );

  it("finds a setting in the first hundredth of a range", async () => {
    const { reached, parameters } = await resultOf(["tune", tailed, "--target=digits=0.5"]);
    assert.ok(reached);
    assertNear(parameters.rate, Math.sqrt(10), 0.15);
  });

  it("does not call a target reached that no sample came near", async () =>
    assert.match((await resultOf(["tune", tailed, "--target=cube=-100"])).verdict, /was not reached/));
});

describe("smoothness", { concurrency: 2 }, () => {
  it("finds a narrow peak between the even steps", async () => {
    const source = fileOf(
      "peak.lua",
      `local p = 0.5
      rf.tunable("p", 0.0, 1.0)
      function generate() return math.exp(-((p - 0.321) / 0.008)^2) + 0.05 * p end
      rf.metric("height", function(height) return height end)`,
    );
    const { span, remarks } = await resultOf(["smoothness", source]);
    assertNear(span, 1.016, 0.05);
    assert.match(remarks.join(), /Between the even steps, "height" reaches/);
  });

  it("draws the paper's S-curve, and a slider that straightens it", async () => {
    const words = ["--parameter=solid_chance", "--metric=density", "--set=birth_limit=4"];
    const { points } = await resultOf(["smoothness", "cave", ...words]);
    const rises = points.slice(1).map((point, index) => point.mean - points[index].mean);
    assert.ok(rises.every((rise) => rise >= 0));
    assert.ok(Math.max(...rises) > 3 * Math.max(rises[0], rises.at(-1)), "it is steepest in the middle");
    assert.ok((await bendOfSmoothedSlider()) < 0.03);
  });

  it("cuts a curve that rises and falls into segments, and shares the travel between them", async () => {
    const curve = await resultOf(["smoothness", formulas, "--parameter=a", "--metric=hill", "--samples=2"]);
    assert.deepEqual(curve.segments, [
      { from: 0, to: 0.5, direction: "rising" },
      { from: 0.5, to: 1, direction: "falling" },
    ]);
    assertNear(valueAlong(curve.slider, 0.25), 1 / 6, 0.002);
    assertNear(valueAlong(curve.slider, 0.75), 5 / 6, 0.002);
  });

  it("measures a steep curve more closely, so that its slider is even, and says where it jumps", async () => {
    const curveOf = (metric) => resultOf(["smoothness", formulas, "--parameter=a", "--metric", metric, "--samples=2"]);
    const { slider, points } = await curveOf("steep");
    assert.equal(points.length, 21);
    for (let tenth = 1; tenth < 10; tenth++)
      assertNear(1 / (1 + Math.exp(-200 * (valueAlong(slider, tenth / 10) - 0.52))), tenth / 10, 0.01);
    assert.match(
      (await curveOf("cliff")).remarks.join(),
      /"cliff" jumps from 0 to 1 as "a" goes from 0\.33\d* to 0\.33/,
    );
  });

  it("takes rounding for no effect", async () => {
    const words = [formulas, "--parameter=b,width", "--metric=cancelled,sum", "--samples=2"];
    const [{ span, slider }] = (await resultOf(["smoothness", ...words])).curves;
    assert.deepEqual([span, slider], [0, []]);
    assert.equal((await resultOf(["codependence", ...words])).pairs[0].score, 0);
  });

  it("marks means of few samples, in every analysis", async () => {
    const words = [formulas, "--parameter=a,b", "--metric=seldom"];
    const curve = await resultOf(["smoothness", ...words, "--steps=4", "--set=a=0"]);
    assert.deepEqual(
      curve.points.map((point) => "mostly_undefined" in point),
      [false, false, true, true],
    );
    assert.match(curve.remarks.join(), /At 2 points, most samples had no value for "seldom"/);
    const { pairs, remarks } = await resultOf(["codependence", ...words, "--steps=2"]);
    assert.deepEqual(pairs[0].mostly_undefined.map(String), ["1,0", "1,1"]);
    assert.match(remarks.join(), /At 2 cells/);
    assertNear((await resultOf(["sensitivity", ...words, "--samples=512"])).metrics.seldom.undefined, 0.45, 0.05);
  });

  it("gives no slider to noise or to choices, and remarks on a constant metric", async () => {
    const words = ["--parameter=width,mode", "--metric=noisy,scaled,one", "--samples=50"];
    const { curves, remarks } = await resultOf(["smoothness", formulas, ...words]);
    assert.deepEqual(
      curves.flatMap(({ slider }) => slider),
      [],
    );
    assertNear(curves[0].points.at(-1).sd, 1, 0.2);
    const chosen = curves.find(({ parameter, metric }) => parameter === "mode" && metric === "scaled");
    assert.deepEqual(
      chosen.points.map(({ value, mean }) => [value, mean]),
      [
        ["plain", 0.5],
        ["doubled", 1],
      ],
    );
    assert.match(remarks.join(), /"one" is constant/);
  });

  it("follows the share of failed samples, and leaves them out of the other metrics", async () => {
    const { curves, remarks } = await resultOf(["smoothness", fragile, "--metric=failed,depth", "--steps=5"]);
    for (const { value, mean } of curves[0].points) assertNear(mean, value, 0.1);
    assert.deepEqual(
      curves[1].points.map(({ mean }) => mean),
      [0, 0.25, 0.5, 0.75, null],
    );
    assert.match(remarks.join(), /the roof fell in/);
  });
});

describe("codependence and sensitivity", { concurrency: 2 }, () => {
  it("scores a sum 0, a pure product 1, and noise nothing", async () => {
    const words = ["--parameter=a,b", "--metric=sum,product,noisy", "--samples=10"];
    const { pairs } = await resultOf(["codependence", formulas, ...words]);
    const of = (name) => pairs.find(({ metric }) => metric === name);
    assertNear(of("product").score, 1, 1e-9);
    assertNear(of("sum").score, 0, 1e-9);
    assertNear(of("noisy").score, 0, 0.005);
    assert.equal(pairs[0].metric, "product");
    assertNear(of("noisy").means[0][8], 1, 0.1, "The first line's last cell, where a is 1,");
    await assertRefused(["codependence", fragile], /two parameters/);
  });

  it("ranks no pair by luck, among many that only noise moves", async () => {
    const idle = fileOf(
      "idle.lua",
      `for name in ("abcdefghijklmn"):gmatch(".") do _G[name] = 1 rf.tunable(name, 0, 2) end
      function generate() return math.random() end
      rf.metric("noise", function(drawn) return drawn end)`,
    );
    const { pairs } = await resultOf(["codependence", idle]);
    assert.deepEqual([pairs.length, pairs[0].score], [91, 0]);
  });

  it("matches the Ishigami function's indices", async () => {
    const result = await resultOf(["sensitivity", fixture("steering/ishigami.c")]);
    assert.ok(ishigamiError(result) < 0.02);
    const [low, high] = result.metrics.height.parameters.x1.total_interval;
    assert.ok(low < 0.5576 && 0.5576 < high && high - low < 0.05);
  });

  it("gives noise to the seed, and not to a parameter that does nothing", async () => {
    // a has a variance of 1/12, and the noise one of 1/4.
    const words = ["--metric=noisy", "--set=width=0.5", "--samples=2048"];
    const { parameters, seed } = (await resultOf(["sensitivity", formulas, ...words])).metrics.noisy;
    assertNear(parameters.a.total, 0.25, 0.03);
    assertNear(seed.total, 0.75, 0.05);
    assert.equal(parameters.b.total, 0);
    assert.equal(parameters.width, undefined);
  });

  it("refuses curves and surfaces that would be too large, and gives their size", async () => {
    const numbers = Array.from({ length: 25 }, (_, number) => number);
    const lines = numbers.map(
      (n) => `p${n} = 0.5 rf.tunable("p${n}", 0, 1) rf.metric("m${n}", function() return p${n} end)`,
    );
    const wide = fileOf("wide.lua", `${lines.join("\n")}\nfunction generate() return 0 end`);
    const metrics = numbers.map((n) => `--metric=m${n}`);
    await assertRefused(["smoothness", wide, ...metrics, "--steps=201"], /125,625 points, and the most is 100,000/);
    await assertRefused(["codependence", wide, ...metrics, "--steps=21"], /3,307,500 cells, and the most is 2,000,000/);
  });

  it("prints each analysis for a person", async () => {
    const printed = async (...words) => (await run(words)).stdout;
    assert.match(await printed("tune", fragile, "--target=failed=0.2", "--budget=2000"), /risk = 0\.[12]/);
    assert.match(await printed("smoothness", fragile, "--metric=failed", "--samples=20"), /▁.*█/);
    assert.match(await printed("codependence", "cave", "--samples=4"), /solid_chance +death_limit +density/);
    assert.match(await printed("sensitivity", fragile, "--samples=64"), /\(the seed\).*approximate/s);
  });
});

describe("steering over HTTP", () => {
  const server = useServer();

  it("gives what the command line gives, and from the store the second time", async () => {
    const request = { kind: "tune", source: "cave", target: { density: { mean: 0.3, sd: 0.03 } }, budget: 1000 };
    const { result } = await server.run(request);
    assert.deepEqual(result, await resultOf(["tune", "cave", "--target=density=0.3+-0.03", "--budget=1000"]));
    const again = await server.run(request);
    assert.equal(again.cached, true);
    assert.deepEqual(again.result, result);
  });

  it("takes names and targets as the command line spells them", async () => {
    const request = { kind: "smoothness", source: "cave", parameter: "iterations", metric: "density", samples: 5 };
    const { result } = await server.run({ ...request, set: ["solid_chance=0.2", "width=4"] });
    const words = [
      "--parameter=iterations",
      "--metric=density",
      "--samples=5",
      "--set=solid_chance=0.2",
      "--set=width=4",
    ];
    assert.deepEqual(result, await resultOf(["smoothness", "cave", ...words]));
  });

  it("refuses an impossible target before it makes a job", async () => {
    const { status, body } = await server.request("POST", "jobs", {
      kind: "tune",
      source: "cave",
      target: { density: -1 },
    });
    assert.equal(Math.floor(status / 100), 4);
    assert.match(body.error, /never below 0/);
  });
});
