import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { chunk, nbt, plain, region, regionOf, schematic, SCHEMATICS } from "../support/minecraft.js";
import {
  assertRefused,
  csvOf,
  fileOf,
  folderOf,
  needsShared,
  OPTIMISED,
  parseCsv,
  resultOf,
  shared,
} from "../support/program.js";

/** Twenty kinds in one section need five bits, which do not divide a long. */
const rubble = plain(16, (x, y, z) => (y === 4 && (7 * x + 3 * z) % 5 === 0 ? `rock_${(x + 2 * z) % 20}` : undefined));
const itemOf = async (path, options) => (await resultOf(["describe", path], options)).items[0];
const tableOf = (path) => csvOf(["isovists", path, "--radius", 12, "--workers", 1]);

describe("Minecraft files", () => {
  it("give the same world in every format, layout and compression", async () => {
    const files = [
      ...Object.keys(SCHEMATICS).map((name) => fileOf(name, schematic(rubble, name))),
      ...[{ version: 2230, method: 1 }, { version: 2586, spareBits: 1, method: 3 }, {}].map((options) =>
        fileOf("renamed.mca", regionOf(rubble, [[0, 0]], options)),
      ),
      folderOf({
        "level.dat": "settings",
        "stats/player.json": "{}",
        "entities/r.0.0.mca": region([{ x: 0, z: 0, bytes: nbt({ Entities: [] }) }]),
        "DIM-1/region/r.0.0.mca": regionOf(plain(16), [[0, 0]]),
        "region/r.0.0.mca": regionOf(rubble, [[0, 0]], { method: 130 }),
        "region/r.0.1.mca": "",
        "region/c.0.0.mcc": deflateSync(nbt(chunk(rubble, 0, 0))),
      }),
    ];
    const [first, ...rest] = await Promise.all(files.map(tableOf));
    for (const { x, y, z } of parseCsv(first)) assert.equal(y, (7 * x + 3 * z) % 5 === 0 ? "6" : "5");
    assert.equal(parseCsv(first).length, 256);
    rest.forEach((table, index) => assert.equal(table, first, files[index + 1]));
  });

  it("read the palettes of 26.3, which are names, or names among ids", async () => {
    const expected = (await itemOf(fileOf("a.schem", schematic(rubble)))).tiles;
    const mixed = (name, index) => (index % 2 ? { id: name, properties: { lit: "true" } } : { "": name });
    for (const entryOf of [(name) => name, mixed]) {
      const world = { ...rubble, entryOf };
      const files = ["structure.nbt", "backward.litematic"].map((name) => fileOf(name, schematic(world, name)));
      for (const file of [...files, fileOf("r.0.0.mca", regionOf(world, [[0, 0]], { version: 5023 }))])
        assert.deepEqual((await itemOf(file)).tiles, expected, file);
    }
  });

  it("read a chunk that was finished before its world was upgraded, and no other", async () => {
    const upgraded = (target_status) => ({ Status: "empty", below_zero_retrogen: { target_status } });
    const states = [upgraded("heightmaps"), upgraded("minecraft:spawn"), { status: "minecraft:full" }];
    const unfinished = [upgraded("carvers"), { status: "minecraft:biomes" }];
    const chunks = [...states, ...unfinished].map((state, x) => {
      const body = chunk(plain(16), x, 0);
      delete body.Status;
      return { x, z: 0, bytes: nbt({ ...body, ...state }) };
    });
    assert.deepEqual((await itemOf(fileOf("r.0.0.mca", region(chunks)))).size, [48, 16, 16]);
  });

  it("put the overworld first, where it is a dimension like the rest", async () => {
    const folders = ["aether/the_aether", "aether/overworld", "minecraft/overworld", "minecraft/the_end"];
    const file = regionOf(plain(16), [[0, 0]]);
    const world = folderOf(Object.fromEntries(folders.map((each) => [`dimensions/${each}/region/r.0.0.mca`, file])));
    for (const within of ["", "/dimensions", "/dimensions/minecraft"])
      assert.match((await itemOf(world + within)).name, /^(dimensions\/)?(minecraft\/)?overworld/);
  });

  it("know the newest blocks, and name any that they do not", async () => {
    // Nobody stands on a thin block, and a plant is stood in.
    const thin = ["iron_chain", "waxed_copper_chain", "exposed_copper_bars", "oxidized_lightning_rod", "sulfur_spike"];
    const plants = ["red_shrub", "golden_dandelion", "shelf_mushroom", "structure_void"];
    const blocks = [...thin, ...plants, "cinnabar", "block_of_tomorrow"];
    const file = fileOf("a.schem", schematic(plain(16, (x, y, z) => (y === 4 && z === 0 ? blocks[x] : undefined))));
    const heights = parseCsv(await tableOf(file)).filter(({ z }) => z === "0");
    assert.deepEqual(
      blocks.map((_, at) => heights.find(({ x }) => Number(x) === at)?.y),
      [...thin.map(() => undefined), ...plants.map(() => "5"), "6", "6"],
    );
    assert.match((await resultOf(["describe", file])).notes.join(), /count as solid: minecraft:block_of_tomorrow\./);
  });

  it("read LZ4 as the game's library writes it, and check its sums", async () => {
    // A chunk of stone with a diagonal of bricks, as lz4-java 1.8.0 compressed it.
    const bytes = Buffer.from(
      "TFo0QmxvY2smzAAAAMgIAADb624PwQoAAAMABHhQb3MAAAsAE3oLAPAUCAAGU3RhdHVzAARmdWxsCQAIc2VjdGlvbnMKAAAAAQMAAVkyAPAKCg" +
        "AMYmxvY2tfc3RhdGVzCQAHcGFsZXR0ZSYA9AsDCAAETmFtZQAPbWluZWNyYWZ0OnN0b25lABkAFhAZAGVicmlja3MaABYNGgDgYWlyAAwABGRh" +
        "dGEAAAF2AA8CAP/rEiIBABIhBwAiIhIIAA8PAFYPAgD//////3MApwjwAgtEYXRhVmVyc2lvbgAADYkATFo0QmxvY2sWAAAAAAAAAAAAAAAA",
      "base64",
    );
    const file = () => fileOf("r.0.0.mca", region([{ x: 0, z: 0, bytes }], 4));
    const { tiles } = await itemOf(file());
    assert.deepEqual([tiles["minecraft:stone"], tiles["minecraft:bricks"]], [1024, 16]);
    bytes.write("B", bytes.indexOf("bricks"));
    await assertRefused(["describe", file()], /its compressed data is damaged/);
  });

  it("take the halves of AddBlocks in Schematica's order where it wrote the file", async () => {
    const blocks = { Width: 2, Height: 1, Length: 1, Blocks: Buffer.of(1, 2), AddBlocks: Buffer.of(0x10) };
    const SchematicaMapping = { "mod:ore": 257, "minecraft:grass": 2 };
    const tilesOf = async (more) => (await itemOf(fileOf("old.schematic", nbt({ ...blocks, ...more })))).tiles;
    assert.deepEqual(await tilesOf({ SchematicaMapping }), { 2: 1, 257: 1 });
    assert.deepEqual(await tilesOf(), { 1: 1, 258: 1 });
  });

  it("keep numeric ids as their names, and report blocks that are unknown", async () => {
    const Blocks = Buffer.from([1, 20, 44, 0]);
    const file = gzipSync(nbt({ Width: 4, Height: 1, Length: 1, Blocks, AddBlocks: Buffer.from([0, 1]) }));
    const { items, notes } = await resultOf(["describe", fileOf("old.schematic", file)]);
    assert.deepEqual(items[0].tiles, { 0: 1, 1: 1, 20: 1, 300: 1 });
    assert.match(notes[0], /unknown, and count as solid: 300\./);
  });

  it("report damaged and unfinished chunks, and load the rest", async () => {
    const at = (x, options) => ({ x, z: -1, bytes: nbt(chunk(plain(16), x, -1, options)) });
    const file = region([at(-1), at(-2), at(-3, { status: "carvers" }), at(-4), at(-5)]);
    file.fill(7, 3 * 4096 + 20, 3 * 4096 + 40);
    const { items, notes } = await resultOf(["describe", fileOf("r.-1.-1.mca", file.subarray(0, 6 * 4096 + 30))]);
    assert.deepEqual([items[0].chunks, items[0].origin, items[0].size], [2, [-64, 0, -16], [64, 16, 16]]);
    assert.match(notes.join(), /chunk \(-2, -1\), at x -32 and z -16, was left out, because its compressed data is/);
    assert.match(notes.join(), /chunk \(-5, -1\).*cut short/);
    assert.match(notes.join(), /had not finished were left out: 1\./);
  });

  const poi = region([{ x: 0, z: 0, bytes: nbt({ Sections: {} }) }]);
  const refusals = {
    "Bedrock worlds": [{ "level.dat": "", "levelname.txt": "Home", "db/000003.ldb": "" }, /Bedrock/],
    "a folder of poi files": [{ "poi/r.0.0.mca": poi }, /points of interest/],
    "a lone poi file": [{ "r.0.0.mca": poi }, /points of interest/],
    "a world with no finished chunk": [
      { "r.0.0.mca": regionOf(plain(16), [[0, 0]], { status: "biomes" }) },
      /none of its 1 chunks is finished/,
    ],
    "a size past the limit": [
      { "vast.nbt": nbt({ size: [60000, 300, 60000], palette: [{ Name: "stone" }], blocks: [] }) },
      /may have 268,435,456 cells/,
    ],
    "a size that the blocks do not fill": [
      { "thin.schem": nbt({ Width: 999, Height: 99, Length: 999, Palette: {}, BlockData: Buffer.of(0) }) },
      /fewer blocks/,
    ],
    "endless nesting": [{ "deep.nbt": Buffer.alloc(300000, Buffer.of(10, 0, 0)) }, /nested more than 512 deep/],
    "a world with nowhere to stand": [{ "sea.schem": schematic(plain(8, () => "water")) }, /nowhere to stand/],
    "chunks too far apart to hold": [
      { "r.0.0.mca": regionOf(plain(16), [[0, 0]]), "r.99.99.mca": regionOf(plain(16), [[3168, 3168]]) },
      /Choose a smaller area/,
    ],
  };
  for (const [what, [files, message]] of Object.entries(refusals))
    it(`refuse ${what}, and say why`, () => assertRefused(["isovists", folderOf(files)], message));

  it("read the public samples to their expected counts", needsShared, async () => {
    const { regions, schematics } = JSON.parse(readFileSync(shared("data/minecraft/expected.json")));
    const read = (name) => itemOf(shared(`data/minecraft/${name}`), { program: OPTIMISED });
    const pick = (tiles, expected) => Object.fromEntries(Object.keys(expected).map((name) => [name, tiles[name]]));
    for (const [name, expected] of Object.entries(regions)) {
      if (expected.finished_chunks === 0) {
        await assertRefused(["describe", shared(`data/minecraft/${name}`)], /chunks is finished/);
        continue;
      }
      const { chunks, origin, size, tiles } = await read(name);
      const bounds = { x: [origin[0], origin[0] + size[0] - 1], z: [origin[2], origin[2] + size[2] - 1] };
      const top = expected.top10_non_air_finished_chunks;
      assert.deepEqual(
        [chunks, bounds, pick(tiles, top)],
        [expected.finished_chunks, expected.finished_block_bounds, top],
        name,
      );
    }
    for (const [name, { size_xyz, top10, non_air }] of Object.entries(schematics)) {
      const { size, tiles } = await read(name);
      const blocks = Object.entries(tiles).reduce(
        (sum, [tile, count]) => sum + (/^(0|minecraft:air)$/.test(tile) ? 0 : count),
        0,
      );
      assert.deepEqual([size, pick(tiles, top10), blocks], [size_xyz ?? size, top10, non_air], name);
    }
    for (const folder of ["entities", "poi"])
      await assertRefused(["describe", shared(`data/minecraft/not_terrain/${folder}/r.0.0.mca`)], /not terrain/);
  });
});
