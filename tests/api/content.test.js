import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import {
  assertNear,
  assertRefused,
  csvOf,
  fileOf,
  fixture,
  folderOf,
  parseCsv,
  resultOf,
  run,
} from "../support/program.js";
import { useServer } from "../support/server.js";

const clients = folderOf();
before(async () => {
  for (const language of ["python", "javascript"]) await run(["client", language], { cwd: clients });
});
const options = { env: { PYTHONPATH: clients, PATH: `/usr/bin:${process.env.PATH}` } };

const inLua = (body) => fileOf("made.lua", `function generate(seed) ${body} end`);
const inC = (type, body, more = "") =>
  fileOf(
    "made.c",
    `#include <rangefinder.h>\nstatic ${type} *make(rf_sample *s) { ${body} }\nRF_GENERATOR(make);\n${more}`,
  );
const inPython = (value, more = "") =>
  fileOf("made.py", `import numpy as np, rangefinder as rf\n${more}\nrf.generator(lambda seed: ${value})\nrf.run()`);
const inJavaScript = (value, more = "") =>
  fileOf(
    "made.mjs",
    `import { run } from "${clients}/rangefinder.mjs";\nrun({ generate: (_, { seed }) => (${value}), ${more} });`,
  );
const asCommand = (value) =>
  fileOf("made.command", JSON.stringify({ run: `cat ${fileOf("out.json", JSON.stringify(value))}` }));

const metricsOf = async (path, ...words) => (await resultOf(["generate", path, ...words], options)).metrics;

const KINDS = {
  heights: {
    value: [
      [0.5, 0, 0],
      [0, 0, 2.5],
    ],
    lua: "{ { 0.5, 0, 0 }, { 0, 0, 2.5 } }",
    c: ["rf_heights", "rf_heights *h = rf_heights_new(s, 3, 2); h->cells[0] = 0.5; h->cells[5] = 2.5; return h;"],
    metrics: { height_mean: 0.5, height_sd: Math.sqrt(5 / 6), roughness: 6 / 7, peaks: 2 },
  },
  graph: {
    value: { nodes: ["a", "b", "c", "d", "e"], edges: [[0, 1], [1, 2], { from: "c", to: "a" }, [2, 3]] },
    lua: `{ nodes = { "a", "b", "c", "d", "e" }, edges = { { 1, 2 }, { 2, 3 }, { from = "c", to = "a" }, { 3, 4 } } }`,
    c: [
      "rf_graph",
      `rf_graph *g = rf_graph_new(s); for (int i = 0; i < 5; i++) rf_graph_add_node(g, "room");
      for (int i = 0; i < 3; i++) rf_graph_add_edge(g, i, (i + 1) % 3); rf_graph_add_edge(g, 2, 3); return g;`,
    ],
    metrics: { diameter: 2, leaves: 1, nodes: 5, edges: 4, components: 2, cycles: 1 },
  },
  record: {
    value: { gold: 3, rarity: "rare", runes: [1, 2], stats: { hp: 0.5 } },
    lua: `{ gold = 3, rarity = "rare", runes = { 1, 2 }, stats = { hp = 0.5 } }`,
    c: [
      "rf_record",
      `rf_record *r = rf_record_new(s); rf_record_set_number(r, "gold", 3); rf_record_set_text(r, "rarity", "rare");
      rf_record_set_number(r, "runes_count", 2); rf_record_set_number(r, "stats.hp", 0.5); return r;`,
      `RF_FIELDS("gold", "rarity=common|rare", "runes_count", "stats.hp");`,
    ],
    metrics: { gold: 3, rarity: "rare", runes_count: 2, "stats.hp": 0.5 },
  },
  text: {
    value: "Ab ab-c ab",
    lua: `"Ab ab-c ab"`,
    c: ["rf_text", `return rf_text_new(s, "Ab ab-c ab");`],
    metrics: {
      characters: 10,
      words: 3,
      word_length: 8 / 3,
      distinct_words: 2 / 3,
      character_entropy: 2.446439344671015,
    },
  },
};

