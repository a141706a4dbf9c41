// A file for each reader, at a usual size and at ten times that.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chunk, nbt, plain, region, schematic } from "../support/minecraft.js";
import { fileOf, fixture, folderOf } from "../support/program.js";
import { zipOf } from "../support/zip.js";

const cells = (count) => Array.from({ length: count }, (_, cell) => ((cell * cell) % 7 < 3 ? 1 : 0));
const lines = (count, line) => Array.from({ length: count }, (_, number) => line(number)).join("\n");
const copies = (count, ending, contents) =>
  folderOf(Object.fromEntries(Array.from({ length: count }, (_, number) => [`${number}.${ending}`, contents])));

const village = (side) => plain(side, (x, y, z) => (x % 9 === 0 && z % 7 > 1 && y < 8 ? "oak_planks" : undefined));
const schematicAt = (format, side) => (scale) =>
  fileOf(format, schematic(village(Math.round(side * Math.sqrt(scale))), format));

function regionAt(scale) {
  const first = chunk(village(16), 0, 0);
  const chunks = Array.from({ length: 96 * scale }, (_, number) => ({ x: number % 32, z: number >> 5 }));
  return fileOf("r.0.0.mca", region(chunks.map(({ x, z }) => ({ x, z, bytes: nbt({ ...first, xPos: x, zPos: z }) }))));
}

/** A folder of levels of 200 by 14 cells. Each `variant` differs, so that none is cached. */
export const looseLevels = (count, variant) =>
  copies(
    count,
    "txt",
    lines(14, (y) =>
      cells(200 + y + variant)
        .slice(-200)
        .join(""),
    ),
  );

/** Each gives a file or a folder for a scale of 1 or 10. */
export const LEVEL_READERS = {
  "A text level": (scale) =>
    fileOf(
      "a.txt",
      lines(200 * scale, () => cells(500).join("")),
    ),
  "A Tiled map in XML": (scale) =>
    fileOf(
      "a.tmx",
      `<map><layer name="Walls" width="500" height="${200 * scale}"><data encoding="csv">${cells(1e5 * scale)}</data></layer></map>`,
    ),
  "A Tiled map in JSON": (scale) =>
    fileOf(
      "a.tmj",
      JSON.stringify({
        layers: [{ type: "tilelayer", name: "Walls", width: 500, height: 200 * scale, data: cells(1e5 * scale) }],
      }),
    ),
  "LDtk projects": (scale) => copies(300 * scale, "ldtk", readFileSync(fixture("formats/values.ldtk"))),
  "PNG maps": (scale) => copies(300 * scale, "png", readFileSync(fixture("formats/cave.png"))),
  "Grimrock dungeons": (scale) => copies(100 * scale, "lua", readFileSync(fixture("maps/dungeon.lua"))),
  "A zip of text levels": (scale) =>
    fileOf(
      "a.zip",
      zipOf(
        Object.fromEntries(
          Array.from({ length: 200 * scale }, (_, number) => [`${number}.txt`, lines(14, () => cells(200).join(""))]),
        ),
      ),
    ),
  "Levels in JSON Lines": (scale) =>
    fileOf(
      "a.jsonl",
      lines(200 * scale, (fun) => JSON.stringify({ fun, level: Array(14).fill(cells(200)) })),
    ),
  "A CSV table": (scale) => fileOf("a.csv", `a,b,c\n${lines(30000 * scale, (row) => `${row},${row / 7},${row % 9}`)}`),
  "A JSON Lines table": (scale) =>
    fileOf(
      "a.jsonl",
      lines(30000 * scale, (row) => `{"a":${row},"b":${row / 7}}`),
    ),
};

export const WORLD_READERS = {
  "A Minecraft region": regionAt,
  "A Sponge schematic": schematicAt("third.schem", 64),
  "A Litematica schematic": schematicAt("backward.litematic", 64),
  "A structure file": schematicAt("structure.nbt", 24),
  "An MCEdit schematic": (scale) => {
    const [Width, Height, Length] = [64 * scale, 16, 64];
    const Blocks = Buffer.alloc(Width * Height * Length).fill(1, 0, Width * Length * 4);
    return fileOf("a.schematic", gzipSync(nbt({ Width, Height, Length, Blocks, Data: Buffer.alloc(Blocks.length) })));
  },
};
