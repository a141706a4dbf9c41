import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { crc32 } from "node:zlib";
import { assertRefused, csvOf, fileOf, folderOf, launch, parseCsv, resultOf, ROOT, until } from "../support/program.js";
import { useServer } from "../support/server.js";

const CLIENT = readFileSync(join(ROOT, "generators/clients/rangefinder.lua"));
const wrap = (code) => `local rf = require("rangefinder")\n${code}\nrf.run()\n`;
const gameOf = (code, others) => folderOf({ "rangefinder.lua": CLIENT, "main.lua": wrap(code), ...others });

function programOf(code, lua, others) {
  const text = (lua ? `#!/usr/bin/env ${lua}\n` : "") + wrap(code);
  return join(folderOf({ "rangefinder.lua": CLIENT, "mine.lua": text, ...others }), "mine.lua");
}

const rowsOf = async (...words) => parseCsv(await csvOf(["era", ...words]));

for (const lua of ["luajit", "lua5.1", "lua5.2", "lua5.3", "lua5.4"])
  describe(`the Lua client under ${lua}`, () => {
    it("gives the random numbers that the game gets from the same seed, even if it seeds from the clock", async () => {
      const code = "function generate() math.randomseed(os.time()) return { roll = math.random(1000000) } end";
      const inGame = (seed) => execFileSync(lua, ["-e", `math.randomseed(${seed}) io.write(math.random(1000000))`]);
      const rows = await rowsOf(programOf(code, lua), "--seeds", "7,0,glacier");
      assert.deepEqual(
        rows.map((row) => row.roll),
        [7, 0, crc32("glacier")].map(inGame).map(String),
      );
    });

    it("gives generate the seed as it was typed", async () => {
      const path = programOf("function generate(seed) print(seed) return { '#.' } end", lua);
      for (const seed of ["12", "-9223372036854775807", "deep-cave_2", "123456789012345678901"])
        assert.equal((await resultOf(["generate", path, `--seed=${seed}`])).output, `${seed}\n`);
    });

    it("sets locals, globals and fields, tells reals from integers, and lets derived values follow", async () => {
      const path = programOf(
        `local rooms, config = 3, { style = 'a "b"' }
        local scale = 2.0
        wet = false
        rf.tunable("rooms", 1, 9)
        rf.tunable("scale", 1, 4)
        rf.tunable("wet")
        rf.choice("config.style", { 'a "b"', "é\\\\" })
        local doors = rooms * 2
        function generate() return { doors = doors, size = scale, damp = wet, letters = #config.style } end`,
        lua,
      );
      const settings = ["rooms=5", "scale=1.5", "wet=true", "config.style=é\\"].flatMap((each) => ["--set", each]);
      const [row] = await rowsOf(path, "--samples", 1, ...settings);
      assert.deepEqual([row.doors, row.size, row.damp, row.letters], ["10", "1.5", "1", "3"]);
    });

    it("sends cells of every spelling, counted from 0 or 1, by row or by column", async () => {
      for (const [cells, rows] of [
        ["{ { true, false }, { 0, 2 } }", ["#.", ".2"]],
        [`{ [0] = { [0] = "#", '"' }, { [0] = "≈", "\\\\" } }`, ['#"', "≈\\"]],
        ["rf.from_columns({ [0] = { [0] = 1, 1, 0 }, { [0] = 0, 0, 0 } })", ["#.", "#.", ".."]],
        ["rf.grid(3, 1):fill(0, 0, 2, 2, rf.WALL):set(3, 1, '~'):copy()", ["#.~"]],
      ])
        assert.deepEqual(
          (await resultOf(["generate", programOf(`function generate() return ${cells} end`, lua)])).rows,
          rows,
        );
    });
  });

