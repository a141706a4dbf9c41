// State that a generator carries between samples, randomness that ignores the seed, and rows that hang.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { sql } from "../support/crashes.js";
import { assertNear, csvOf, fileOf, folderOf, parseCsv, resultOf, ROOT } from "../support/program.js";
import { Server, useServer } from "../support/server.js";

const inC = (top, body) =>
  fileOf(
    "mine.c",
    `#include <rangefinder.h>
     #include <string.h>
     ${top}
     static rf_grid *make(rf_sample *sample) { rf_grid *map = rf_grid_new(sample, 20, 20); ${body} return map; }
     RF_GENERATOR(make);`,
  );

const inLua = (top, body) =>
  fileOf("mine.lua", `${top}\nfunction generate() local map = rf.grid(20, 20) ${body} return map end`);

function program(name, code) {
  const client = `rangefinder.${name.split(".").at(-1)}`;
  return join(folderOf({ [name]: code, [client]: readFileSync(join(ROOT, "generators/clients", client)) }), name);
}

describe("state that is carried between samples", { concurrency: 2 }, () => {
  const rarely = (place) =>
    `if math.random() < 0.01 then ${place} = (${place} or 0) + 1 end map:scatter(0.3 + 0.1 * (${place} or 0))`;
  const LEAKS = {
    "a static in C": [
      "retries",
      inC(
        "",
        "static int retries; retries += rf_random(sample) < 0.01; rf_grid_scatter(sample, map, 0.3 + 0.1 * retries);",
      ),
    ],
    "memory that C allocated": [
      "counts",
      inC(
        "static int *counts;",
        `if (!counts) counts = calloc(4, sizeof *counts);
         *counts += rf_random(sample) < 0.01; rf_grid_scatter(sample, map, 0.3 + 0.1 * *counts);`,
      ),
      "rarely shown",
    ],
    "a local in Lua": ["retries", inLua("local retries = 0", rarely("retries"))],
    "a global in Lua": ["retries", inLua("retries = 0", rarely("retries"))],
    "a global that Lua makes late": ["retries", inLua("", rarely("retries"))],
    "a field deep in a table": ["stats", inLua("local stats = { tries = {} }", rarely("stats.tries.count"))],
    "a field under a metatable on the globals": [
      "stats",
      inLua("stats = {} setmetatable(_G, { __index = {} })", rarely("stats.count")),
    ],
    "a counter beside large tables": [
      "retries",
      inLua(
        "local retries, sizes = 0, {} for i = 1, 3000 do sizes[i] = i end",
        `${rarely("retries")} map:set(1, 1, sizes[1])`,
      ),
      "rarely shown",
    ],
  };
  for (const [what, [variable, path, isRarelyShown]] of Object.entries(LEAKS))
    it(`puts back ${what}, so that each row is what a new process makes`, async () => {
      const words = ["era", path, "--samples", 1500];
      const { metrics, repeatable, remarks } = await resultOf(words);
      // One sample in a hundred has the chance 0.4.
      assertNear(metrics.density.mean, 0.301, 0.004);
      assert.equal(repeatable, true);
      if (!isRarelyShown) assert.match(remarks.join(), new RegExp(`leaves in "${variable}" would change the next`));
      assert.equal(await csvOf([...words, "--workers", 1]), await csvOf([...words, "--workers", 3]));
    });

  it("runs a program that was written to make one level and exit", async () => {
    const once = inC(
      "static char dug[400]; static int count;",
      `rf_grid_fill(map, 0, 0, 20, 20, RF_WALL);
       while (count < 100) { int cell = rand() % 400; count += !dug[cell]; dug[cell] = 1; rf_grid_set(map, cell % 20, cell / 20, RF_FLOOR); }`,
    );
    const { metrics } = await resultOf(["era", once, "--samples", 50]);
    assert.deepEqual([metrics.density.min, metrics.density.max], [0.75, 0.75]);
  });

  it("frees what a sample allocated, however it was grown, copied or overrun", async () => {
    const messy = inC(
      "static char *list;",
      `for (int size = 1; size < 300; size += 7) list = realloc(list, size);
       char *kept = strdup("kept"), *freed = strndup("freed", 3);
       free(freed); free(malloc(1)); free(NULL);
       rf_grid_fill(map, 0, 0, 20, strlen(kept), RF_WALL);`,
    );
    const { failed, metrics } = await resultOf(["era", messy, "--samples", 200]);
    assert.deepEqual([failed, metrics.density.max], [0, 0.2]);
  });

  it("says nothing of scratch variables, or of a table that is filled on first use", async () => {
    const cached = inC(
      "static double *table; static int scratch[9];",
      `if (!table) { table = malloc(50000 * sizeof *table); for (int i = 0; i < 50000; i++) table[i] = 0.25 + 0.01 * sin(i); }
       scratch[0] = rand() % 50000; rf_grid_scatter(sample, map, table[scratch[0]]);`,
    );
    const { metrics, repeatable, remarks } = await resultOf(["era", cached, "--samples", 2000]);
    assertNear(metrics.density.mean, 0.25, 0.003);
    assert.deepEqual([repeatable, remarks], [true, []]);
  });

  it("puts back the state of a mix's members, and of added metrics", async () => {
    const folder = folderOf({
      "a.lua": readFileSync(LEAKS["a local in Lua"][1]),
      "both.mix": '{"members": [{"source": "a.lua"}, {"source": "a.lua"}]}',
      "calls.lua": 'local calls = 0 rf.metric("calls", function() calls = calls + 1 return calls end)',
    });
    const { metrics } = await resultOf(["era", "both.mix", "--with", "calls.lua", "--samples", 1500], { cwd: folder });
    assertNear(metrics.density.mean, 0.301, 0.004);
    assert.equal(metrics.calls.max, 1);
  });

  it("puts back a count of the samples, which is not chance", async () => {
    const counting = fileOf("ids.lua", "local id = 0 function generate() id = id + 1 return { id = id } end");
    assert.equal((await resultOf(["era", counting])).metrics.id.max, 1);
  });

  it("leaves a private random number generator running, and names it", async () => {
    const own = inC(
      "static unsigned state = 1;",
      "state = state * 1664525 + 1013904223; rf_grid_fill(map, 0, 0, 20, (state >> 16) % 21, RF_WALL); rf_grid_set(map, rand() % 20, 0, rand() % 2);",
    );
    const { metrics, repeatable, remarks } = await resultOf(["era", own, "--samples", 2000]);
    assertNear(metrics.density.sd, Math.sqrt((21 ** 2 - 1) / 12) / 20, 0.02);
    assert.equal(repeatable, false);
    assert.match(remarks.join(), /comes not from the seed.* in "state"/);
  });
});

