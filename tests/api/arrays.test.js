// Levels that are arrays of numbers: between separators, from NumPy, and in JSON.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { assertRefused, csvOf, fileOf, folderOf, parseCsv, resultOf } from "../support/program.js";
import { zipOf } from "../support/zip.js";

const ROWS = [
  ["1111", "1001", "1211"],
  ["1111", "1011", "0112"],
];
const LEVELS = ROWS.map((rows) => rows.map((row) => [...row].map(Number)));
const lines = (level, separator) => level.map((row) => `${row.join(separator)}\n`).join("");

async function rowsOf(path, ...words) {
  const { rows: count } = await resultOf(["describe", path, ...words]);
  const seeds = Array.from({ length: count }, (_, index) => index + 1);
  return Promise.all(seeds.map(async (seed) => (await resultOf(["generate", path, "--seed", seed, ...words])).rows));
}

describe("levels with separated cells", { concurrency: 2 }, () => {
  for (const [what, [ending, write]] of Object.entries({
    spaces: ["txt", (level) => lines(level, " ")],
    commas: ["csv", (level) => lines(level, ",")],
    "commas that end each row too": ["csv", (level) => lines(level, ",").replaceAll("\n", ",\r\n")],
    "quoted cells, above an empty row": ["csv", (level) => `${lines(level, ",").replace(/\d/g, '"$&"')},,,\n`],
    tabs: ["tsv", (level) => lines(level, "\t")],
    "NumPy's exponents": ["txt", (level) => lines(level, " ").replace(/\d/g, "$&.000000000000000000e+00")],
    "Python's brackets": ["txt", (level) => lines(level, ", ").replace(/.+/g, "[$&]")],
  }))
    it(`are read between ${what}`, async () =>
      assert.deepEqual(
        await rowsOf(folderOf({ [`a.${ending}`]: write(LEVELS[0]), [`b.${ending}`]: write(LEVELS[1]) })),
        ROWS,
      ));

  it("may be characters or long numbers, and a space may still be floor", async () => {
    const density = async (text, ...words) =>
      (await resultOf(["generate", fileOf("a.txt", text), ...words])).metrics.density;
    assert.equal(await density("# # # #\n# . . #\n"), 6 / 8);
    assert.equal(await density("12 -1  1\n 2 12 -1\n", "--solid", "12"), 2 / 6);
    assert.equal(await density("#####\n# # #\n"), 8 / 10);
  });

  it("are asked about where they could be a table", async () => {
    const either = fileOf("a.csv", lines(LEVELS[0], ","));
    await assertRefused(["era", either], /could be a level, or a table with no header. Set the option "read_as"/);
    assert.deepEqual(await rowsOf(either, "--read-as", "levels"), [ROWS[0]]);
    assert.equal((await resultOf(["era", either, "--read-as", "table"])).metrics.column_2.mean, 1);
    assert.equal((await resultOf(["describe", fileOf("a.csv", "5,70,3\n6,81,4\n9,64,1\n")])).kind, "table");
    await assertRefused(["era", fileOf("a.csv", "x,y\n1,2\n"), "--read-as", "levels"], /"read_as" does not apply/);
  });
});

const MAZE = ["11011", "00010", "01000", "11001"];
const OTHER = ["10001", "01010", "00100", "11111"];
const cellsOf = (rows) => rows.map((row) => [...row].map(Number));

describe("a grid from a spreadsheet, pandas or R", { concurrency: 2 }, () => {
  const plain = lines(cellsOf(MAZE), ",");
  const indexed = (first) =>
    lines(
      cellsOf(MAZE).map((row, y) => [first + y, ...row]),
      ",",
    );
  for (const [what, [text, name = "a.csv"]] of Object.entries({
    "a header and an index": [`,0,1,2,3,4\n${indexed(0)}`],
    "a header": [`0,1,2,3,4\n${plain}`],
    "an index": [indexed(0)],
    "R's names": [`"","V1","V2","V3","V4","V5"\n${indexed(1)}`],
    "a title": [`First cave,,,,\n${plain}`],
    "a line that names the separator": [`sep=;\n${lines(cellsOf(MAZE), ";")}`],
    "True and False": [plain.replaceAll("1", "True").replaceAll("0", "False")],
    blanks: [plain.replaceAll("0", "")],
    "a comment": [`# level 1\n${lines(cellsOf(MAZE), " ")}`, "a.txt"],
    "its size, over cells": [`5 4\n${lines(cellsOf(MAZE), " ")}`, "a.txt"],
    "its size, over characters": [`5 4\n${MAZE.join("\n")}`, "a.txt"],
  }))
    it(`may have ${what}`, async () => assert.deepEqual(await rowsOf(fileOf(name, text)), [MAZE]));

  it("is a table under names", async () =>
    assert.equal((await resultOf(["describe", fileOf("a.csv", `won,lost,a,b,c\n${plain}`)])).kind, "table"));
});

