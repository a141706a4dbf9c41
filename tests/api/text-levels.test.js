import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  assertRefused,
  csvOf,
  fileOf,
  fixture,
  folderOf,
  needsShared,
  parseCsv,
  resultOf,
  shared,
} from "../support/program.js";

const LEVEL = "#####\n#..S#\n#.#.#\n#####\n";
const densities = async (words) =>
  Object.fromEntries(parseCsv(await csvOf(["era", ...words])).map((row) => [row.name, Number(row.density)]));

describe("a folder of text levels", () => {
  it("gives a row a level, and lists each one's size and tiles", async () => {
    assert.deepEqual(await densities([fixture("levels")]), { "cells.txt": 0.8, "door.txt": 0.85, "hall.txt": 0.7 });
    const { items } = await resultOf(["describe", fixture("levels")]);
    assert.deepEqual(items[1], { name: "door.txt", size: [5, 4], tiles: { "#": 17, ".": 2, "+": 1 } });
    assert.deepEqual((await resultOf(["generate", fixture("levels"), "--seed", 2])).rows, [
      "#####",
      "#.+.#",
      "#####",
      "#####",
    ]);
  });

  for (const [what, files] of Object.entries({
    CRLF: { "a.txt": LEVEL.replaceAll("\n", "\r\n") },
    "old Mac line ends": { "a.txt": LEVEL.replaceAll("\n", "\r") },
    "a byte-order mark": { "a.txt": `\uFEFF${LEVEL}` },
    "UTF-16": { "a.txt": Buffer.from(`\uFEFF${LEVEL}`, "utf16le") },
    "blank lines around it": { "a.txt": `\n${LEVEL}\n  \n\n` },
    "no last line end": { "a.txt": LEVEL.trim() },
    "blanks after its rows": { "a.txt": LEVEL.replace("S#", "S# \t") },
    "a README and litter beside it": {
      "a.txt": LEVEL,
      "README.txt": "abc\ndef\n",
      "notes.md": "# Hi",
      ".DS_Store": "\0",
    },
  }))
    it(`reads the same with ${what}`, async () => {
      assert.deepEqual(
        await resultOf(["describe", folderOf(files)]),
        await resultOf(["describe", folderOf({ "a.txt": LEVEL })]),
      );
    });

  it("sorts its files as a person would", async () => {
    assert.deepEqual(Object.keys(await densities([folderOf({ "l10.txt": LEVEL, "l9.txt": LEVEL })])), [
      "l9.txt",
      "l10.txt",
    ]);
  });

  it("reports a broken file by name and line, and loads the rest", async () => {
    const { samples, remarks } = await resultOf([
      "era",
      folderOf({ "a.txt": LEVEL, "b.txt": "###\n#?\n", "c.txt": `${LEVEL}\n${LEVEL}` }),
    ]);
    assert.equal(samples, 1);
    assert.match(remarks[0], /^b\.txt was left out: line 2 has 2 characters but line 1 has 3/);
    assert.match(remarks[1], /^c\.txt was left out: line 5 is empty/);
    await assertRefused(["era", fileOf("empty.txt", "")], /empty\.txt cannot be read: it is empty/);
    await assertRefused(["era", fileOf("photo.jpg", "x")], /not a generator or a kind of file/);
  });

  it("follows a legend, for the folder and for one level in it", async () => {
    const legend = JSON.stringify({ tiles: { "#": ["passable"], ".": ["solidtop"], S: ["Solid"] } });
    const folder = folderOf({ "a.txt": LEVEL, "game.json": legend });
    assert.deepEqual(await densities([folder]), { "a.txt": 0.05 });
    assert.deepEqual(await densities([join(folder, "a.txt")]), { "a.txt": 0.05 });
    await assertRefused(
      ["era", folderOf({ "a.txt": LEVEL, "game.json": legend.slice(0, -1) })],
      /game\.json is not valid JSON/,
    );
  });

  it("says what it assumed with no legend, and lets the user change it", async () => {
    assert.match((await resultOf(["era", fixture("levels")])).remarks[0], /solid tiles assumed to be: # /);
    assert.equal((await densities([fixture("levels"), "--solid", "#+"]))["door.txt"], 0.9);
    await assertRefused(["era", fixture("levels"), "--solid", "X"], /none of the solid tiles "X"/);
  });

  it("does not guess where the convention is not plain", async () => {
    const ladders = fileOf("a.txt", ".#.\nBbB\n");
    assert.deepEqual(Object.keys((await resultOf(["era", ladders])).metrics), ["symmetry", "tile_entropy"]);
    await assertRefused(["era", ladders, "--metrics", "density"], /Say which tiles are solid/);
  });

  it("keeps a level's name as text in a spreadsheet", async () => {
    assert.match(await csvOf(["era", folderOf({ "=1+1,x.txt": LEVEL })]), /\n"'=1\+1,x\.txt",0\.75,/);
  });

  for (const [folder, solid, count] of [
    ["vglc/smb", "XS?Q<>[]Bb", 15],
    ["vglc/lode_runner", "Bb", 150],
    ["mario/notch", "X#SCUL?@Q!DtT<>[]*Bb", 100],
  ])
    it(`measures the real levels of ${folder}`, needsShared, async () => {
      const path = shared(`data/${folder}`);
      const expected = readdirSync(path)
        .filter((name) => name.endsWith(".txt"))
        .map((name) => {
          const cells = [...readFileSync(join(path, name), "utf8").replaceAll("\n", "")];
          return [name, cells.filter((cell) => solid.includes(cell)).length / cells.length];
        });
      assert.equal(expected.length, count);
      assert.deepEqual(await densities([path]), Object.fromEntries(expected));
    });
});
