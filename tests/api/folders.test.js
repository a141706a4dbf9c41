// Generators as people have them: in several files, in C++, with a main() of their own, with modules and with data.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { assertRefused, csvOf, fileOf, folderOf, parseCsv, resultOf } from "../support/program.js";
import { Server } from "../support/server.js";

const rowsOf = async (source, ...more) => parseCsv(await csvOf(["era", source, ...more]));
const drawn = async (source, seed) => (await resultOf(["generate", source, "--seed", seed])).picture.rows;
const column = (rows, name) => rows.map((row) => row[name]);

const CAVE = {
  "main.c": `#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <time.h>
    #include "cave.h"
    int main(int count, char **words) {
      if (getenv("HOME")[0] == 0 || count != 1) return 2;
      srand(count > 1 ? atoi(words[1]) : time(NULL));
      dig();
      for (int y = 0; y < 4; y++) printf("%.9s\\n", map[y]);
      exit(0);
    }`,
  "include/cave.h": "extern char map[4][9];\nvoid dig(void);",
  "src/digging.c": `#include <stdlib.h>
    #include "cave.h"
    char map[4][9];
    void dig(void) { for (int i = 0; i < 36; i++) map[i / 9][i % 9] = map[i / 9][i % 9] || rand() % 2 ? '#' : '~'; }
    #ifdef SELF_TEST
    int main(void) { return 1; }
    #endif`,
};

async function served(files, use) {
  const server = await new Server({ words: [join(folderOf(files), "game")] }).start();
  try {
    await use((await server.call("GET", "sources")).saved.map(({ name }) => name).sort(), server);
  } finally {
    await server.stop();
  }
}

const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

