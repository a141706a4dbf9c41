import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  blankMap,
  changedCells,
  changedShare,
  endsFor,
  hasSameRegions,
  keptShare,
  measure,
  patternLikeness,
  textOf,
} from "../support/maps.js";
import {
  assertRefused,
  fileOf,
  fixture,
  folderOf,
  needsShared,
  OPTIMISED,
  resultOf,
  shared,
} from "../support/program.js";

const only = (name) => ["innovation", "objective", "user-map"].flatMap((each) => [`--${each}`, Number(each === name)]);
const suggest = (rows, words, options) => resultOf(["suggest", fileOf("map.txt", textOf(rows)), ...words], options);
const quickly = { program: OPTIMISED };
const DUNGEON = fixture("maps/dungeon.lua");
const dungeonText = readFileSync(DUNGEON, "utf8");

async function written(source, name, words = [], options) {
  const out = join(folderOf(), name);
  const result = await resultOf(["suggest", source, "--out", out, ...words], options);
  return { ...result, out, text: readFileSync(out, "latin1") };
}

function assertRespected({ original, rows, locks }) {
  assert.deepEqual(
    changedCells(original, rows).filter(([x, y]) => locks[y][x] === "x"),
    [],
  );
  if (!original.join("").includes(".")) return;
  assert.ok(keptShare(original, rows) >= 0.6);
  assert.ok(hasSameRegions(original, rows));
}