describe("content", () => {
  for (const [kind, { value, lua, c, metrics }] of Object.entries(KINDS))
    it(`of the kind ${kind} has the same stock metrics from every language`, async () => {
      const json = JSON.stringify(value);
      for (const path of [inLua(`return ${lua}`), inC(...c), inPython(json), inJavaScript(json), asCommand(value)]) {
        const found = await metricsOf(path);
        assert.deepEqual(Object.keys(found), Object.keys(metrics), path);
        for (const [name, expected] of Object.entries(metrics))
          if (typeof expected === "string") assert.equal(found[name], expected);
          else assertNear(found[name], expected, 1e-12, `${name} of ${path}`);
      }
    });

  it("is a grid if its numbers are whole, however they are held", async () => {
    for (const path of [
      inPython("np.array([[1.0, 0.0], [0.0, 0.0]])"),
      inPython("list(np.array([[1, 0], [0, 0]]))"),
      inPython("[[1.0, 0], [-1, 500]]"),
      inPython(`[["wall", "floor"], ["lava", "floor"]]`),
      inJavaScript("[Uint8Array.of(1, 0), Float32Array.of(0, 0)]"),
      inLua("return { [0] = { [0] = true, false }, { [0] = false, false } }"),
    ])
      assert.equal((await metricsOf(path)).density, 0.25, path);
    assert.equal((await metricsOf(inLua("return { { 1, 3 } }"), "--read-as", "heights")).height_mean, 2);
  });

  it("of no kind says why it has no metrics, and still takes its author's", async () => {
    for (const [path, why] of [
      [inLua("return { 1, 2 }"), /a list of numbers/],
      [inPython("np.zeros((2, 2, 2))"), /three or more/],
      [inPython("object()"), /object object/],
    ])
      assert.match((await resultOf(["era", path, "--samples", 3], options)).remarks.join(), why);
    const cyclic = "(() => { const room = { doors: 2 }; room.self = room; return room; })()";
    assert.deepEqual(await metricsOf(inJavaScript(cyclic, "metrics: { doors: (room) => room.doors }")), { doors: 2 });
  });

  it("that cannot be read fails with the cause", async () => {
    for (const [path, cause] of [
      [inLua("local room = {} room.self = room return room"), /cyclic/],
      [inJavaScript("(() => { const room = {}; room.self = room; return room; })()"), /cyclic/],
      [inPython("room", "room = {}\nroom['self'] = room"), /cyclic/],
      [inLua(`return { nodes = { "a" }, edges = { { 1, 2 } } }`), /edge 1 leads to 2, and there is no such node/],
      [asCommand({ nodes: ["a", "a"], edges: [["a", "a"]] }), /several nodes have that name/],
      [inPython("[[0.5, 1], [0.5]]"), /row 2 has 1 cells but row 1 has 2/],
    ])
      assert.match((await run(["generate", path], options)).stderr, cause, path);
  });

  it("is exported as it was made", async () => {
    for (const [kind, file, expected] of [
      ["heights", "seed_1.csv", "0.5,0,0\n0,0,2.5\n"],
      ["text", "seed_1.txt", "Ab ab-c ab\n"],
      ["graph", "seed_1.json"],
      ["record", "seed_1.json"],
    ]) {
      const zip = join(folderOf(), "out.zip");
      await run(["export", asCommand(KINDS[kind].value), "--seeds", 1, "--out", zip]);
      const read = `import sys, zipfile; sys.stdout.buffer.write(zipfile.ZipFile("${zip}").read("${file}"))`;
      const text = execFileSync("python3", ["-c", read], { encoding: "utf8" });
      assert.deepEqual(expected ? text : JSON.parse(text), expected ?? KINDS[kind].value);
    }
  });
});