describe("the Lua client", () => {
  const server = useServer();

  for (const [kind, content] of Object.entries({
    heights: "{ { math.random(), 0.5 }, { 0.25, math.random() } }",
    graph: "{ nodes = { 'start', 'room', 'exit' }, edges = { { 1, 2 }, { math.random(2), 3 } } }",
    record: "{ gold = math.random(50), rarity = math.random() < 0.3 and 'rare' or 'common', runes = { 1, 2 } }",
    text: "'The quick brown fox jumps over ' .. math.random(99) .. ' lazy dogs'",
  }))
    it(`makes the same table of ${kind} as the built-in Lua, with metrics of text and of many values`, async () => {
      const code = `function generate() return ${content} end
        rf.metric("side", function() return math.random() < 0.5 and "left" or "right" end)
        rf.metric("both", function() return { one = 1, roll = math.random(6) } end)`;
      const [own, builtIn] = [programOf(code, "lua5.4"), fileOf("mine.lua", code)];
      assert.deepEqual(await rowsOf(own, "--samples", 20), await rowsOf(builtIn, "--samples", 20));
    });

  it("draws the same pictures as the built-in Lua", async () => {
    for (const drawing of [
      "return rf.image(2, 2, function(x, y) return x * 0x400000 + y * 0x21 end)",
      "local p = rf.picture(9, 9) p:circle(1, 2, 3, '#102030') p:text(1, 2, 3, 'a', 0x80ff0000) return p",
    ]) {
      const code = `function generate() return { "#." } end rf.visualiser(function() ${drawing} end)`;
      const pictureOf = async (path) => (await resultOf(["generate", path])).picture;
      assert.deepEqual(await pictureOf(programOf(code)), await pictureOf(fileOf("mine.lua", code)));
    }
  });

  it("fails a cyclic row alone, and none for what it prints", async () => {
    const path = programOf(`function generate(seed)
      local loot = { gold = 1 }
      io.write("\\255\\0\\237\\160\\128")
      if seed == 3 then loot.owner = { loot } end
      return loot
    end`);
    const rows = await rowsOf(path, "--seeds", "2,3");
    assert.equal(rows[0].gold, "1");
    assert.match(rows[1].error, /cyclic/);
  });

  it("runs a LÖVE game with no desktop, and seeds love.math", async () => {
    const roll = "love.math.random(1000000)";
    const game = folderOf({
      "conf.lua": "function love.conf(t) t.window, t.modules.audio = nil, false end",
      "main.lua": `love.math.setRandomSeed(5) io.write(${roll}) os.exit()`,
    });
    const folder = gameOf(
      `function generate() love.math.setRandomSeed(love.timer.getTime()) return { roll = ${roll} } end`,
    );
    for (const path of [folder, join(folder, "main.lua")])
      assert.equal((await rowsOf(path, "--seeds", 5))[0].roll, String(execFileSync("love", [game], { stdio: "pipe" })));
    await assertRefused(["era", gameOf("error('no assets')")], /main\.lua:2: no assets/);
  });

  it("can fix the order of pairs, in the game too", () => {
    const walk = "for key in pairs({ e = 1, b = 1, d = 1, [9] = 1, a = 1, c = 1, 1 }) do io.write(key) end";
    const path = programOf(`rf.sort_pairs() ${walk}`);
    assert.equal(String(execFileSync("luajit", [path], { cwd: join(path, "..") })), "19abcde");
  });

  it("leaves a game alone that Rangefinder did not start", () => {
    const path = programOf("local n = 1 rf.tunable('n', 0, 2) rf.run() io.write(tostring(os.time() > 1e9))");
    assert.equal(String(execFileSync("luajit", [path], { cwd: join(path, "..") })), "true");
  });

  it("leaves a file to the built-in Lua that only speaks of the client in a comment", async () => {
    const path = fileOf(
      "mine.lua",
      '-- require("rangefinder")\nfunction generate() return rf.grid(2, 1):scatter(1) end',
    );
    assert.deepEqual((await resultOf(["generate", path])).rows, ["##"]);
  });

  it("takes an edit of a module that is required late for a new version, and a restart for none", async (test) => {
    const code = "function generate(seed) return { seed > 99 and require('parts.wall') or '#' } end";
    const path = programOf(code, undefined, { "parts/wall/init.lua": "return '#'" });
    const { link } = await server.call("POST", "tokens", { name: "For a game", for_program: true });
    const version = async () => {
      const { child, output } = launch(["connect", path, "--server", link]);
      test.after(() => child.kill("SIGKILL"));
      await until(() => output.stderr.includes("Connected"));
      child.kill("SIGKILL");
      return (await server.call("GET", "sources")).saved[0].version;
    };
    assert.deepEqual([await version(), await version()], [1, 1]);
    writeFileSync(join(path, "../parts/wall/init.lua"), "return '.'");
    assert.equal(await version(), 2);
  });
});
