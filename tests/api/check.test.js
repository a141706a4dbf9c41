import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  assertNear,
  assertRefused,
  csvOf,
  fileOf,
  folderOf,
  OPTIMISED,
  parseCsv,
  resultOf,
  run,
  until,
} from "../support/program.js";
import { Server, useServer } from "../support/server.js";

const corridor = (isCut, more = "") => `local width, noise, mood = 12, 0.5, 3
rf.tunable("width", 5, 40) rf.tunable("noise", 0.0, 1.0) rf.tunable("mood", 0, 9)
rf.tile("S", "start", false) rf.tile("E", "exit", false)
rf.stages("dug", "walled", "painted")
${more}
function generate()
  local map = rf.grid(width, 1)
  map:set(1, 1, "S") map:set(width, 1, "E")
  rf.stage("dug", map)
  if ${isCut} then map:set(3, 1, rf.WALL) end
  rf.stage("walled", map)
  rf.stage("painted", map)
  return map
end`;

const SELDOM = corridor("math.random() < 0.02");
const seldom = fileOf("seldom.lua", SELDOM);
const noisy = fileOf("noisy.lua", corridor("noise > 0.9"));
const SOLVABLE = ["--require", "solvable=1"];

async function check(words, options) {
  const { status, stdout, stderr } = await run(["check", ...words, "--json"], options);
  assert.notEqual(stdout, "", stderr);
  const result = JSON.parse(stdout);
  assert.equal(status, result.passed ? 0 : 1, stderr);
  return result;
}