describe("a folder of several formats", { concurrency: 2 }, () => {
  const json = JSON.stringify(cellsOf(MAZE));
  const described = (files) => resultOf(["describe", folderOf(files)]);

  it("has all its levels read", async () => {
    const files = { "a.txt": OTHER.join("\n"), "b.json": json, "c.csv": lines(cellsOf(OTHER), ",") };
    assert.deepEqual(await rowsOf(folderOf(files)), [OTHER, MAZE, OTHER]);
  });

  it("has all its tables read", async () =>
    assert.equal((await described({ "a.csv": "x\n1\n", "b.json": '[{"x":2}]' })).rows, 2));

  for (const [name, text] of Object.entries({
    "notes.txt": "seed 4",
    "loss.txt": "a b\n0.5 1\n0.25 2\n",
    "c.dat": "",
    "c.json": "[",
  }))
    it(`keeps its levels beside ${name}, which is named`, async () => {
      const { items, notes } = await described({ "a.json": json, "b.json": json, [name]: text });
      assert.equal(items.length, 2);
      assert.ok(notes.some((note) => note.startsWith("Not read") && note.includes(name)));
    });

  it("leaves out an array that has none of its levels' tiles", async () => {
    const { items, notes } = await described({ "a.txt": "#.\n.#\n", "weights.json": json });
    assert.equal(items.length, 1);
    assert.match(notes.join(), /weights.json was left out/);
  });

  it("says what to do with a workbook or a packed file", async () => {
    assert.match(
      (await described({ "a.csv": "x\n1\n", "b.xlsx": "PK" })).notes.join(),
      /b.xlsx. Save the table as CSV/,
    );
    await assertRefused(["era", fileOf("a.csv.gz", "x")], /Unpack it first/);
  });
});

describe("a JSON object with several levels", { concurrency: 2 }, () => {
  const [maze, other] = [MAZE, OTHER].map(cellsOf);
  const saved = (value) => fileOf("a.json", JSON.stringify(value));
  for (const [what, value] of Object.entries({
    "by name": { one: maze, two: OTHER },
    "in objects": { one: { grid: maze, fun: 1 }, two: { grid: other, fun: 2 } },
    "in sets": { train: [maze], test: [other] },
    "in a column": { fun: { 0: 1, 1: 2 }, level: { 0: maze, 1: other } },
  }))
    it(`has them all read ${what}`, async () => assert.deepEqual(await rowsOf(saved(value)), [MAZE, OTHER]));

  it("is one level if they are its layers", async () => {
    const file = saved({ floor: other, walls: maze });
    assert.deepEqual(await rowsOf(file), [MAZE]);
    assert.deepEqual(await rowsOf(file, "--layer", "floor"), [OTHER]);
  });

  it("does not replace a measured metric with a number of that name", async () => {
    const { metrics } = await resultOf([
      "era",
      saved({ level: maze, density: 0.9 }),
      "--metrics",
      "density,table_density",
    ]);
    assert.deepEqual([metrics.density.mean, metrics.table_density.mean], [9 / 20, 0.9]);
  });
});