describe("the repeatability check", { concurrency: 2 }, () => {
  const unseeded = program(
    "mine.mjs",
    `import { randomInt } from "node:crypto";
     import { run } from "./rangefinder.mjs";
     const side = Array.from({ length: 12 });
     run({ parameters: { odds: { default: 50, min: 10, max: 90 } },
           generate: ({ odds }) => side.map(() => side.map(() => randomInt(100) < odds)) });`,
  );
  for (const words of [
    ["era"],
    ["rera", "--samples", 100],
    ["generate"],
    ["describe"],
    ["tune", "--target", "density=0.4", "--budget", 200],
  ])
    it(`finds unseeded randomness in ${words[0]}, with nothing stored`, async () => {
      const { repeatable, remarks } = await resultOf([words[0], unseeded, ...words.slice(1)]);
      assert.equal(repeatable, false);
      assert.match(remarks.join(), /not repeatable: seed \d+ was made twice/);
    });

  it("finds state that builds up only late in a run, and then shares none of its rows", async () => {
    const late = program(
      "mine.py",
      `import random, rangefinder as rf
made = 0
@rf.generator
def level():
    global made
    made += 1
    return [[random.random() < 0.3 or made > 300 for x in range(8)] for y in range(8)]
rf.run()`,
    );
    const { repeatable, remarks } = await resultOf(["era", late, "--samples", 1000, "--workers", 1]);
    assert.equal(repeatable, false);
    assert.match(remarks.join(), /density was 0\.\d+ and then 1\b.*its samples change "made"/);

    const data = folderOf();
    const drifting = inLua(
      "",
      "math.made = (math.made or 0) + 1 map:scatter(math.made % 100000 > 3000 and math.made / 1e5 or 0.3)",
    );
    const stored = await resultOf(["era", drifting, "--samples", 10000, "--workers", 1, "--data", data]);
    assert.equal(stored.repeatable, false);
    assert.equal(sql(data, "SELECT count(*), count(key) FROM series"), "1|0");
  });

  it("finds a flag that one sample in ten leaves for the next", async () => {
    const boss = program(
      "mine.mjs",
      `import { run } from "./rangefinder.mjs";
       let boss = false;
       run({ generate() { const row = boss ? "##" : "#."; boss = Math.random() < 0.1; return [row]; } });`,
    );
    for (const seed of [1, 2, 3]) assert.equal((await resultOf(["era", boss, "--seed", seed])).repeatable, false);
  });

  it("leaves no trace of the sample that a Python program introduces itself with", async () => {
    const sticky = program(
      "mine.py",
      `import rangefinder as rf
cache = {}
@rf.generator(walls=(0, 4))
def level(walls=1): return cache.setdefault("level", ["#" * walls + "." * (4 - walls)])
rf.run()`,
    );
    assert.equal((await resultOf(["era", sticky, "--set", "walls=3", "--samples", 9])).metrics.density.min, 0.75);
  });

  it("calls the bundled generators repeatable, and says nothing of files", async () => {
    assert.equal((await resultOf(["era", "dungeon"])).repeatable, true);
    assert.equal((await resultOf(["era", fileOf("a.csv", "a,b\n1,2\n")])).repeatable, undefined);
  });
});