describe("check", () => {
  it("finds just the rows that a run shows to be broken", async () => {
    const rows = parseCsv(await csvOf(["era", seldom, "--samples", 1000, "--metrics", "solvable"]));
    const broken = rows.filter(({ solvable }) => Number(solvable) === 0).map(({ seed }) => Number(seed));
    const result = await check([seldom, ...SOLVABLE, "--samples", 1000]);
    assert.deepEqual([result.passed, result.samples, result.broken], [false, 1000, broken.length]);
    assert.deepEqual(
      result.cases.map(({ seed }) => seed),
      broken.slice(0, 3),
    );
    assert.equal(result.cases[0].found_at, rows.findIndex(({ solvable }) => Number(solvable) === 0) + 1);
    assert.equal(result.cases[0].stage, "walled");
  });

  it("says what passing proves", async () => {
    const { status, stdout } = await run(["check", noisy, ...SOLVABLE]);
    assert.equal(status, 0);
    assert.match(stdout, /None of 10,000 samples broke it, so fewer than 3 in 10,000 do, at 95% confidence/);
  });

  it("lets a requirement break as often as it says", async () => {
    const holds = async (rate) =>
      (await check([seldom, "--require", `solvable=1 except ${rate}`, "--samples", 2000])).passed;
    assert.deepEqual(
      [await holds("1 in 1,000"), await holds("1 in 10"), await holds("5%"), await holds("0.5%")],
      [false, true, true, false],
    );
  });

  it("does not pass a sample for which the requirement is undefined", async () => {
    const [{ holds, broken, undefined: lacking }] = (
      await check([seldom, "--require", "solution_length > 0", "--samples", 500])
    ).requirements;
    assert.ok(!holds && broken > 0);
    assert.equal(lacking, broken);
  });

  it("times a command itself", async () => {
    const { cases } = await check([
      "--command",
      "sh -c 'sleep 0.1; echo ..'",
      "--require",
      "seconds < 0.09",
      "--samples",
      2,
    ]);
    assert.equal(cases.length, 2);
  });

  it("reads the requirements in a generator's own file", async () => {
    const files = {
      "own.lua": corridor("true", 'rf.require("solvable = 1")'),
      "own.c":
        '#include <rangefinder.h>\nstatic rf_grid *make(rf_sample *s) { return rf_grid_new(s, 2, 2); }\nRF_GENERATOR(make);\nRF_REQUIRE("density > 0");',
      "own.command": JSON.stringify({ run: "echo ..", require: ["density > 0.5"] }),
    };
    const broken = [];
    for (const [name, text] of Object.entries(files))
      broken.push((await check([fileOf(name, text), "--samples", 3])).cases[0].requirement);
    assert.deepEqual(broken, ["solvable = 1", "density > 0", "density > 0.5"]);
  });

  it("shrinks a case, says where it breaks, and gives a command that repeats it", async () => {
    const { requirements, cases } = await check([noisy, ...SOLVABLE, "--all-settings", "--samples", 2000]);
    assert.match(requirements[0].where, /^It breaks where noise is at least 0\.9\d*, with the other/);
    assert.deepEqual(Object.keys(cases[0].changed), ["noise"]);
    assert.equal(cases[0].smallest.parameters.width, 5);
    const again = await resultOf(cases[0].smallest.command.split(" ").slice(1));
    assert.deepEqual(again.rows, ["S.#.E"]);
    const { rate } = requirements[0];
    assertNear(rate.value, 0.1, 0.04, "The rate at random settings");
    assert.ok(requirements[0].broken >= rate.count && rate.of < 2000);
  });

  it("names each place where its cases break", async () => {
    const ends = fileOf("ends.lua", corridor("mood == 0 or mood == 9"));
    const { requirements, cases } = await check([ends, ...SOLVABLE, "--all-settings", "--samples", 500]);
    for (const { changed } of cases) assert.match(requirements[0].where, new RegExp(`where mood is ${changed.mood},`));
  });

  it("shows the values that broke it, even if the generator never gives them again", async () => {
    const script = fileOf("roll.sh", `printf '{"roll": %d}' $(od -An -N1 -tu1 /dev/urandom)`);
    const words = ["--command", `sh ${script}`];
    const { cases } = await check([...words, "--require", "roll < 200", "--samples", 100]);
    assert.deepEqual(
      cases.map(({ metrics }) => metrics.roll >= 200),
      [true, true, true],
    );
    await assertRefused(["find", ...words, "--best", "roll", "--samples", 100], /came out otherwise/);
  });

  it("blames no setting for a fault of the seed alone", async () => {
    const rare = fileOf(
      "rare.lua",
      corridor("(function() for _ = 1, mood do math.random() end return math.random() < 0.002 end)()"),
    );
    const { requirements } = await check([rare, ...SOLVABLE, "--all-settings", "--samples", 4000]);
    assert.match(requirements[0].where, /^It (depends on the seed|breaks even with all)[^.]*\.$/);
  });

  it("gives the same result with any number of workers", async () => {
    const words = [noisy, ...SOLVABLE, "--all-settings", "--samples", 1500, "--workers"];
    const [one, three] = [await check([...words, 1]), await check([...words, 3])];
    assert.deepEqual([one.cases, one.requirements], [three.cases, three.requirements]);
  });

  it("groups crashes and hangs by their line", async () => {
    const inC = `#include <rangefinder.h>
#include <stdlib.h>
static volatile int zero, *volatile nowhere;
static rf_grid *make(rf_sample *sample) {
    int fate = rf_seed(sample) % 8;
    if (fate == 1) *nowhere = 1;
    if (fate == 2) abort();
    if (fate == 3) nowhere[2] = 1;
    if (fate == 4) while (!zero) {}
    return rf_grid_new(sample, 2, 2);
}
RF_GENERATOR(make);`;
    const inLua = `function generate(seed)
  if seed % 8 == 1 then error("seed " .. seed) end
  while seed % 8 == 2 do
    math.random()
  end
  return { ".." }
end`;
    const groups = async (name, text) =>
      (
        await check([fileOf(name, text), "--seeds", "0..15", "--timeout", 0.5], { program: OPTIMISED })
      ).requirements.map(({ error, broken }) => `${broken} ${error}`);
    assert.deepEqual(await groups("fate.c", inC), [
      "2 crashed (segmentation fault) at fate.c:6",
      "2 crashed (aborted) at fate.c:7",
      "2 crashed (segmentation fault) at fate.c:8",
      "2 timed out after 0.5 s at fate.c:9",
    ]);
    assert.deepEqual(await groups("fate.lua", inLua), [
      "2 fate.lua:2: seed 1",
      "2 timed out after 0.5 s at fate.lua:3",
    ]);
  });

  it("checks every row of a table, and names a level that breaks", async () => {
    const table = await check([fileOf("t.csv", "a,b\n1,2\n5,1\n2,3\n"), "--require", "a < b"]);
    assert.deepEqual([table.samples, table.broken], [3, 1]);
    const levels = await check([folderOf({ "a.txt": "#.\n..", "b.txt": "##\n#." }), "--require", "density < 0.5"]);
    assert.deepEqual(
      levels.cases.map(({ name }) => name),
      ["b.txt"],
    );
  });

  it("refuses what it cannot check", async () => {
    await assertRefused(["check", seldom, "--require", "solvible=1"], /solvible.*solvable/);
    await assertRefused(["check", seldom, "--require", "solvable=1 except 3 in 2"], /except 1 in 1,000/);
    assert.equal((await check([seldom, "--only-known"])).passed, false);
  });
});