describe("a category", () => {
  // No first sample is mythic.
  const loot = inLua(
    `return { gold = seed, rarity = seed % 500 == 0 and "mythic" or seed % 500 == 499 and "=odd, one" or seed % 5 == 0 and "rare" or "common" }`,
  );
  const words = ["era", loot, "--seeds", "1..1000"];
  const server = useServer();

  it("is counted, written and filtered by its text, however rare that is", async () => {
    assert.deepEqual((await resultOf(words)).metrics.rarity.counts, {
      common: 798,
      rare: 198,
      mythic: 2,
      "=odd, one": 2,
    });
    assert.match(await csvOf(words), /^499,499,"'=odd, one",\n500,500,mythic,$/m);
    assert.deepEqual(
      parseCsv(await csvOf([...words, "--where", 'rarity = "mythic"'])).map(({ seed }) => seed),
      ["500", "1000"],
    );
    assert.equal((await resultOf([...words, "--derive", 'is_rare = rarity = "rare"'])).metrics.is_rare.mean, 0.198);
  });

  it("is an axis with a bin for each text, and is stored", async () => {
    await resultOf([...words, "--server", server.link]);
    const [{ id }] = (await server.call("GET", "jobs")).jobs;
    const { x } = await server.call("POST", `jobs/${id}/plot`, { x: "rarity", y: "gold" });
    assert.deepEqual([x.choices.names, x.step, x.range], [["common", "rare", "(other)"], 1, [-0.5, 2.5]]);
    const { rows } = await server.call("POST", `jobs/${id}/rows`, { rows: [499] });
    assert.deepEqual([rows[0].metrics.rarity, rows[0].picture.value.gold], ["mythic", 500]);
  });

  it("that only later samples have gets a remark", async () => {
    const { remarks } = await resultOf([
      "era",
      inLua("return { gold = 1, curse = seed > 900 or nil }"),
      "--seeds",
      "1..1000",
    ]);
    assert.match(remarks.join(), /"curse", which the first ones lacked/);
  });
});

describe("a metric function", () => {
  it("may give many values, in every language", async () => {
    const lua = (name) => `rf.metric(${name}, function(map) return { size = #map, kind = "cave" } end)`;
    const grid = `function generate() return { "#.", ".." } end\n`;
    for (const words of [
      [fileOf("many.lua", grid + lua('"info"'))],
      [fileOf("plain.lua", grid), "--with", fileOf("added.lua", lua('{ "size", "kind=cave|hall" }'))],
      [inPython(`["#.", ".."]`, `@rf.metric\ndef info(rows): return {"size": np.int64(len(rows)), "kind": "cave"}`)],
      [inJavaScript(`["#.", ".."]`, `metrics: { info: (rows) => ({ size: rows.length, kind: "cave" }) }`)],
      [
        inC(
          "rf_grid",
          "return rf_grid_new(s, 2, 2);",
          `static void info(const rf_grid *g, rf_record *r) {
        rf_record_set_number(r, "size", rf_grid_height(g)); rf_record_set_text(r, "kind", "cave"); }\nRF_METRICS(info, "size", "kind=cave");`,
        ),
      ],
    ])
      assert.deepEqual(await metricsOf(...words, "--metrics", "size,kind"), { size: 2, kind: "cave" }, words[0]);
  });
});

describe("against a plain search and NetworkX", () => {
  const check = async (kind, ...words) => {
    const script = fixture("programs/reference_levels.py");
    const env = { ...options.env, KIND: kind };
    const rows = parseCsv(await csvOf(["era", script, "--seeds", "1..1500", ...words], { env }));
    const names = Object.keys(rows[0]).filter((name) => name.startsWith("true_"));
    for (const row of rows)
      for (const name of names)
        assert.equal(row[name.slice("true_".length)], row[name], `${name}, seed ${row.seed}: ${row.error}`);
    assert.deepEqual([...new Set(rows.map((row) => row.solvable))].sort(), ["0", "1"]);
    assert.ok(names.length >= 3);
  };
  it("grids with keys and doors measure the same", () => check("grid", "--roles", "start=@,exit=>,key=k,door=+"));
  it("graphs measure the same", () => check("graph"));
  it("graphs with one-way edges measure the same", () => check("directed"));
});

describe("a level with roles", () => {
  const level = fileOf("level.txt", "k@+.>\n#####\n..#.#\n");

  it("shows its solution, and what cannot be reached", async () => {
    const { picture, metrics } = await resultOf([
      "generate",
      level,
      "--solid",
      "#",
      "--roles",
      "start=@, exit=>, key=k, door=+",
    ]);
    assert.deepEqual(
      [picture.solution, picture.unreachable],
      [
        [1, 0, 1, 2, 3, 4],
        [10, 2, 13, 1],
      ],
    );
    assert.deepEqual([metrics.solvable, metrics.solution_length, metrics.unreachable_share], [1, 5, 3 / 8]);
  });

  it("has them by its tiles' names, where a door is locked only in a game with keys", async () => {
    const tiles = `rf.tile("S", "start") rf.tile("E", "Exit") rf.tile("D", "door", true) function generate() return { "SDE", "###" } end `;
    assert.equal((await metricsOf(fileOf("a.lua", tiles))).solvable, 1);
    assert.equal((await metricsOf(fileOf("a.lua", `${tiles} rf.tile("k", "key")`))).solvable, 0);
  });

  it("is asked for them, and refuses what is no role", async () => {
    await assertRefused(["era", "cave", "--metrics", "solvable"], /option "roles"/);
    await assertRefused(["era", level, "--roles", "begin=@"], /"begin" is not a role/);
    await assertRefused(["era", "terrain", "--roles", "start=@"], /does not apply/);
  });
});