describe("a program", { concurrency: 2 }, () => {
  const PROGRAMS = {
    "mine.py": `import rangefinder as rf
@rf.generator
def level(): return [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
@rf.visualiser
def draw(level): raise ValueError("no paint")
rf.run()`,
    "mine.mjs": `import { run } from "./rangefinder.mjs";
      run({ generate: () => [[1, 1, 1], [1, 0, 1], [1, 1, 1]], visualise() { throw new Error("no paint"); } });`,
  };
  for (const [name, code] of Object.entries(PROGRAMS))
    it(`says of ${name} that 1 was taken for a wall, and that only its visualiser failed`, async () => {
      const assumed = await resultOf(["generate", program(name, code)]);
      assert.equal(assumed.metrics.density, 8 / 9);
      assert.match(assumed.remarks.join(), /1 was taken for a wall.*visualiser failed.*no paint/);
      const told = await resultOf(["era", program(name, code), "--solid", 0, "--samples", 2]);
      assert.deepEqual([told.metrics.density.max, told.remarks], [1 / 9, []]);
    });
});

describe("the cache key", () => {
  it("has the versions of what makes the rows", async () => {
    const runtimeOf = async (source) => (await resultOf(["describe", source])).runtime;
    assert.match((await runtimeOf("melody")).lua, /^5\.4\.\d+$/);
    assert.match((await runtimeOf("river")).clingo, /^5\.\d+\.\d+$/);
    assert.match((await runtimeOf("cave")).gcc, /\d+\.\d+\.\d+$/);
  });

  it("gives a mix a new version when a member that it follows is saved", async () => {
    const server = await new Server().start();
    const save = (chance) => server.save("part.lua", `function generate() return rf.grid(9, 9):scatter(${chance}) end`);
    const densityOf = async (source) =>
      (await server.run({ kind: "era", source, samples: 5 })).result.metrics.density.mean;
    await save(0);
    await server.call("PUT", "sources/blend", {
      files: [{ name: "a.mix", text: '{"members": [{"source": "part.lua"}]}' }],
    });
    await server.save("pinned.mix", '{"members": [{"source": "part.lua@1"}]}');
    assert.equal(await densityOf("blend"), 0);
    await save(1);
    assert.deepEqual(await Promise.all(["blend", "blend@1", "pinned.mix"].map(densityOf)), [1, 0, 0]);
    await server.stop();
  });
});

describe("a preview", () => {
  const server = useServer();

  async function preview(request) {
    const client = await server.connect();
    client.send({ as: "plot", preview: request, gallery: 24 });
    const frame = await client.next(({ state, error }) => state === "done" || error);
    client.close();
    return frame;
  }

  it("sets endless samples aside, however long the time-out", async () => {
    const code = (hang) => `function generate() local roll = math.random() ${hang} return roll end
      rf.metric("roll", function(roll) return roll end)`;
    await server.save("hangs.lua", code("while roll < 0.01 do end"));
    await server.save("sound.lua", code(""));
    const rolls = parseCsv(await server.csv(await server.run({ kind: "era", source: "sound.lua", samples: 1000 })));
    const { result } = await preview({ kind: "era", source: "hangs.lua", samples: 1000, timeout: 3600 });
    assert.equal(result.failed, rolls.filter(({ roll }) => roll < 0.01).length);
    assert.match(result.remarks.join(), /set them aside.*waits 3600 s/);
  });

  it("fails no row because its picture could not be drawn", async () => {
    await server.save(
      "unseen.lua",
      'function generate() return rf.grid(9, 9):scatter(0.3) end rf.visualiser(function() error("no paint") end)',
    );
    const { result } = await preview({ kind: "era", source: "unseen.lua", samples: 50 });
    assert.deepEqual([result.failed, result.repeatable], [0, true]);
    const shown = await server.run({ kind: "generate", source: "unseen.lua" });
    assert.match(shown.result.picture.text, /visualiser failed: unseen\.lua:1: no paint/);
  });
});
