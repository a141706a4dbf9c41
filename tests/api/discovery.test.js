import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { withoutAnnotations } from "../support/discovery.js";
import { join as enrol, openClass } from "../support/people.js";
import {
  assertNear,
  assertRefused,
  fileOf,
  fixture,
  folderOf,
  launch,
  OPTIMISED,
  resultOf,
  run,
  until,
} from "../support/program.js";
import { Server, TOKEN, useServer } from "../support/server.js";

const textOf = (name) => readFileSync(fixture(`discovery/${name}`), "utf8");
const byName = (list) => Object.fromEntries(list.map((each) => [each.name, each]));
const reasonsOf = ({ left_out }) => Object.fromEntries(left_out.map(({ name, reason }) => [name, reason]));

const folder = folderOf({ "hidden.py": textOf("hidden.py") });
const compile = (name, source, ...flags) =>
  execFileSync("mcs", [`-out:${name}`, ...flags, "Rangefinder.cs", fixture(source)], { cwd: folder });

const SMALL = `local chance, side = 0.25, 10
function generate()
  assert(side <= 20, "too large")
  return rf.grid(side, side):scatter(chance)
end`;

// Each fails above 9 posts, and never ends with a stride under 1.
const GENERATORS = [
  {
    path: fixture("discovery/hidden.c"),
    names: { flag: "mirrored", posts: "posts", stride: "stride" },
    others: ["plan.walls", "plan.side", "mirror_flaws"],
    stop: "crash",
    leftOut: { unused: "no_effect", samples_made: "written", scratch: "written", depth: "written" },
  },
  {
    path: fixture("discovery/hidden.lua"),
    names: { flag: "plan.mirrored", posts: "plan.posts.count", stride: "stride" },
    others: ["holes", "side"],
    stop: "error",
    leftOut: { unused: "no_effect", samples_made: "written", scratch: "written", width: "derived" },
  },
  {
    path: join(folder, "hidden.py"),
    names: { flag: "mirrored", posts: "PLAN.posts", stride: "STRIDE" },
    stop: "crash",
    leftOut: { UNUSED: "no_effect" },
  },
  {
    path: join(folder, "hidden.exe"),
    names: { flag: "mirrored", posts: "posts", stride: "stride" },
    stop: "error",
    leftOut: { unused: "no_effect", samplesMade: "written" },
  },
];