describe("a file of cases", () => {
  it("gains what a check finds, and is run first from then on", async () => {
    const folder = folderOf();
    const files = ["--cases", join(folder, "known"), "--junit", join(folder, "report.xml")];
    const first = await check([noisy, ...SOLVABLE, "--all-settings", "--samples", 500, ...files]);
    const text = readFileSync(files[1], "utf8");
    assert.deepEqual(
      text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).seed),
      first.cases.map(({ seed }) => seed),
    );
    assert.match(readFileSync(files[3], "utf8"), /failures="1"[^]*<testcase[^>]*name="solvable=1"[^]*<failure/);

    const again = await check([noisy, ...SOLVABLE, "--samples", 10, ...files]);
    assert.deepEqual([again.broken, again.cases[0].found_at], [first.cases.length, 1]);
    assert.equal(
      (await check([fileOf("mended.lua", corridor("false")), ...SOLVABLE, "--samples", 10, ...files])).passed,
      true,
    );
    assert.equal(readFileSync(files[1], "utf8"), text);
    assert.equal((await check([noisy, "--only-known", ...files])).cases[0].requirement, "solvable=1");
  });

  it("is named by its damaged line, and left alone", async () => {
    const path = join(folderOf(), "known");
    const text = '# mine\n{"seed": 1}\n<<<<<<< HEAD\n';
    writeFileSync(path, text);
    await assertRefused(["check", seldom, ...SOLVABLE, "--cases", path], /line 3/);
    assert.equal(readFileSync(path, "utf8"), text);
  });
});

describe("check on a server", () => {
  const server = useServer();
  const order = { kind: "check", source: "level.lua", require: ["solvable=1"] };

  it("keeps the cases with the source, until they are forgotten", async () => {
    await server.save("level.lua", SELDOM);
    const { cases } = (await server.run({ ...order, samples: 500 })).result;
    const known = async () => (await server.call("GET", "sources/level.lua/cases")).cases.map(({ seed }) => seed);
    assert.deepEqual(
      await known(),
      cases.map(({ seed }) => seed),
    );
    assert.equal((await server.run({ ...order, only_known: true })).result.broken, 3);
    await server.save("level.lua", corridor("false"));
    const { passed, known: tried } = (await server.run({ ...order, only_known: true })).result;
    assert.deepEqual([passed, tried], [true, 3]);
    await server.call("DELETE", "sources/level.lua/cases");
    assert.deepEqual(await known(), []);
  });

  it("finds the same cases after being killed", async () => {
    const slow = corridor("noise > 0.9 and mood == 7", "local function wait() for _ = 1, 4e4 do end end").replace(
      "  return map",
      "  wait() return map",
    );
    const first = await new Server({ program: OPTIMISED }).start();
    await first.save("level.lua", slow);
    const job = await first.call("POST", "jobs", { ...order, all_settings: true, samples: 6000 });
    await until(async () => (await first.call("GET", `jobs/${job.id}`)).done > 0);
    await first.stop("SIGKILL");
    const second = await new Server({ program: OPTIMISED, data: first.data }).start();
    const { result } = await second.finish(job);
    await second.stop();
    const whole = await check([fileOf("level.lua", slow), ...SOLVABLE, "--all-settings", "--samples", 6000], {
      program: OPTIMISED,
    });
    const essence = ({ cases, requirements }) => [
      requirements,
      cases.map(({ seed, parameters }) => [seed, parameters]),
    ];
    assert.deepEqual(essence(result), essence(whole));
  });
});