describe("a program in C with a main() of its own", () => {
  it("makes what it does when it is built and given that seed, as a folder or from its main file", async () => {
    const folder = folderOf(CAVE);
    const built = join(folderOf(), "cave");
    const clock = fileOf("clock.c", "long time(long *now) { return 77; }");
    execFileSync("gcc", ["-w", "-Iinclude", "main.c", "src/digging.c", clock, "-o", built], { cwd: folder });
    const printed = execFileSync(built, { env: { HOME: "/" }, encoding: "utf8" });
    assert.deepEqual(await drawn(folder, 77), printed.trim().split("\n"));
    const [first, second] = await rowsOf(join(folder, "main.c"), "--seeds", "5,77");
    assert.notEqual(first.density, second.density);
    assert.ok(Math.abs(second.density - printed.replace(/[^#]/g, "").length / 36) < 1e-6);
  });

  it("fails only the rows that exit with an error, crash or never stop printing", async () => {
    const file = fileOf(
      "moody.c",
      `#include <stdio.h>
      #include <stdlib.h>
      void main(void) {
        int seed = atoi(getenv("RANGEFINDER_SEED"));
        if (seed == 1) *(volatile int *)0 = 0;
        if (seed == 3) { fputs("no room\\n", stderr); exit(4); }
        while (seed == 4) puts("################");
        puts("#.\\n..");
      }`,
    );
    assert.deepEqual(column(await rowsOf(file, "--seeds", "1..5"), "error"), [
      "crashed (segmentation fault) at moody.c:5",
      "",
      "exited with status 4: no room",
      "printed more than 16 MB, and may never have stopped",
      "",
    ]);
  });

  it("may print JSON", async () => {
    const file = fileOf("loot.c", '#include <stdio.h>\nint main() { puts("{\\"gold\\": 7}"); }');
    assert.equal((await resultOf(["era", file, "--samples", 3])).metrics.gold.mean, 7);
  });

  it("is not run where a function is marked as the generator, but lends its variables", async () => {
    const folder = folderOf({
      "game.c": "int side = 3;\nint main(void) { for (;;) draw_with_a_library(); }",
      "tools/editor.c": "#include <no_such_library.h>\nint main(void) {}",
      "glue.c": `#include <rangefinder.h>
        extern int side;
        static rf_grid *make(rf_sample *sample) { return rf_grid_new(sample, side, 1); }
        RF_GENERATOR(make);`,
    });
    assert.deepEqual(await drawn(folder, 1), ["..."]);
  });

  it("is refused with the cause, and the way round it, where it cannot be built", async () => {
    const twins = folderOf({ "a.c": "int main(void) {}", "b.c": "int main(void) {}" });
    await assertRefused(["era", twins], /Several files have a main\(\): a\.c, b\.c.*--command/);
    await assertRefused(["era", fileOf("a.c", "#include <SDL9/SDL.h>\nint main() {}")], /SDL9\/SDL\.h is .*--command/);
    await assertRefused(["era", fileOf("a.c", "int main() { initscr(); }")], /initscr.*--command/);
  });
});

describe("C++", () => {
  it("may be of C++11, and define what was added since", async () => {
    const code = `#include <cstdio>
#include <memory>
using namespace std;
template <class T> unique_ptr<T> make_unique() { return unique_ptr<T>(new T()); }
void draw() throw(int) { puts(*make_unique<int>() ? "##" : "#."); }
int main() { draw(); }`;
    assert.deepEqual((await resultOf(["generate", join(folderOf({ "old.cc": code }), "old.cc")])).rows, ["#."]);
  });

  it("has annotations, exceptions that fail a row, and globals that start afresh", async () => {
    const folder = folderOf({
      "mine.cpp": `#include <rangefinder.h>
        #include <walls/builder.hpp>
        static int width = 4; RF_TUNABLE(width, 1, 9);
        enum Mood { CALM, WILD } mood; RF_CHOICE(mood, "calm", "wild");
        std::vector<int> made(width);
        thread_local std::vector<int> also;
        static rf_grid *make(rf_sample *sample) {
          made.push_back(Builder().check(rf_seed(sample)));
          also.push_back(0);
          return rf_grid_new(sample, made.size(), also.size());
        }
        RF_GENERATOR(make);
        static int cells(const rf_grid *map) { return rf_grid_count(map, RF_FLOOR); }
        RF_METRIC(cells);`,
      "include/walls/builder.hpp": "#include <vector>\nstruct Builder { int check(int seed); };",
      "lib/checks.cc": `#include <stdexcept>
        #include <walls/builder.hpp>
        int Builder::check(int seed) { if (seed % 2 == 0) throw std::range_error("even"); return seed; }`,
      "app/window.cpp": "#include <no_such_library.h>\nstruct Builder { void draw(); };\nvoid Builder::draw() {}",
    });
    const rows = await rowsOf(join(folder, "mine.cpp"), "--seeds", "1..5", "--set", "width=6");
    assert.deepEqual(column(rows, "cells"), ["7", "", "7", "", "7"]);
    assert.deepEqual([rows[1].error, rows[3].error], Array(2).fill("threw std::range_error at checks.cc:3: even"));
  });

  it("seeds from random_device and the clocks with the sample's seed, and reads its data with streams", async () => {
    const folder = folderOf({
      "data/gold.txt": "12\n",
      "loot.cpp": `#include <chrono>
        #include <fstream>
        #include <iostream>
        #include <random>
        std::mt19937 by_device{std::random_device{}()};
        int main() {
          std::ios::sync_with_stdio(false);
          std::mt19937 by_clock(std::chrono::steady_clock::now().time_since_epoch().count());
          int gold = 0;
          std::ifstream("data/gold.txt") >> gold;
          std::cout << "{\\"device\\": " << by_device() << ", \\"clock\\": " << by_clock() << ", \\"gold\\": " << gold << "}";
        }`,
    });
    // The first numbers of the reference Mersenne Twister for these seeds.
    const expected = ["3499211612", "1791095845", "3499211612"];
    const rows = await rowsOf(join(folder, "loot.cpp"), "--seeds", "5489,1,5489");
    assert.deepEqual([column(rows, "device"), column(rows, "clock")], [expected, expected]);
    assert.equal(rows[2].gold, "12");
  });
});

describe("data files", () => {
  const reader = (name) => `#include <rangefinder.h>
    #include <stdio.h>
    static rf_text *make(rf_sample *sample) {
      FILE *file = fopen("${name}", "r");
      if (!file) rf_fail(sample, "no file");
      size_t size = 1;
      char *line = malloc(size);
      getline(&line, &size, file);
      return rf_text_new(sample, "%s", line);
    }
    RF_GENERATOR(make);`;

  it("are closed after each sample", async () => {
    const folder = folderOf({ "a.c": reader("names.txt"), "names.txt": "A line of more than one byte" });
    assert.equal((await resultOf(["era", join(folder, "a.c"), "--samples", 300])).failed, 0);
  });

  it("go with a lone file only if it names them, and they lie openly in or below its folder", async () => {
    const names = ["../above.txt", ".hidden", "link.txt", "ABSOLUTE"];
    const folder = folderOf({ "above.txt": "secret", "game/.hidden": "secret", "game/unnamed.txt": "secret" });
    symlinkSync(join(folder, "above.txt"), join(folder, "game/link.txt"));
    const listed = names.map((name) => JSON.stringify(name.replace("ABSOLUTE", join(folder, "above.txt"))));
    const script = `function generate()
      for _, name in ipairs({ ${listed}, "unnamed" .. ".txt" }) do assert(not io.open(name), name) end
      return { io.open("rooms/" .. 1 .. ".txt"):read("l", "l") } end`;
    execFileSync("cp", [
      "-r",
      `${folderOf({ "a.lua": script, "rooms/1.txt": "#.\r\n.#\r\n" })}/.`,
      join(folder, "game"),
    ]);
    assert.deepEqual(await drawn(join(folder, "game/a.lua"), 1), ["#.", ".#"]);
  });
});

describe("a refused call", () => {
  const calling = (code) =>
    fileOf(
      "a.c",
      `#include <fcntl.h>
      #include <rangefinder.h>
      #include <sys/stat.h>
      static rf_grid *make(rf_sample *sample) { ${code}; return rf_grid_new(sample, 1, 1); }
      RF_GENERATOR(make);`,
    );

  it("is named by the row that then hangs or crashes, and in a remark if the row goes on", async () => {
    const hanging = calling('while (open("/dev/urandom", O_RDONLY) < 0)');
    await assertRefused(
      ["era", hanging, "--samples", 1, "--timeout", 0.3],
      /timed out.*open\("\/dev\/urandom"\) was refused/,
    );
    await assertRefused(
      ["generate", calling('if (mkdir("saves", 0777)) abort()')],
      /crashed.*mkdir(at)?\(\) was refused/,
    );
    const { remarks } = await resultOf(["era", calling('system("clear")'), "--samples", 2]);
    assert.match(remarks.join(), /system\("clear"\) was refused/);
  });
});

describe("Lua in several files", () => {
  const LIBRARY = {
    "gen.lua": `package.path = "vendor/?.lua;" .. package.path
      local maze = require "lib.maze"
      function generate() return { row = #(maze.row() .. require("late") .. dofile("ends/last.lua")), roll = math.random() } end`,
    "lib/maze/init.lua": `local counter = require(... .. ".counter")
      assert(package.loaded["lib.maze.counter"] == counter)
      return { row = function() return ("#"):rep(counter.next()) end }`,
    "lib/maze/counter.lua": "local count = 0\nreturn { next = function() count = count + 1 return count end }",
    "vendor/late.lua": 'return "."',
    "ends/last.lua": "return load(\"return '..'\")()",
    "notes.txt": "###\n###\n",
  };

  it("finds its modules, as a folder or from one file, and starts them afresh for each sample", async () => {
    const folder = folderOf(LIBRARY);
    for (const source of [folder, join(folder, "gen.lua")])
      assert.deepEqual(new Set(column(await rowsOf(source, "--samples", 40), "row")), new Set(["4"]));
  });

  it("gives the sample's seed to a module that starts its own numbers from the time", async () => {
    const folder = folderOf({
      "gen.lua": 'local dice = require "dice"\nfunction generate() return { roll = dice.start } end',
      "dice.lua": "return { start = os.time() }",
    });
    assert.deepEqual(column(await rowsOf(folder, "--seeds", "7,3,900"), "roll"), ["7", "3", "900"]);
  });

  it("names the file and line of an error, a missing module, and modules that need each other", async () => {
    const using = (files) => folderOf({ "gen.lua": 'require "a"\nfunction generate() end', ...files });
    await assertRefused(["era", using({ "a.lua": "\nlocal = 1" })], /a\.lua:2: /);
    await assertRefused(["era", using({ "b.lua": "" })], /gen\.lua:1: cannot require 'a'.*a\.lua or a\/init\.lua/);
    await assertRefused(["era", using({ "a.lua": 'require "b"', "b.lua": 'require "a"' })], /'a' requires itself/);
  });

  it("takes a script that only prints its map, with Lua's own random numbers", async () => {
    const file = fileOf(
      "plain.lua",
      `math.randomseed(os.time())
      function generate(width, height)
        for _ = 1, height do
          for _ = 1, width do io.write(math.random() < 0.5 and "#" or ".") end
          print()
        end
      end
      generate(12, 2)
      os.exit(0)`,
    );
    const twin = `function generate() local rows = { "", "" }
      for cell = 0, 23 do rows[cell // 12 + 1] = rows[cell // 12 + 1] .. (math.random() < 0.5 and "#" or ".") end
      return rows end`;
    assert.deepEqual(await drawn(file, 41), await drawn(fileOf("twin.lua", twin), 41));
  });

  it("knows the names of LuaJIT and LÖVE", async () => {
    const file = fileOf(
      "love.lua",
      `function generate() return { a = bit.bxor(-1, 0xff, 1), b = bit.lshift(1, 31), c = require("bit").arshift(-8, 1),
        d = bit.tobit(2 ^ 32 + 5), e = math.pow(2, table.getn({ unpack({ 1, 2, 3 }) })), f = love.math.random(4, 4) } end`,
    );
    const { metrics } = await resultOf(["generate", file]);
    assert.deepEqual(metrics, { a: -255, b: -2147483648, c: -4, d: 5, e: 8, f: 4 });
  });
});

describe("serving a folder", () => {
  it("takes one generator in several files for one source", () =>
    served(within("game", CAVE), async (names, server) => {
      assert.deepEqual(names, ["game"]);
      assert.equal((await server.call("GET", "sources/game")).content, "grid");
    }));

  it("lists generators, and not the modules that they share", () => {
    const using = (module) => `local row = require "${module}"\nfunction generate() return { row } end`;
    const files = { "a.lua": using("shared"), "b.lua": using("lib.more"), "shared.lua": 'return "#."' };
    return served(within("game", { ...files, "lib/more.lua": 'return require "shared"' }), async (names, server) => {
      assert.deepEqual(names, ["a.lua", "b.lua"]);
      const { result } = await server.run({ kind: "generate", source: "b.lua" });
      assert.deepEqual(result.picture.rows, ["#."]);
    });
  });

  it("lists projects that have a folder each", () =>
    served({ ...within("game/one", CAVE), ...within("game/two", CAVE) }, (names) =>
      assert.deepEqual(names, ["one", "two"]),
    ));
});