describe("suggest", () => {
  for (const goal of ["halls", "rooms"])
    it(`fills an empty map with ${goal}, wherever its start and exit are`, async () => {
      for (let seed = 1; seed <= 12; seed++) {
        const blank = blankMap(
          seed === 2
            ? [
                [0, 0],
                [31, 31],
              ]
            : endsFor(seed),
          32,
          seed === 3 ? "." : "#",
        );
        const { rows, playable } = await suggest(
          blank,
          [...only("objective"), "--goal", goal, "--seed", seed],
          seed > 2 ? quickly : {},
        );
        const found = measure(rows);
        const meetsGoal =
          goal === "halls" ? found.narrow >= 0.9 && found.winding >= 1.3 : found.roomy >= 0.55 && found.rooms >= 4;
        assert.ok(
          playable && found.reachable === 1 && found.floorShare >= 0.25 && found.floorShare <= 0.65 && meetsGoal,
          textOf(rows),
        );
      }
    });

  it("gives the same map for the same seed, and another for another", async () => {
    const blank = blankMap(endsFor(1));
    const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => suggest(blank, ["--seed", seed], quickly)));
    assert.deepEqual(first, again);
    assert.ok(changedShare(first.rows, other.rows) > 0.1);
  });

  it("changes a little with User Map alone, and much with Innovation alone", async () => {
    for (const goal of ["halls", "rooms"]) {
      const drawn = (await suggest(blankMap(endsFor(5)), ["--goal", goal], quickly)).rows;
      const [near, far] = await Promise.all(
        ["user-map", "innovation"].map((name) => suggest(drawn, only(name), quickly)),
      );
      assert.ok(changedShare(drawn, near.rows) >= 0.01 && changedShare(drawn, near.rows) <= 0.15);
      assert.ok(changedShare(drawn, far.rows) >= 0.35);
      assert.ok(measure(near.rows).path && measure(far.rows).path);
    }
  });

  it("follows the size, the complexity and the main path", async () => {
    const blank = blankMap(endsFor(4));
    const at = async (...words) => suggest(blank, [...only("objective"), ...words], quickly);
    assert.ok(
      measure((await at("--size", 0.9)).rows).floorShare > 1.5 * measure((await at("--size", 0.1)).rows).floorShare,
    );
    assert.ok(
      measure((await at("--complexity", 1)).rows).rooms > measure((await at("--complexity", 0)).rows).rooms + 3,
    );
    const drawn = await at();
    const { rows } = await suggest(drawn.rows, [...only("innovation"), "--keep-path"], quickly);
    assert.ok(drawn.path.every(([x, y]) => rows[y][x] !== "#"));
  });

  it("keeps to a cave's patterns when asked", async () => {
    const likeness = async (...words) => {
      const { original, rows } = await resultOf(["suggest", "cave", "--user-map", 0, ...words], quickly);
      return patternLikeness(original, rows);
    };
    assert.ok((await likeness("--patterns")) > (await likeness()) + 0.1);
  });

  it("runs the classic algorithm, whose maps are about half floor and whose fitness never falls", async () => {
    const { rows, fitness, generations } = await suggest(blankMap(endsFor(2)), [
      "--preset",
      "classic",
      "--goal",
      "halls",
      ...only("objective"),
    ]);
    assert.equal(generations, 80);
    assert.ok(Math.abs(measure(rows).floorShare - 0.5) < 0.1);
    assert.deepEqual(
      fitness.objective,
      [...fitness.objective].sort((a, b) => a - b),
    );
    assert.ok(fitness.objective.at(-1) > fitness.objective[0]);
  });

  it("takes the smallest, the narrowest and the largest maps, and assumes their ends", async () => {
    for (const [width, height] of [
      [4, 4],
      [128, 4],
      [5, 70],
      [128, 128],
    ]) {
      const { rows, assumed } = await suggest(Array(height).fill("#".repeat(width)), ["--patterns", "--effort", 1]);
      assert.deepEqual(assumed, ["start", "exit"]);
      assert.equal(measure(rows).reachable, 1);
    }
  });

  it("refuses what it cannot do, and says why", async () => {
    await assertRefused(["suggest", DUNGEON, "--level", 3], /no level 3: the levels are numbered 1 to 2/);
    await assertRefused(["suggest", DUNGEON, ...only("nothing")], /Turn at least one on/);
    await assertRefused(["suggest", fileOf("wide.txt", textOf(Array(5).fill(".#".repeat(70))))], /140 by 5.*4 to 128/);
    await assertRefused(["era", "cave", "--out", "unused"], /makes no file/, 2);
  });

  it("writes a text map with its own line ends", async () => {
    const { rows, text } = await written(fileOf("map.txt", `${blankMap(endsFor(3)).join("\r\n")}\r\n`), "out.txt");
    assert.equal(text, `${rows.join("\r\n")}\r\n`);
  });

  it("keeps the things in a text map where they are, and within reach", async () => {
    const rows = ["############", "#S.....#..@#", "#......+...#", "#.>....#..E#", "############"];
    for (const seed of [1, 2, 3]) {
      const map = fileOf("map.txt", textOf(rows));
      const { text, rows: made } = await written(map, "out.txt", [...only("innovation"), "--seed", seed], quickly);
      assert.equal(text.replace(/[#.]/g, " "), textOf(rows).replace(/[#.]/g, " "));
      assert.ok(
        hasSameRegions(
          rows.map((row) => row.replace(/[@+>]/g, ".")),
          made,
        ),
      );
    }
  });

  it("writes into one layer of a Tiled map, and keeps its flips and its other layers", async () => {
    const FLIPPED = 0x80000005;
    const data = Array.from({ length: 256 }, (_, cell) => (cell === 0 ? FLIPPED : cell % 16 === 3 ? 0 : 5));
    const grass = { type: "tilelayer", name: "grass", width: 16, height: 16, data: Array(256).fill(9) };
    const layers = [grass, { ...grass, name: "walls", data }];
    const xmlOf = ({ name, data }) =>
      `<layer name="${name}" width="16" height="16"><data encoding="csv">${data}</data></layer>`;
    const files = {
      "map.tmj": [JSON.stringify({ layers }), JSON.stringify(grass)],
      "map.tmx": [
        `<map>${layers.map(xmlOf).join("")}<objectgroup name="loot"/></map>`,
        xmlOf(grass),
        '<objectgroup name="loot"/>',
      ],
    };
    for (const [name, [contents, ...kept]] of Object.entries(files)) {
      const { rows, original, out, text } = await written(fileOf(name, contents), name);
      assert.ok(changedShare(original, rows) > 0);
      assert.equal(changedShare((await resultOf(["suggest", out], quickly)).original, rows), 0);
      for (const part of [...kept, String(FLIPPED)]) assert.ok(text.includes(part), part);
    }
  });
});

describe("writing back into Tiled", () => {
  it("gives a map that has no wall its tileset's solid tile", async () => {
    const tilesets = [{ firstgid: 1, tiles: [{ id: 6, properties: [{ name: "solid", value: true }] }] }];
    const layers = [{ type: "tilelayer", name: "A", width: 16, height: 16, data: Array(256).fill(1) }];
    const blank = fileOf("a.tmj", JSON.stringify({ tilesets, layers }));
    const { rows, text } = await written(blank, "a.tmj", only("objective"));
    assert.deepEqual(
      JSON.parse(text).layers[0].data,
      [...rows.join("")].map((glyph) => (glyph === "#" ? 7 : 1)),
    );
    assert.match(rows.join(""), /#/);
  });

  it("leaves each cell of an infinite map where it was", async () => {
    const isWall = (x, y) => x % 15 === 0 || y % 7 === 0 || (x === 8 && y < 5);
    const chunks = [0, 8].map((left) => ({
      x: left - 20,
      y: -3,
      width: 8,
      height: 8,
      data: Array.from({ length: 64 }, (_, cell) => (isWall(left + (cell % 8), cell >> 3) ? 5 : 6)),
    }));
    const map = { infinite: true, layers: [{ type: "tilelayer", name: "A", chunks }] };
    const { rows, text } = await written(fileOf("a.tmj", JSON.stringify(map)), "a.tmj", ["--solid", 5]);
    const data = [...rows.join("")].map((glyph) => (glyph === "#" ? 5 : 6));
    assert.deepEqual(JSON.parse(text).layers[0].chunks, [{ x: -20, y: -3, width: 16, height: 8, data }]);
  });
});

describe("Grimrock 2 dungeons", () => {
  it("locks objects, door frames, wall items' walls, water and steps, and is not fooled by scripts", async () => {
    const result = await resultOf(["suggest", DUNGEON]);
    const isLocked = ([x, y]) => result.locks[y][x] === "x";
    assert.ok(
      [
        [2, 2],
        [7, 3],
        [7, 2],
        [8, 4],
        [12, 0],
        [12, 5],
        [12, 7],
        [4, 11],
        [5, 11],
        [0, 10],
      ].every(isLocked),
    );
    assert.ok(
      ![
        [14, 4],
        [5, 3],
        [2, 7],
      ].some(isLocked),
    );
    assert.equal(result.original[2][2] + result.original[10][1], "SE");
    assertRespected(result);
  });

  it("changes only one layer's numbers, and uses the level's own tiles", async () => {
    const crlf = dungeonText.replaceAll("\n", "\r\n").replace("Crypt", "Crypt\xe9");
    const { text, rows, out } = await written(fileOf("dungeon.lua", Buffer.from(crlf, "latin1")), "dungeon.lua", [
      "--size",
      1,
    ]);
    const layer = /(?<=loadLayer\("tiles", \{)[^}]*/;
    assert.equal(text.replace(layer, ""), crlf.replace(layer, ""));
    const tiles = text.match(layer)[0].match(/\d+/g).map(Number);
    assert.deepEqual(
      tiles.map((tile) => tile > 2),
      [...rows.join("")].map((glyph) => glyph === "#"),
    );
    assert.notEqual(text, crlf);
    assert.equal((await resultOf(["describe", out])).items[0].tiles.tomb_floor_water, 4);
  });

  it("adds a floor to the list of a level that has none, and names the tiles that it guessed", async () => {
    const { text, out, rows } = await written(DUNGEON, "dungeon.lua", ["--level", 2]);
    assert.match(text, /\t\t"moon_wall",\n\t\t"dungeon_floor",\n\t}/);
    const { items, notes } = await resultOf(["describe", out]);
    assert.equal(items[1].tiles.moon_wall, rows.join("").split("#").length - 1);
    assert.match(notes.join(), /"moon_wall" is not a known one, and was assumed to be solid/);
  });

  it("reads a file with bare CR line ends as a clean one, and counts its lines", async () => {
    const old = dungeonText.replaceAll("\n", "\r");
    const [clean, same] = await Promise.all([DUNGEON, fileOf("crypt.lua", old)].map((file) => written(file, "a.lua")));
    assert.equal(same.text, clean.text.replaceAll("\n", "\r"));
    await assertRefused(["suggest", fileOf("dungeon.lua", old.replace("7,3,1,0", "7"))], /spawn on line 57 needs/);
  });

  it("takes a mod's tiles from their definitions, and locks the cells of a tile that nothing tells of", async () => {
    const files = { "dungeon.lua": dungeonText.replace('"tomb_wall"', '"wallaby"') };
    const alone = await resultOf(["suggest", folderOf(files)]);
    assert.equal(alone.locks[0], "x".repeat(16));
    assert.match(alone.remarks.join(), /"wallaby" is not a known one, and was assumed to be open/);

    const heading = dungeonText.split("\n")[0];
    const tiles = `${heading}\ndefineTile{ name = "wallaby", wall = { solid = false }, solid = true }
      defineTile({ name = "moon_wall" }) -- defineTile{ name = "tomb_floor", solid = true }`;
    const mod = folderOf({ ...files, "tiles.lua": tiles, "init.lua": heading });
    for (const source of [mod, join(mod, "dungeon.lua")]) {
      const { tiles, notes } = await resultOf(["describe", source]);
      assert.deepEqual(
        tiles.filter(({ solid }) => solid).map(({ name }) => name),
        ["wallaby", "void"],
      );
      assert.equal(notes.length, 1);
    }
  });

  it("refuses a broken file with its line", async () => {
    const broken = [
      [dungeonText.slice(0, 400), /the \{ on line 18 is never closed/],
      [dungeonText.replace("\t3,3,3,", "\t3,9,3,"), /line 19 uses tile 9, but the level lists 4/],
      [dungeonText.replace("\t3,3,3,", "\t3,3,"), /layer on line 18 has 255 cells/],
      [dungeonText.replace('"Crypt"', '"Crypt'), /line 6 has no closing quote/],
      [dungeonText.replace("7,3,1,0", "7"), /spawn on line 57 needs/],
      ['mapName("Old")\nmapDesc([[\n##\n]])', /Grimrock 1/],
      [Buffer.from(`\ufeff${dungeonText}`, "utf16le"), /saved as UTF-16/],
    ];
    for (const [text, message] of broken) await assertRefused(["suggest", fileOf("dungeon.lua", text)], message);
  });

  it("reads every real level as expected, and respects each one", needsShared, async () => {
    const expected = JSON.parse(readFileSync(shared("data/grimrock2/expected.json"), "utf8"));
    for (const [name, levels] of Object.entries(expected)) {
      const file = shared(`data/grimrock2/${name}`);
      const { items } = await resultOf(["describe", file]);
      assert.deepEqual(
        items,
        levels.map(({ name, width, height, tile_counts }) => ({ name, size: [width, height], tiles: tile_counts })),
      );
      for (const [index, { starts, exits }] of levels.entries()) {
        const result = await resultOf(["suggest", file, "--level", index + 1], quickly);
        assertRespected(result);
        assert.ok(result.playable, `${name} ${index + 1}`);
        for (const [x, y] of starts) assert.equal(result.original[y][x], "S");
        for (const [, x, y] of exits) assert.equal(result.locks[y][x], "x");
      }
    }
  });
});