describe("a vector parameter", () => {
  const script = (declared, more = "") =>
    fileOf(
      "net.py",
      `import numpy as np, rangefinder as rf\n@rf.generator(z=${declared})\n${more}\ndef net(z):
    ${more ? `return [{"mean": each.mean(), "first": each[0], "is_many": len(z) > 1} for each in z]` : `return {"mean": z.mean(), "first": z[0]}`}\nrf.run()`,
    );

  it("is drawn from its prior, and a row's can be set again", async () => {
    const path = script("rf.normal(1024, 1, 2)");
    const { metrics } = await resultOf(["rera", path, "--samples", 400], options);
    assertNear(metrics.mean.mean, 1, 0.02);
    assertNear(metrics.first.sd, 2, 0.3);
    const [row] = parseCsv(await csvOf(["rera", path, "--samples", 1], options));
    const z = Array.from({ length: 1024 }, (_, place) => row[`z[${place}]`]);
    assert.equal((await metricsOf(path, "--set", `z=${z}`)).mean, Number(row.mean));
    assert.deepEqual(await metricsOf(path, "--set", "z[0]=3"), { mean: 1 + 2 / 1024, first: 3 });
  });

  it("is tuned, and keeps to each number's own bounds", async () => {
    const path = script("[(0.0, 1.0)] * 7 + [(5.0, 6.0)]");
    const { parameters } = await resultOf(["tune", path, "--target", "first=0.9", "--budget", 1500], options);
    assertNear(parameters.z[0], 0.9, 0.02);
    assert.ok(parameters.z[7] >= 5);
    assert.match((await run(["era", path, "--set", "z=0.1,0.2"], options)).stderr, /list of 8 numbers/);
    assert.match((await run(["era", script("rf.normal(1025)")], options)).stderr, /from 1 to 1024 numbers/);
  });

  it("comes in batches, with the same rows", async () => {
    const rowsOf = async (path) => parseCsv(await csvOf(["rera", path, "--samples", 300], options));
    const [single, batched] = [
      await rowsOf(script("rf.uniform(4)")),
      await rowsOf(script("rf.uniform(4)", "@rf.batched(16)")),
    ];
    assert.deepEqual(
      batched.map(({ mean }) => mean),
      single.map(({ mean }) => mean),
    );
    assert.ok(batched.filter((row) => row.is_many === "1").length > 200);
  });

  it("may wait for a program as long as the user allows", async () => {
    const slow = inPython("'a word'", "import time; time.sleep(600)");
    assert.match(
      (await run(["era", slow, "--startup", 0.1], options)).stderr,
      /timed out after 0.1 s \(--startup allows longer/,
    );
  });
});

describe("a JavaScript module's exported settings", () => {
  it("are discovered", async () => {
    const cwd = folderOf({
      "cave.mjs": `export const settings = { fill: 0.4, unused: 3 };
        export const cave = () => Array.from({ length: 12 }, () => Array.from({ length: 12 }, () => Math.random() < settings.fill));`,
      "glue.mjs": `import { run } from "${clients}/rangefinder.mjs";\nimport { cave } from "./cave.mjs";\nawait run({ generate: cave });`,
    });
    const { expose } = await resultOf(["discover", "glue.mjs"], { cwd });
    assert.match(expose, /^(\w+=)?settings\.fill:[^,]*$/);
    const { metrics } = await resultOf(
      ["generate", "glue.mjs", "--expose", "fill=settings.fill:0.0:1.0", "--set", "fill=1"],
      { cwd },
    );
    assert.equal(metrics.density, 1);
  });
});