describe("discovery", () => {
  const server = useServer();
  before(async () => {
    for (const language of ["python", "csharp"]) await run(["client", language], { cwd: folder });
    compile("hidden.exe", "discovery/Hidden.cs");
  });

  async function connect(test, program, name) {
    const started = launch([join(folder, name), server.link], { program });
    test.after(() => started.child.kill("SIGKILL"));
    await until(() => started.output.stderr.includes("Connected") || started.child.exitCode !== null);
    return started;
  }

  const accept = (name, parameters) => server.request("PUT", `sources/${name}/bounds`, { parameters });
  const parametersOf = async (name) =>
    (await server.call("GET", `sources/${name}`)).parameters.map((each) => each.name);

  for (const { path, names, others = [], stop, leftOut } of GENERATORS)
    it(`tells parameters from other variables, and stops short of trouble, in ${path.split("/").pop()}`, async () => {
      const result = await resultOf(["discover", path, "--reach", 4, "--effort", 0]);
      const found = byName(result.parameters);
      assert.deepEqual(Object.keys(found).sort(), ["fill", ...Object.values(names), ...others].sort());
      assert.deepEqual(reasonsOf(result), leftOut);
      assert.deepEqual([found.fill.type, found.fill.min, found.fill.max], ["float", 0, 1]);
      assert.deepEqual([found.fill.low.stop, found.fill.high.stop], ["no_effect", "no_effect"]);
      assert.match(found.fill.low.picture.rows[4], /^\.+$/);
      assert.match(found.fill.high.picture.rows[4], /^#+$/);
      assert.deepEqual([found[names.flag].type, found[names.flag].default], ["bool", false]);
      const { max, high } = found[names.posts];
      assert.deepEqual([max, high.stop, high.beyond], [9, stop, 10]);
      assert.deepEqual([found[names.stride].min, found[names.stride].low.stop], [1, "hang"]);
      if (found.mirror_flaws) assert.deepEqual(found.mirror_flaws.needs, { mirrored: 1 });
      if (found.holes) assert.deepEqual([found.holes.type, found.holes.max], ["float", 1]);

      const set = ["--expose", result.expose, "--set", "fill=1"];
      assert.match((await resultOf(["generate", path, ...set])).rows[4], /^#+$/);
    });

  it("tells a percentage from a chance, and keeps a small number near its default", async () => {
    const source = fileOf(
      "chances.lua",
      `local spawn_chance, scaled_chance, thinned = 0.5, 0.5, 0.03
      function generate()
        local shares = { spawn_chance / 100, scaled_chance / 3, thinned / 3 }
        for place, share in ipairs(shares) do shares[place] = math.min(math.max(share, 0.0), 1.0) end
        return table.concat(shares, " ")
      end`,
    );
    const { parameters } = await resultOf(["discover", source]);
    assert.deepEqual(
      parameters.map(({ name, min, max, high }) => `${name} ${min} ${max} ${high.stop}`),
      ["scaled_chance 0 1 chance", "spawn_chance 0 100 no_effect", "thinned 0 0.48 reach"],
    );
  });

  it("finds a Lua string that picks from a table, without the choices that fail", async () => {
    const source = fileOf(
      "styles.lua",
      `local style, size, title = "plain", "small", "A wall"
      local TILES = { plain = "..", walled = "##", mixed = ".#" }
      local SIZES = { small = 1, large = 2, broken = false }
      function generate()
        return { TILES[style]:rep(SIZES[size]) }
      end`,
    );
    const result = await resultOf(["discover", source, "--only", "style, size"]);
    assert.deepEqual(
      [result.parameters[0].default, result.parameters[0].choices],
      ["plain", ["mixed", "plain", "walled"]],
    );
    assert.equal(result.expose, "style, size:large|small");
    const { rows } = await resultOf(["generate", source, "--expose", result.expose, "--set", "style=walled"]);
    assert.deepEqual(rows, ["##"]);
    await assertRefused(["discover", source, "--only", "title"], /Unknown unannotated variable/);
  });

  it("stops well short of a failure that thins out by degrees, and names bounds that fail together", async () => {
    // The exact chance that a walk of this many steps strays more than 20 cells.
    const strays = (steps) => {
      let places = Array.from({ length: 41 }, (_, x) => Number(x === 20));
      for (let step = 0; step < steps; step++)
        places = places.map((_, x, was) => ((was[x - 1] ?? 0) + (was[x + 1] ?? 0)) / 2);
      return 1 - places.reduce((sum, each) => sum + each);
    };
    for (const effort of [0, 5]) {
      const result = await resultOf(["discover", fixture("discovery/rare.c"), "--effort", effort]);
      const { walk, smallest, largest } = byName(result.parameters);
      assert.equal(walk.high.seeds, effort ? 6000 : 32);
      assert.equal(
        result.remarks.some((remark) => remark.includes("fewer than 6,000 seeds")),
        !effort,
      );
      assert.ok(walk.max > 20 && strays(walk.max) < (effort ? 1 / 2000 : 1 / 20), `${walk.max} steps`);
      assert.deepEqual([smallest.max, largest.min, largest.max], [5, 2, 8]);
      assert.deepEqual(
        result.together.map(({ values, stop }) => [values, stop]),
        [[{ smallest: 5, largest: 2 }, "crash"]],
      );
      assert.match(result.remarks.at(-1), /fail together: smallest = 5, largest = 2\./);
    }
  });

  it("stops where C would read past an array without crashing, unless it does so as it stands", async () => {
    const code = (tier) => `#include <rangefinder.h>
      static int tier = ${tier};
      int widths[5] = {2, 3, 4, 5, 6};
      static rf_grid *make(rf_sample *sample) { return rf_grid_new(sample, 1 + (widths[tier] & 7), 1 + tier); }
      RF_GENERATOR(make);`;
    const [{ max, high }] = (await resultOf(["discover", fileOf("tiers.c", code(2))])).parameters;
    assert.deepEqual([max, high.detail], [4, "went past the end of an array"]);
    const { remarks } = await resultOf(["discover", fileOf("past.c", code(5)), "--only", "tier:4:5"]);
    assert.match(remarks[0], /as it stands goes past the end of an array/);
  });

  it("stops short of a value that fails inside the range, and searches without a working visualiser", async () => {
    const python = `import random, rangefinder as rf
margin, spawn_prob = 2, 0.002
@rf.generator
def make(): return [[int(random.random() < spawn_prob)] + [0] * (margin + 0 // (margin - 11))]
@rf.visualiser
def draw(level): raise ValueError("boom")
rf.run()`;
    const lua = `local margin = 2\nfunction generate() return tostring(margin + 0 // (margin - 11)) end`;
    assert.equal((await resultOf(["discover", fileOf("hole.lua", lua)])).expose, "margin:0:10");
    writeFileSync(join(folder, "hole.py"), python);
    const { expose, remarks } = await resultOf(["discover", join(folder, "hole.py"), "--effort", 0]);
    assert.match(expose, /margin:0:10\b.*spawn_prob:0(.0)?:1\b/);
    assert.match(remarks.join(), /visualiser failed.*boom/);
  });

  it("does not blame a bound for what the defaults do too", async () => {
    const code = `local side = 8
      function generate()
        assert(math.random() > (side > 20 and 0.05 or 0.002), "unlucky")
        return rf.grid(side, 2)
      end`;
    const { parameters, remarks } = await resultOf(["discover", fileOf("unlucky.lua", code)]);
    assert.ok(parameters[0].min === 1 && parameters[0].max > 12 && parameters[0].max <= 20);
    assert.match(remarks[0], /as it stands fails on \d+ of \d+ seeds/);
  });

  it("knows flags, enums, sizes and percentages, and finds a flag that another masks", async () => {
    const path = fixture("discovery/kinds.c");
    const { parameters, expose } = await resultOf(["discover", path]);
    assert.deepEqual(
      parameters.map(({ name, type, min, max, choices }) => `${name} ${type} ${choices ?? [min, max]}`),
      [
        "biome choice FOREST,DESERT,SWAMP",
        "shape choice SQUARE,ROUND",
        "addPillars bool 0,1",
        "roomSize int 3,19",
        "lootChance int 0,100",
        "crit_chance float 0,100",
        "river bool 0,1",
        "dry bool 0,1",
        "fancy bool 0,1",
      ],
    );
    const rowsWith = async (exposed, first, second) =>
      (await resultOf(["generate", path, "--expose", exposed, "--set", first, "--set", second])).rows;
    const rows = await rowsWith(expose, "biome=SWAMP", "addPillars=off");
    assert.deepEqual([rows[0].indexOf("#"), rows[2][0]], [4, "."]);
    // Bounds make numbers of them.
    assert.deepEqual(await rowsWith("biome:10:40, addPillars:-1:1", "biome=40", "addPillars=0"), rows);
    await assertRefused(["era", path, "--expose", "biome:FOREST|SWAMP"], /must include the one that it has now/);
    await assertRefused(["era", path, "--expose", "biome:DESERT|SWAMPS"], /Did you mean "SWAMP"/);
  });

  it("keeps an enum's names in Python and C#", async () => {
    writeFileSync(
      join(folder, "named.py"),
      `import enum, rangefinder as rf
Look = enum.Enum("Look", {"Rough": 2, "Smooth": 5})
look = Look.Smooth
rf.generator(lambda: ["#" * look.value])
rf.run()`,
    );
    const code = `public enum Look { Rough = 2, Smooth = 5 }
      public class Named {
        public Look look = Look.Smooth;
        [Generator] public string[] Make() { return new[] { new string('#', (int)look) }; }
        static void Main(string[] words) { Rangefinder.Run(words, new Named()); }
      }`;
    execFileSync("mcs", ["-out:named.exe", "Rangefinder.cs", fileOf("Named.cs", code)], { cwd: folder });
    for (const path of [join(folder, "named.py"), join(folder, "named.exe")]) {
      const { parameters, expose } = await resultOf(["discover", path, "--effort", 0]);
      assert.deepEqual([parameters[0].default, parameters[0].choices], ["Smooth", ["Rough", "Smooth"]]);
      assert.deepEqual((await resultOf(["generate", path, "--expose", expose, "--set", "look=Rough"])).rows, ["##"]);
    }
  });

  it("renames a parameter that has the name of a metric or of a column, whether found or declared", async () => {
    const code = `local density, seed, failed = 0.25, 10, 8
      function generate() return rf.grid(seed, failed):scatter(density) end`;
    await server.save("found.lua", code);
    const { result } = await server.run({ kind: "discover", source: "found.lua", effort: 0 });
    const names = ["density_setting", "failed_setting", "seed_setting"];
    assert.deepEqual(
      result.parameters.map(({ name }) => name),
      names,
    );
    assert.equal(
      (
        await accept(
          "found.lua",
          result.parameters.map((each) => ({ ...each, name: each.variable })),
        )
      ).status,
      200,
    );
    assert.deepEqual(await parametersOf("found.lua"), names);

    const declared = `\nrf.tunable("density", 0, 1)\nrf.tunable("seed", 1, 40)\nrf.tunable("failed", 1, 40)`;
    const python = `import random, rangefinder as rf
@rf.generator(density=(0.0, 1.0), seed=(1, 40), failed=(1, 40))
def make(density=0.25, seed=10, failed=8):
    return [[random.random() < density for x in range(seed)] for y in range(failed)]
rf.run()`;
    writeFileSync(join(folder, "declared.py"), python);
    for (const words of [
      [fileOf("declared.lua", code.replace("\n", `${declared}\n`))],
      [join(folder, "declared.py")],
      [fileOf("exposed.lua", code), "--expose", "density:0:1, seed:1:40, failed:1:40"],
    ]) {
      const set = ["--set", "density=0.6", "--set", "seed_setting=30", "--set", "failed=20"];
      const { metrics, remarks } = await resultOf(["era", ...words, ...set, "--samples", 20]);
      assertNear(metrics.density.mean, 0.6, 0.02);
      assert.match(remarks.join(), /"density" is shown as "density_setting"/);
      const { rows } = await resultOf(["generate", ...words, ...set]);
      assert.deepEqual([rows[0].length, rows.length], [30, 20]);
    }
  });

  it("finds the constants of rules", async () => {
    const words = [
      "discover",
      fileOf("river.lp", withoutAnnotations("river.lp")),
      "--only",
      "trees:-3:0",
      "--seeds",
      1,
      "--effort",
      0,
    ];
    const [{ name, type, min, max }] = (await resultOf(words)).parameters;
    assert.deepEqual([name, type, max > min], ["trees", "int", true]);
  });

  it("does not take a slow first sample for a slow setting", async () => {
    const code = `local side, warm = 8, {}
      function generate()
        if not warm.done then for _ = 1, 2e7 do end warm.done = "yes" end
        return rf.grid(side, side)
      end`;
    const [{ min, max }] = (
      await resultOf(["discover", fileOf("cold.lua", code), "--only", "side:4:12", "--effort", 0])
    ).parameters;
    assert.deepEqual([min, max], [4, 12]);
  });

  it("makes the same cave with exposed variables as with annotated ones", async () => {
    const bare = fileOf("cave.c", withoutAnnotations("cave.c"));
    const set = ["--set", "solid_chance=0.52", "--set", "iterations=2"];
    const exposed = await resultOf(["generate", bare, "--expose", "solid_chance:0:1, iterations:0:8", ...set]);
    assert.deepEqual(exposed.rows, (await resultOf(["generate", "cave", ...set])).rows);
  });

  it("lets what a Lua file derives from an exposed variable follow it", async () => {
    const words = ["--expose", "half=side:1:20", "--set", "half=9", "--set", "height=8"];
    const { rows } = await resultOf(["generate", fixture("discovery/hidden.lua"), ...words]);
    assert.deepEqual([rows[0].length, rows.length], [18, 8]);
  });

  it("keeps accepted bounds by the source's hash, and offers them again after an edit", async () => {
    await server.save("small.lua", SMALL);
    const { result } = await server.run({ kind: "discover", source: "small.lua" });
    const { chance, side } = byName(result.parameters);
    assert.equal((await accept("small.lua", [{ ...chance, name: "rock", max: 0.5 }, side])).status, 200);
    const era = await server.run({ kind: "era", source: "small.lua", set: { rock: 0.5 } });
    assertNear(era.result.metrics.density.mean, 0.5, 0.01);
    assert.match(
      await server.csv(await server.run({ kind: "rera", source: "small.lua", samples: 9 })),
      /^seed,rock,side/,
    );

    await server.save("small.lua", SMALL.replace("20", "15"));
    assert.deepEqual(await parametersOf("small.lua"), []);
    const { earlier } = await server.call("GET", "sources/small.lua/bounds");
    assert.deepEqual(earlier[0], { name: "rock", variable: "chance", type: "float", min: 0, max: 0.5 });
    assert.match((await accept("small.lua", earlier)).body.error, /does not work with side at 20: .*too large/);
    assert.deepEqual(await parametersOf("small.lua"), []);

    await server.save("small.lua", SMALL);
    assert.deepEqual(await parametersOf("small.lua"), ["rock", "side"]);
    await accept("small.lua", []);
    assert.deepEqual(await parametersOf("small.lua"), []);
  });

  it("accepts from the command line, into a folder or a server", async () => {
    const path = fileOf("typed.lua", `${SMALL}\n`);
    const search = ["discover", path, "--only", "rock=chance:0.1:0.6", "--accept"];
    for (const place of [
      ["--data", folderOf()],
      ["--server", server.url],
    ]) {
      const options = { env: { RANGEFINDER_TOKEN: TOKEN } };
      await resultOf([...search, ...place], options);
      const [{ name, min, max }] = (await resultOf(["describe", path, ...place], options)).parameters;
      assert.deepEqual([name, min, max], ["rock", 0.1, 0.6]);
    }
    await assertRefused(search, /needs --data or --server/, 2);
  });

  it("keeps the bounds of a watched file when the server starts again", async () => {
    const options = { words: [fileOf("watched.lua", SMALL)], data: folderOf() };
    const first = await new Server(options).start();
    await first.call("PUT", "sources/watched.lua/bounds", { parameters: [{ variable: "side", min: 2, max: 20 }] });
    await first.stop();
    const second = await new Server(options).start();
    const { parameters, version } = await second.call("GET", "sources/watched.lua");
    await second.stop();
    assert.deepEqual([parameters[0].name, parameters[0].max, version], ["side", 20, 2]);
  });

  it("hands a teacher's bounds out with the generator, so that a student's edit does not lose them", async () => {
    const room = await openClass(server, "Period 1");
    const path = (ending) => `sources/start.lua${ending}?workspace=${room.id}`;
    await server.call("PUT", path(""), { files: [{ name: "start.lua", text: SMALL }] });
    await server.call("PUT", path("/bounds"), { parameters: [{ variable: "side", min: 2, max: 20 }] });
    const student = await enrol(server, room.invitation, "Ada");
    const boundsNow = () => server.call("GET", "sources/start.lua/bounds", undefined, student);
    const { accepted } = await boundsNow();
    assert.equal(accepted[0].max, 20);
    await server.save("start.lua", `${SMALL} -- mine`, student);
    assert.deepEqual((await boundsNow()).earlier, accepted);
  });

  it("leaves a connected program as it was, though probes spoil, hang and end their processes", async (test) => {
    const program = await connect(test, "python3", "hidden.py");
    const rowsNow = async (set) => (await server.run({ kind: "generate", source: "hidden.py", set })).result.rows;
    const before = await rowsNow();
    const { result } = await server.run({
      kind: "discover",
      source: "hidden.py",
      only: "PLAN.posts, STRIDE",
      effort: 0,
    });
    assert.deepEqual(await rowsNow(), before);
    assert.equal((await accept("hidden.py", [{ ...result.parameters[0], name: "posts" }])).status, 200);
    assert.equal((await rowsNow({ posts: 5 }))[1], "#####.......");

    program.child.kill("SIGKILL");
    await connect(test, "python3", "hidden.py");
    assert.deepEqual(await parametersOf("hidden.py"), ["posts"]);
  });

  it("tries only the chosen fields inside an editor, and only within their limits", async (test) => {
    compile("scene.exe", "programs/UnityStandIn.cs", "-define:UNITY_5_3_OR_NEWER");
    const scene = await connect(test, "mono", "scene.exe");
    for (const only of ["", "border"]) {
      const refused = await server.finish(
        await server.call("POST", "jobs", { kind: "discover", source: "Caves", only }),
      );
      assert.match(refused.error, /limits that you know are safe.*border/);
    }
    const { result } = await server.run({ kind: "discover", source: "Caves", only: "border:0:3", seeds: 1, effort: 0 });
    const [{ name, min, max, high }, ...rest] = result.parameters;
    assert.deepEqual([name, min, max, high.stop, rest], ["border", 0, 3, "limit", []]);
    assert.doesNotMatch(scene.output.stderr, /MISTAKE/);
  });

  it("says why it cannot search, or cannot expose", async () => {
    const small = fileOf("small.lua", SMALL);
    const clock = fileOf(
      "clock.lua",
      "local n = 1\nfunction generate() return tostring(os.clock() * n) .. tostring({}) end",
    );
    await assertRefused(["discover", clock], /same seeds gave different content/);
    await assertRefused(
      ["discover", fileOf("broken.lua", "function generate() error('no') end")],
      /as it stands: .*no/,
    );
    await assertRefused(["discover", fixture("levels")], /no variables to look through/);
    await assertRefused(["discover", small, "--only", "chanse"], /Did you mean "chance"/);
    await assertRefused(["discover", small, "--only", "side:11:12"], /"side" is 10, which is not between/);
    await assertRefused(["era", small, "--expose", "side"], /give it bounds/);
    await assertRefused(["era", small, "--expose", "side:1"], /VARIABLE:MIN:MAX/);
    await assertRefused(["era", small, "--expose", "a=side:1:20, b=side:1:20"], /named twice/);
    await assertRefused(["era", fixture("discovery/hidden.c"), "--expose", "plan.walls:0:256"], /wider than the type/);
    assert.match((await accept("cave", [])).body.error, /Save a copy/);
  });
});

describe("an effect that few samples show", () => {
  const RARE = `local loot, hoard, unused = 30, 4, 7
    function generate()
      local has_loot, has_hoard = math.random(100) <= loot, math.random(40) == 1
      return { (has_loot and "#" or ".") .. string.rep("#", has_hoard and math.min(hoard, 9) or 1) }
    end`;

  it("is found, and followed to its end", async () => {
    const found = await resultOf(["discover", fileOf("rare.lua", RARE)], { program: OPTIMISED });
    const { loot, hoard } = byName(found.parameters);
    assert.deepEqual([loot.min, loot.max, hoard.min, hoard.max], [0, 100, 0, 9]);
    assert.deepEqual(reasonsOf(found), { unused: "no_effect" });
    assert.match(found.remarks.join(), /changing none of 200 samples/);
  });
});
