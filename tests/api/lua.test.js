import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  assertNear,
  assertRefused,
  csvOf,
  fileOf,
  fixture,
  folderOf,
  OPTIMISED,
  parseCsv,
  resultOf,
  ROOT,
} from "../support/program.js";
import { useServer } from "../support/server.js";

const lua = (code) => fileOf("mine.lua", code);
const sampleOf = (code, ...words) => resultOf(["generate", lua(code), ...words]);

describe("a generator in Lua", () => {
  it("may return rows of text, with metrics of its own", async () => {
    const file = lua(`local wall_chance = 0.3
      rf.tunable("wall_chance", 0, 0.6)
      function generate()
        local tile = math.random() < wall_chance and "#" or "."
        return { "#" .. tile .. "#", "..." }
      end
      rf.metric("first_row_length", function(rows) return #rows[1] end)`);
    const { metrics } = await resultOf(["era", file, "--samples", 3000, "--set", "wall_chance=0.5"]);
    assert.equal(metrics.first_row_length.mean, 3);
    assertNear(metrics.density.mean, 2.5 / 6, 0.007);
  });

  it("makes the very caves that C does, on the same toolkit", async () => {
    const measured = async (source) =>
      parseCsv(await csvOf(["era", source, "--samples", 200])).map((row) => [row.seed, row.density, row.connectedness]);
    assert.deepEqual(await measured(join(ROOT, "generators/templates/generator.lua")), await measured("cave"));
  });

  it("may make voxels, which added metrics can read and isovists can measure", async () => {
    const yard = lua(`function generate()
        return rf.voxels(5, 6, 4):fill(1, 1, 1, 5, 1, 4, "stone"):set(2, 2, 3, "glass")
      end
      rf.metric("height", function(world) return world:top(2, 3) end)`);
    const added = fileOf(
      "added.lua",
      `rf.metric("is_glass", function(world) return world:get(2, 2, 3) == "glass" end)`,
    );
    assert.deepEqual((await resultOf(["generate", yard, "--with", added])).metrics, { is_glass: 1, height: 2 });
    assert.equal((await resultOf(["isovists", yard])).samples, 20);
    await assertRefused(["era", lua("function generate() return rf.voxels(0, 1, 1) end")], /mine.lua:1: voxels cannot/);
  });

  it("sets locals, globals and fields as the file runs, so derived values follow", async () => {
    const code = `local side = 3; rf.tunable("side", 1, 9)
      scale = 1; rf.tunable("scale", 0, 2.0)
      local config = { mirror = false }; rf.tunable("config.mirror")
      local mood = "calm"; rf.choice("mood", { "calm", "wild" })
      local AREA = side * side * scale
      function generate() return ("%s %s %s %s"):format(math.type(side), AREA, config.mirror, mood) end`;
    const { parameters } = await resultOf(["describe", lua(code)]);
    assert.deepEqual(
      parameters.map(({ type }) => type),
      ["int", "float", "bool", "choice"],
    );
    const set = ["side=4", "scale=0.5", "config.mirror=true", "mood=wild"].flatMap((pair) => ["--set", pair]);
    assert.equal((await sampleOf(code, ...set)).picture.text, "integer 8.0 true wild");
  });

  it("walks tables in a fixed order, and ignores a seed from the clock", async () => {
    const code = `function generate()
        math.randomseed(os.time())
        local set, seen = { pear = 1, fig = 1, [2] = 1, apple = 1, [-1] = 1 }, ""
        for key in pairs(set) do seen = seen .. key .. " " end
        for key in next, set do seen = seen .. key .. " "; set[key] = nil end
        return seen .. tostring(next(set))
      end
      rf.metric("roll", function() return math.random(1000000) end)`;
    assert.equal((await sampleOf(code)).picture.text, "-1 2 apple fig pear -1 2 apple fig pear nil");
    const table = await csvOf(["era", lua(code)]);
    assert.equal(await csvOf(["era", lua(code.replace("math.randomseed(os.time())", ""))]), table);
  });

  it("has no density until it says which of its own characters are walls", async () => {
    const code = 'function generate() return { "XX.X" } end';
    assert.equal((await sampleOf(code)).metrics.density, undefined);
    await assertRefused(["era", lua(code), "--metrics", "density"], /Say which tiles are solid/);
    assert.equal((await sampleOf(`rf.tile("X", "rock", true) ${code}`)).metrics.density, 0.75);
  });

  it("gives each metric a grid of its own", async () => {
    const { rows, metrics } = await sampleOf(`function generate() return rf.grid(4, 1):set(2, 1, rf.WALL) end
      rf.metric("main", function(map) return map:keep_largest_region():count(rf.FLOOR) end)
      rf.metric("all", function(map) return map:count(rf.FLOOR) end)`);
    assert.deepEqual([rows, metrics.main, metrics.all, metrics.connectedness], [[".#.."], 2, 3, 2 / 3]);
  });

  it("measures a metric once, however many formulas use it", async () => {
    const file = lua('function generate() return "" end rf.metric("m0", function() return math.random() end)');
    const doublings = Array.from({ length: 32 }, (_, i) => `m${i + 1} = m${i} + m${i}`);
    const { metrics } = await resultOf(["generate", file, "--derive", doublings.join(";")]);
    assert.equal(metrics.m32, metrics.m0 * 2 ** 32);
  });

  it("sorts a long list the same way each time, with ties in their first order", async () => {
    const code = `function generate()
        local items, text = {}, ""
        for i = 1, 300 do items[i] = { id = i, size = i % 3 } end
        table.sort(items, function(a, b) return a.size > b.size end)
        for _, item in ipairs(items) do text = text .. item.id .. " " end
        return text
      end`;
    const ids = Array.from({ length: 300 }, (_, i) => i + 1).sort((a, b) => (b % 3) - (a % 3));
    assert.equal((await sampleOf(code)).picture.text, ids.join(" "));
  });

  it("has regions, paths and tiles, counted from 1", async () => {
    const { rows, metrics, output } = await sampleOf(`local LAVA = rf.tile("≈", "lava", true, "#ff0000")
      function generate()
        local map = rf.grid(5, 2):fill(3, 1, 1, 2, LAVA):set(1, 2, "#")
        local labels, count = map:regions()
        print(count, labels[1][5], #map:path(1, 1, 2, 2), map:path(1, 1, 5, 1), map:distances(4, 1)[2][5], map[2], map.width)
        return map
      end`);
    assert.deepEqual([rows, metrics.density, output], [["..≈..", "#.≈.."], 0.3, "2\t2\t3\tnil\t2\t#.≈..\t5\n"]);
  });

  it("draws images and shapes, and stops at a stage", async () => {
    const code = (picture) => `rf.stages("first")
      function generate() rf.stage("first", 1); return 2 end
      rf.visualiser(function(number) ${picture} end)`;
    const image = await sampleOf(code("return rf.image(2, 1, function(x) return x * number end)"));
    assert.deepEqual([...Buffer.from(image.picture.pixels, "base64")], [0, 0, 2, 255, 0, 0, 4, 255]);
    const shapes = await sampleOf(
      code("local sheet = rf.picture(4, 4); sheet:polygon({ 0, 0, number, 0, 0, 1 }, '#102030'); return sheet"),
      "--stage",
      "first",
    );
    assert.deepEqual(shapes.picture.shapes[1], ["polygon", "#102030ff", 0, 0, 1, 0, 0, 1]);
  });

  it("leaves NaN and nil undefined", async () => {
    const { metrics } = await sampleOf(
      'function generate() return 1 end rf.metric("a", function() return 0/0 end) rf.metric("b", function() end)',
    );
    assert.deepEqual(metrics, { a: null, b: null });
  });

  for (const [what, code, message] of [
    ["a syntax error", "\nlocal = 1", /mine\.lua:2: .*expected/],
    ["an error in a sample", "function generate()\n  return {} .. 1\nend", /mine\.lua:2: attempt to concatenate/],
    ["no generate", "local x = 1", /no global function generate/],
    ["no content", "\nfunction generate() end", /mine\.lua:2: generate\(\) returned a nil value/],
    ["ragged rows", 'function generate() return { "##", "#" } end', /row 2 has 1 characters but row 1 has 2/],
    [
      "a metric that is not a number",
      'function generate() return 1 end\n\nrf.metric("m", function() return print end)',
      /mine\.lua:3: this metric returned a function/,
    ],
    ["a misspelt tunable", 'local size = 1\nrf.tunable("sise", 0, 2)', /mine\.lua:2: there is no variable "sise"/],
    ["endless recursion", "function generate() return generate() + 1 end", /stack overflow/],
  ])
    it(`says where, for ${what}`, () => assertRefused(["generate", lua(code)], message));

  it("refuses a grid that is kept from an earlier sample", async () => {
    // Lua's own tables are not put back between samples.
    const code = "\nfunction generate() math.map = math.map or rf.grid(2, 2); return math.map:step(1, 1) end";
    await assertRefused(["era", lua(code)], /mine\.lua:2: .*earlier sample/);
  });

  it("fails just the rows that loop for ever or take all the memory", async () => {
    const file = lua(`function generate()
        local roll = math.random()
        while roll < 0.1 do end
        return roll > 0.9 and ("x"):rep(1 << 30) or roll
      end`);
    const { failures, failed } = await resultOf(["era", file, "--samples", 30, "--timeout", 0.5], {
      program: OPTIMISED,
    });
    assert.deepEqual(failures.map(({ error }) => error.split(/ \(| at /)[0]).sort(), [
      "ran out of memory",
      "timed out after 0.5 s",
    ]);
    assert.ok(failed < 15);
  });
});

describe("metrics added in Lua", () => {
  it("apply to level files, with a visualiser, and cannot change them", async () => {
    const script =
      lua(`rf.metric("doors", function(map) local doors = map:count("+"); map:fill(1, 1, 9, 9, rf.WALL); return doors end)
      rf.visualiser(function(map) return map.width .. " wide" end)`);
    const rows = parseCsv(await csvOf(["era", fixture("levels"), "--with", script, "--solid", "#+"]));
    assert.deepEqual(
      rows.map(({ doors, density }) => [doors, density]),
      [
        ["0", "0.8"],
        ["1", "0.9"],
        ["0", "0.7"],
      ],
    );
    assert.equal((await resultOf(["generate", fixture("levels"), "--with", script])).picture.text, "5 wide");
  });

  it("see other content by its metrics", async () => {
    const { metrics } = await resultOf([
      "generate",
      "island",
      "--with",
      lua('rf.metric("sea", function(island) return 1 - island.metrics.land_share end)'),
    ]);
    assert.equal(metrics.sea, 1 - metrics.land_share);
  });
});

describe("a mix", () => {
  const folder = folderOf({
    "flat.lua": 'function generate() return { "##" } end',
    "both.mix": JSON.stringify({
      members: [
        { source: "cave", weight: 0.75, set: { iterations: 1 } },
        { source: "flat.lua", weight: 0.25 },
      ],
    }),
  });

  it("has its weights as parameters, and each row is just what its member makes", async () => {
    const rows = parseCsv(await csvOf(["era", join(folder, "both.mix"), "--samples", 1000]));
    const caves = parseCsv(await csvOf(["era", "cave", "--samples", 1000, "--set", "iterations=1"]));
    rows.forEach((row, index) => assert.equal(row.density, row.member === "1" ? caves[index].density : "1"));
    assertNear(rows.filter(({ member }) => member === "2").length, 250, 55);
    assert.equal((await resultOf(["era", join(folder, "both.mix"), "--set", "weight_cave=0"])).metrics.member.min, 2);
  });

  it("names the member that is wrong", async () => {
    const mix = (member) => fileOf("bad.mix", JSON.stringify({ members: [member] }));
    await assertRefused(
      ["era", mix({ source: "cave", set: { iteration: 1 } })],
      /member "cave".*Did you mean "iterations"/,
    );
    await assertRefused(["era", mix({ source: "cavern" })], /"cavern" is neither/);
    await assertRefused(["era", mix({ source: "bad.mix" })], /cannot hold another mix/);
  });

  describe("on a server", () => {
    const server = useServer();
    const saveMix = (name, sources) =>
      server.call("PUT", `sources/${name}`, {
        files: [{ name: "a.mix", text: JSON.stringify({ members: sources.map((source) => ({ source })) }) }],
      });

    it("is refused if two members would go by one name", async () => {
      const members = ["old/flat.lua", "new/flat.lua"].map((source) => ({ source }));
      const files = { "old/flat.lua": "-- old", "new/flat.lua": "-- new", "two.mix": JSON.stringify({ members }) };
      await assertRefused(
        ["era", join(folderOf(files), "two.mix"), "--server", server.link],
        /both be called "flat.lua"/,
      );
    });

    it("cannot multiply what is stored, by holding mixes or large members", async () => {
      assert.equal((await saveMix("inner", ["cave"])).problem, undefined);
      assert.match((await saveMix("outer", ["inner"])).problem, /cannot hold another mix/);
      await server.save("large.lua", `-- ${"x".repeat(2 << 20)}`);
      assert.match((await saveMix("heavy", Array(20).fill("large.lua"))).problem, /at most 32 MB/);
    });
  });
});