describe("NumPy's arrays", { concurrency: 2 }, () => {
  const folder = folderOf();
  const MANY = {
    plain: "a",
    bytes: "a.astype('u1')",
    big_endian: "a.astype('>i2')",
    halves: "a.astype('f2')",
    singles: "a.astype('f4')",
    fortran: "np.asfortranarray(a.astype(float))",
    one_channel: "a[:, None]",
    layers_last: "hot",
    layers_first: "hot.transpose(0, 3, 1, 2).astype(bool)",
    probabilities: "hot * 0.7 + 0.1",
    characters: "a.astype('U1')",
    strings: `np.array(${JSON.stringify(ROWS)})`,
  };
  const OTHERS = {
    one: "a[0]",
    one_layered: "hot[0]",
    heights: "a / 4",
    flat: "a.ravel()",
    objects: "np.array([[1], [1, 2]], dtype=object)",
    deep: "np.stack([a, a])",
    colours: "np.full((9, 12, 3), 255)",
    holed: "np.eye(6)[np.arange(108).reshape(9, 12) % 6] * (np.arange(108).reshape(9, 12, 1) > 0)",
    logits: "hot * 4 - 1",
  };
  before(() => {
    const saves = Object.entries({ ...MANY, ...OTHERS }).map(([name, array]) => `np.save("${name}", ${array})`);
    const script = `import numpy as np; a = np.array(${JSON.stringify(LEVELS)}); hot = np.eye(3)[a]
np.savez_compressed("set", levels=a, labels=[1, 2], starts=[[1, 2], [2, 1]])\n${saves.join("\n")}`;
    execFileSync("/usr/bin/python3", ["-c", script], { cwd: folder });
  });

  for (const name of Object.keys(MANY))
    it(`are many levels as ${name}`, async () => assert.deepEqual(await rowsOf(join(folder, `${name}.npy`)), ROWS));

  it("are one level with two dimensions, or with one-hot layers", async () => {
    for (const name of ["one", "one_layered"]) assert.deepEqual(await rowsOf(join(folder, `${name}.npy`)), [ROWS[0]]);
  });

  it("are read from an .npz, and what else is in it is named", async () => {
    const { items, notes } = await resultOf(["describe", join(folder, "set.npz")]);
    assert.deepEqual(
      items.map(({ name }) => name),
      ["set.npz/levels/0", "set.npz/levels/1"],
    );
    assert.match(notes.join(), /set.npz\/labels was left out: its shape is \(2\)/);
  });

  it("are refused, with the reason, where they are not tiles", async () => {
    const reasons = {
      heights: /holds 0.25/,
      flat: /shape is \(24\)/,
      colours: /do not add up to 1/,
      holed: /do not add up to 1/,
      logits: /do not add up to 1/,
      objects: /Python objects/,
      deep: /\(2, 2, 3, 4\)/,
    };
    for (const [name, reason] of Object.entries(reasons))
      await assertRefused(["era", join(folder, `${name}.npy`)], reason);
  });
});

describe("levels in JSON", { concurrency: 2 }, () => {
  const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
  const hot = LEVELS.map((level) => level.map((row) => row.map((tile) => [0, 1, 2].map((layer) => +(layer === tile)))));
  for (const [what, files] of Object.entries({
    "an array each": { "a.json": JSON.stringify(LEVELS[0], null, 2), "b.json": JSON.stringify(LEVELS[1]) },
    "one array": { "a.json": JSON.stringify(LEVELS) },
    "one-hot layers": { "a.json": JSON.stringify(hot) },
    "lists of rows": { "a.json": JSON.stringify({ levels: ROWS }) },
    "a list of objects": {
      "a.json": JSON.stringify(
        LEVELS.map((grid) => ({
          path: [
            [0, 1],
            [1, 1],
          ],
          grid,
        })),
      ),
    },
    "a line each": { "a.jsonl": jsonLines(LEVELS) },
    "text on a line each": { "a.jsonl": jsonLines(ROWS.map((rows) => ({ level: rows.join("\n") }))) },
    "a zip": { "a.zip": zipOf({ "a.json": JSON.stringify(LEVELS) }) },
  }))
    it(`are read from ${what}`, async () => assert.deepEqual(await rowsOf(folderOf(files)), ROWS));

  it("may differ in size", async () =>
    assert.deepEqual(await rowsOf(fileOf("a.json", "[[[1,0],[0,1]],[[1,1,1],[0,0,0]]]")), [
      ["10", "01"],
      ["111", "000"],
    ]));

  it("keep the names and numbers beside them, and a line with no level is named", async () => {
    const entries = LEVELS.map((map, index) => ({ name: `cave ${index}`, seed: 7, metrics: { fun: index / 2 }, map }));
    const file = fileOf("a.jsonl", jsonLines([...entries, { seed: 9, fun: 4 }]));
    const rows = parseCsv(await csvOf(["era", file, "--solid", "1"]));
    assert.deepEqual(
      rows.map(({ name, fun, density }) => [name, Number(fun), Number(density)]),
      [
        ["cave 0", 0, 9 / 12],
        ["cave 1", 0.5, 9 / 12],
      ],
    );
    assert.match((await resultOf(["describe", file])).notes.join(), /a.jsonl:3 was left out: it has no level/);
    assert.equal((await resultOf(["describe", file, "--read-as", "table"])).rows, 3);
  });

  it("are not a path or a list of tags beside some metrics", async () => {
    const entry = {
      fun: 1,
      tags: ["dark", "deep"],
      path: [
        [0, 0],
        [0, 1],
        [1, 1],
        [2, 1],
        [2, 2],
      ],
    };
    assert.equal((await resultOf(["describe", fileOf("a.jsonl", jsonLines([entry]))])).kind, "table");
  });
});
