// Maps that are written back into the files that they came from, and then opened again.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { fileOf, resultOf } from "../support/program.js";
import { useServer } from "../support/server.js";

const SIDE = 8;
const RING = Array.from({ length: SIDE * SIDE }, (_, cell) => +((cell % SIDE) % 7 === 0 || (cell >> 3) % 7 === 0));
const CHUNK = { x: -4, y: 2, width: SIDE, height: SIDE };
const chunkTag = `<chunk ${Object.entries(CHUNK)
  .map(([name, value]) => `${name}="${value}"`)
  .join(" ")}>`;
const infiniteXml = (properties) =>
  `<map infinite="1"><layer name="Walls">${properties}<data encoding="csv">${chunkTag}${RING}</chunk></data></layer></map>`;

const FILES = {
  "infinite.tmj": JSON.stringify({
    layers: [{ type: "tilelayer", name: "Walls", chunks: [{ ...CHUNK, data: RING }] }],
  }),
  "infinite.tmx": infiniteXml(""),
  "properties.tmx": infiniteXml('<properties><property name="mine" value="kept"/></properties>'),
  "spaced.txt": RING.join(" ").replace(/(.{15}) /g, "$1\n"),
};

describe("a map whose edge is emptied", () => {
  const server = useServer();

  async function emptyRow(name, text, y) {
    const map = await server.call("POST", "maps", { files: [{ name, text }] });
    await server.call("PATCH", `maps/${map.id}`, { edits: Array.from({ length: SIDE }, (_, x) => [x, y, "floor"]) });
    return String(Buffer.from((await server.call("GET", `maps/${map.id}/file`)).base64, "base64"));
  }

  for (const [name, text] of Object.entries(FILES))
    it(`keeps its size in ${name}`, async () => {
      const written = await emptyRow(name, await emptyRow(name, text, 0), SIDE - 1);
      const [{ size, tiles }] = (await resultOf(["describe", fileOf(name, written)])).items;
      assert.deepEqual([size, tiles], [[SIDE, SIDE], { 0: 52, 1: 12 }]);
      assert.equal(written.includes('value="kept"'), text.includes('value="kept"'));
      assert.ok(written.split("<properties>").length <= 2 && written.split("rangefinder_area").length <= 2);
    });
});
