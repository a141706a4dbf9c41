import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import {
  assertNear,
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
import { pngOf } from "../support/png.js";
import { TOKEN, useServer } from "../support/server.js";
import { unzip, zipOf } from "../support/zip.js";

const described = (path, ...words) => resultOf(["describe", path, ...words]);
const expectedIn = (folder) => Object.entries(JSON.parse(readFileSync(shared(`data/${folder}/expected.json`), "utf8")));
const sum = (values) => values.reduce((total, value) => total + value, 0);

const GIDS = [0, 12, 0x80000000 + 12, 1, 0, 2];
const tmx = (data, more = "") => `<map>${more}\n<layer name="Ground" width="3" height="2">${data}</layer></map>`;
const CSV_DATA = `<data encoding="csv">${GIDS}</data>`;

describe("maps", { concurrency: 2 }, () => {
  it("reads every encoding of Tiled's to the same tiles, without their flips", async () => {
    const bytes = Buffer.from(new Uint32Array(GIDS).buffer);
    const packed = (compression, data) =>
      tmx(`<data encoding="base64" compression="${compression}">${data.toString("base64")}</data>`);
    const layer = { type: "tilelayer", name: "Ground" };
    const chunks = [0, 1].map((line) => ({
      x: -4,
      y: line - 9,
      width: 3,
      height: 1,
      data: GIDS.slice(line * 3, line * 3 + 3),
    }));
    const { items } = await described(
      folderOf({
        "csv.tmx": tmx(CSV_DATA),
        "xml.tmx": tmx(`<data>${GIDS.map((gid) => (gid ? `<tile gid="${gid}"/>` : "<tile/>")).join("")}</data>`),
        "plain.tmx": packed("", bytes),
        "zlib.tmx": packed("zlib", deflateSync(bytes)),
        "gzip.tmx": packed("gzip", gzipSync(bytes)),
        "grouped.tmj": JSON.stringify({
          layers: [{ type: "group", layers: [{ ...layer, width: 3, height: 2, data: GIDS }] }],
        }),
        "infinite.json": JSON.stringify({ layers: [{ ...layer, chunks }] }),
        "tileset.png": "not a level",
      }),
    );
    assert.deepEqual(
      items.map(({ size, tiles }) => ({ size, tiles })),
      Array(7).fill({ size: [3, 2], tiles: { 0: 2, 1: 1, 2: 1, 12: 2 } }),
    );
  });

  it("takes the solid tiles from a tileset beside the map, or from the user", async () => {
    const map = join(
      folderOf({
        "maps/a.tmx": tmx(CSV_DATA, '<tileset firstgid="1" source="../tiles.tsx"/>'),
        "tiles.tsx":
          '<tileset><tile id="0"><properties><property name="Collides" value="true"/></properties></tile></tileset>',
      }),
      "maps/a.tmx",
    );
    const density = async (...words) => (await resultOf(["generate", map, ...words])).metrics.density;
    assert.deepEqual(
      [await density(), await density("--solid", "12"), await density("--solid", "filled")],
      [1 / 6, 2 / 6, 4 / 6],
    );
    await assertRefused(["describe", map, "--layer", "Grund"], /Did you mean "Ground"/);
  });

  it("finds a tileset however its path is written, for a map and for its folder", async () => {
    const tileset = JSON.stringify({
      type: "tileset",
      tiles: [{ id: 11, properties: [{ name: "solid", value: true }] }],
    });
    const map = (source) =>
      `{"tilesets": [{"firstgid": 1, "source" : "${source}"}],
        "layers": [{"type": "tilelayer", "name": "A", "width": 3, "height": 2, "data": [${GIDS}]}]}`;
    const maps = {
      "a.tmj": map("..\\/sets\\/t.tsj"),
      "b.tmj": map("..\\\\sets\\\\t.tsj"),
      "c.json": map("../sets/\\u00e9.json"),
      "d.tmx": tmx(CSV_DATA, '<tileset firstgid="1" source="../sets/this &amp; that.tsj"/>'),
    };
    const folder = folderOf({
      ...Object.fromEntries(Object.entries(maps).map(([name, text]) => [`maps/${name}`, text])),
      ...Object.fromEntries(["t.tsj", "é.json", "this & that.tsj"].map((name) => [`sets/${name}`, tileset])),
    });
    for (const name of Object.keys(maps))
      assert.equal((await resultOf(["generate", join(folder, "maps", name)])).metrics.density, 2 / 6, name);
    assert.deepEqual(
      parseCsv(await csvOf(["era", join(folder, "maps")])).map(({ name, density }) => [name, Number(density)]),
      Object.keys(maps).map((name) => [name, 2 / 6]),
    );
  });

  it("gives each tile its picture and colour from the tileset's image", async () => {
    // Two tiles of 2 by 2 pixels, with a margin and a spacing of 1.
    const row = [0, 0xff0000, 0xff0000, 0, 0x0000ff, 0x0000ff, 0].flatMap((rgb) => [rgb >> 16, 0, rgb & 255]);
    const folder = folderOf({
      "maps/a.tmx": tmx(CSV_DATA, '<tileset firstgid="1" source="../art/t.tsx"/>'),
      "art/t.tsx": '<tileset tilewidth="2" tileheight="2" margin="1" spacing="1"><image source="t.png"/></tileset>',
      "art/t.png": pngOf([Array(21).fill(0), row, row, Array(21).fill(0)], { channels: 3 }),
    });
    const { tiles } = await described(join(folder, "maps/a.tmx"));
    assert.deepEqual(
      Object.fromEntries(tiles.map(({ name, colour, picture }) => [name, [colour, picture?.slice(0, 15)]])),
      {
        0: [undefined, undefined],
        1: ["#ff0000", "data:image/png;"],
        2: ["#0000ff", "data:image/png;"],
        12: [undefined, undefined],
      },
    );
  });

  it("passes over the backups and exports that LDtk keeps beside a project", async () => {
    const project = readFileSync(fixture("formats/values.ldtk"));
    const folder = folderOf({
      "game.ldtk": project,
      "game/backups/abc_2026-01-01_10-00-00/game.ldtk": project,
      "game/tiled/0001-One.tmx": tmx(CSV_DATA),
      "game/simplified/One/Main.csv": "1,0,1,\n1,1,1,\n0,0,0",
    });
    assert.deepEqual((await described(folder)).items, (await described(fixture("formats/values.ldtk"))).items);
  });

  it("names a PNG's tiles by the colours that it stores, whatever its depth or gamma", async () => {
    const rows = (dark, light) => [
      [dark, light, light],
      [light, dark, light],
    ];
    const images = {
      "8.png": pngOf(rows(0x40, 0xc0)),
      "16.png": pngOf(rows(0x4040, 0xc0c0), { depth: 16 }),
      "gamma.png": pngOf(rows(0x40, 0xc0), { gamma: 1 / 1.8 }),
    };
    const { items } = await described(folderOf(images));
    assert.deepEqual(
      items.map(({ tiles }) => tiles),
      Array(3).fill({ "#404040": 2, "#c0c0c0": 4 }),
    );
    const labels = await described(fileOf("labels.png", pngOf(rows(0, 1), { depth: 16 })));
    assert.deepEqual(labels.items[0].tiles, { "#000000": 2, "#010101": 4 });
    assert.match(labels.unavailable.density, /which tiles are solid/);
  });

  it("lets a PNG's solid colour be named as it is stored or as it is shown", async () => {
    // A linear 0x40 is shown as 255 * (64 / 255) ** (1 / 2.2), which is 0x88.
    const file = fileOf("a.png", pngOf([[0x40, 0xff, 0xff, 0xff]], { gamma: 1 }));
    for (const colour of ["#404040", "#888888"])
      assert.equal((await resultOf(["generate", file, "--solid", colour])).metrics.density, 1 / 4);
  });

  it("reads the first Tiled layer that has a solid tile", async () => {
    const tileset = `<tileset firstgid="1"><tile id="1"><properties><property name="collides" value="true"/></properties></tile></tileset>`;
    const below = `<layer name="Below" width="3" height="2"><data encoding="csv">1,1,1,1,1,1</data></layer>`;
    assert.equal(
      (await resultOf(["generate", fileOf("a.tmx", tmx(CSV_DATA, tileset + below))])).metrics.density,
      1 / 6,
    );
  });

  it("takes what lies between an LDtk level's walls as open, where no cell is empty", async () => {
    const density = async (ground, intGridCsv) => {
      const intGridValues = ["wall", ground].map((identifier, index) => ({ identifier, value: index + 1 }));
      const layer = { __type: "IntGrid", __cWid: 2, __cHei: 2, layerDefUid: 1, intGridCsv };
      const project = { defs: { layers: [{ uid: 1, intGridValues }] }, levels: [{ layerInstances: [layer] }] };
      return (await resultOf(["generate", fileOf("a.ldtk", JSON.stringify(project))])).metrics.density;
    };
    assert.equal(await density("grass", [1, 2, 2, 2]), 1 / 4);
    assert.equal(await density("grass", [1, 2, 2, 0]), 3 / 4);
    assert.equal(await density("walkable", [1, 2, 2, 0]), 1 / 4);
  });

  it("measures each map in a folder as it does alone, though their tilesets disagree", async () => {
    const solid = (id) =>
      `<tileset firstgid="1"><tile id="${id}"><properties><property name="solid" value="true"/></properties></tile></tileset>`;
    const maps = { "a.tmx": tmx(CSV_DATA, solid(0)), "b.tmx": tmx(CSV_DATA, solid(11)) };
    const rows = parseCsv(await csvOf(["era", folderOf(maps)]));
    assert.deepEqual(
      rows.map(({ density }) => Number(density)),
      [1 / 6, 2 / 6],
    );
    const mixed = folderOf({ ...maps, "c.txt": "##\n#.\n" });
    await assertRefused(["era", mixed, "--metrics", "density"], /solid/);
  });

  it("keeps solidity right in a map with more tiles than a legend holds", async () => {
    const data = Array.from({ length: 600 }, (_, gid) => gid);
    const map = fileOf(
      "wide.tmj",
      JSON.stringify({ layers: [{ type: "tilelayer", name: "A", width: 30, height: 20, data }] }),
    );
    assert.equal((await resultOf(["generate", map, "--solid", "3,500,599"])).metrics.density, 3 / 600);
  });

  it("reads LDtk's values by their names, from levels in files of their own", async () => {
    const layerInstances = [
      { __type: "IntGrid", __identifier: "Main", layerDefUid: 7, __cWid: 2, __cHei: 2, intGridCsv: [0, 1, 1, 2] },
    ];
    const intGridValues = [
      { value: 2, identifier: "ladder" },
      { value: 1, identifier: "rock" },
    ];
    const levels = ["One", "Lost"].map((identifier) => ({
      identifier,
      layerInstances: null,
      externalRelPath: `game/${identifier}.ldtkl`,
    }));
    const folder = folderOf({
      "game.ldtk": JSON.stringify({ defs: { layers: [{ uid: 7, intGridValues }] }, levels }),
      "game/One.ldtkl": JSON.stringify({ layerInstances }),
    });
    const { items, tiles, notes } = await described(join(folder, "game.ldtk"));
    assert.deepEqual(items, [{ name: "One", size: [2, 2], tiles: { 0: 1, rock: 2, ladder: 1 } }]);
    assert.deepEqual(
      tiles.filter(({ solid }) => solid).map(({ name }) => name),
      ["rock"],
    );
    assert.match(notes.join(), /Lost of game.ldtk was left out/);
  });

  it("reads the public Tiled and LDtk maps to their expected values", needsShared, async () => {
    for (const [file, { layers }] of expectedIn("tiled"))
      for (const { name, non_empty, gid_sum } of layers) {
        const tiles = Object.entries(
          (await described(shared(`data/tiled/${file}`), "--layer", name)).items[0].tiles,
        ).filter(([gid]) => gid !== "0");
        assert.deepEqual(
          [sum(tiles.map(([, count]) => count)), sum(tiles.map(([gid, count]) => gid * count))],
          [non_empty, gid_sum],
          file,
        );
      }
    for (const [file, levels] of expectedIn("ldtk"))
      for (const [place, { layer }] of levels[0].intgrids.entries()) {
        const { items } = await described(shared(`data/ldtk/${file}`), "--layer", layer);
        assert.deepEqual(
          items.map(({ name, size, tiles }) => [name, size, Object.values(tiles).sort()]),
          levels.map(({ level, intgrids: { [place]: grid } }) => [
            level,
            [grid.w, grid.h],
            Object.values(grid.counts).sort(),
          ]),
        );
      }
  });
});

describe("archives", () => {
  it("loads the rest of a zip, and names the broken file and its line", async () => {
    const zip = zipOf({
      "set/é.txt": "#.\n..\n",
      "set/bad.tmx": "<map>\n<layer>\n</map>",
      "__MACOSX/set/._é.txt": "junk",
    });
    const { items, notes } = await described(fileOf("set.zip", zip));
    assert.deepEqual(
      items.map(({ name }) => name),
      ["é.txt"],
    );
    assert.match(notes.join(), /bad.tmx was left out: line 3/);
  });

  it("refuses what would inflate past the limits, and what is no archive", async () => {
    await assertRefused(["describe", fileOf("big.zip", zipOf({ "a.txt": "#" }, 2 ** 30))], /at most 512 MB/);
    await assertRefused(["describe", fileOf("no.zip", "plain text")], /no.zip cannot be read/);
    const bomb = deflateSync(Buffer.alloc(1e6)).toString("base64");
    await assertRefused(
      ["describe", fileOf("a.tmx", tmx(`<data encoding="base64" compression="zlib">${bomb}</data>`))],
      /more than 24 bytes/,
    );
  });
});

describe("tables", { concurrency: 2 }, () => {
  const CLEAN = "name,size,score,error\na,1200,-0.5,\nb,3,,\n";
  const SAVED = {
    "semicolons.csv": "name;size;score\na;1.200;-0,5\nb;3;\n",
    "titled.csv": 'My levels,,\n\nname,size,score\n,,\na,"1,200",−0.5\nb,3,n/a\nTotal,1203,-0.5\n',
    "units.tsv": "name\tsize\tscore\n\ttiles\tpoints\r\na\t1 200\t-50%\r\nb\t3\t#DIV/0!\r\n",
    "wide.csv": Buffer.from("\ufeffname,size,score\na,1.2E3,(0.5)\nb,3\n", "utf16le"),
    "indexed.csv": ",name,size,score\n0,a,1’200,-0.5\n1,b,3,\n",
    "summed.csv": "name,size,score\na,1200,-0.5\nb,3,\nMin,3,-0.5\nMean,601.5,-0.5\nStd. Dev.,846,\n",
    "lines.jsonl": '{"name":"a","metrics":{"size":1200,"score":-0.5}}\n\n{"name":"b","size":3,"score":NaN}\n',
  };
  for (const [name, contents] of Object.entries(SAVED))
    it(`reads ${name} as it does the clean file`, async () =>
      assert.equal(await csvOf(["era", fileOf(name, contents)]), CLEAN));

  it("joins and compares tables whose names differ in letter case", async () => {
    const files = { "a.csv": "Size,score\n1,2\n2,1\n", "b.csv": "size,SCORE\n3,4\n" };
    const folder = folderOf(files);
    assert.equal(await csvOf(["era", folder]), "row,Size,score,error\n1,1,2,\n2,2,1,\n3,3,4,\n");
    const compared = await csvOf(["compare", ...Object.keys(files).map((name) => join(folder, name))]);
    assert.equal(compared, "source,id,Size,score,error\na.csv,1,1,2,\na.csv,2,2,1,\nb.csv,1,3,4,\n");
  });

  it("numbers the columns of a table with no header", async () =>
    assert.equal(
      await csvOf(["era", fileOf("bare.csv", "1,2\n3,4\n")]),
      "row,column_1,column_2,error\n1,1,2,\n2,3,4,\n",
    ));

  it("reads a header that numbers its columns, and a level that is called max", async () => {
    assert.equal(await csvOf(["era", fileOf("a.csv", ",0,1\n0,5,7\n1,6,9\n")]), "row,0,1,error\n1,5,7,\n2,6,9,\n");
    const years = fileOf("a.csv", "level,2020,2021\nsam,5,7\nmax,6,9\n");
    assert.equal(await csvOf(["era", years]), "name,2020,2021,error\nsam,5,7,\nmax,6,9,\n");
  });

  it("names the line of what it cannot read, and does not guess", async () => {
    await assertRefused(["era", fileOf("a.csv", "x,y\n1,2\n3,4\n5,6o\n")], /line 4, "6o" in the column "y"/);
    await assertRefused(["era", fileOf("a.csv", 'x,y\n1,2\n3,"4\n')], /line 3 is never closed/);
    await assertRefused(
      ["era", fileOf("a.csv", "x,y\n0,5,1,5\n0,2,1,1\n")],
      /line 2 has 4 cells, but the header has fewer/,
    );
    const ambiguous = fileOf("a.csv", "x;y\n1,234;2\n");
    await assertRefused(["era", ambiguous], /"1,234" on line 2 could hold/);
    assert.equal((await resultOf(["era", ambiguous, "--decimal", "comma"])).metrics.x.mean, 1.234);
  });

  it("keeps text as text, and negative numbers as numbers, for a spreadsheet", async () =>
    assert.equal(await csvOf(["era", fileOf("a.csv", "name,=x\n=1+1,-2\n")]), "name,'=x,error\n'=1+1,-2,\n"));

  it("reads the public tables", needsShared, async () => {
    const results = await Promise.all(
      ["ga", "gan", "smb"].map((name) => resultOf(["era", shared(`data/metrics_csv/sbm_${name}.csv`)])),
    );
    assert.deepEqual(
      results.map(({ metrics }) => metrics["Empty Spaces"].count),
      [200, 200, 15],
    );
  });
});

describe("platformer metrics", () => {
  const sky = (width) => `${"-".repeat(width)}\n`.repeat(7);
  const pit = (width) => `${sky(width + 4)}XX${"-".repeat(width)}XX\n`;
  const wall = (height) => `${sky(5)}${"--X--\n".repeat(height)}XXXXX\n`;
  const measure = async (files, metrics) => parseCsv(await csvOf(["era", folderOf(files), "--metrics", metrics]));

  it("jumps as far and as high as the model says, and no more", async () => {
    const rows = await measure(
      { "1.txt": pit(8), "2.txt": pit(11), "3.txt": wall(4), "4.txt": wall(5) },
      "completable",
    );
    assert.deepEqual(
      rows.map(({ completable }) => completable),
      ["1", "0", "1", "0"],
    );
  });

  it("counts gaps, enemies, steps and places to stand", async () => {
    const [row] = await measure({ "a.txt": "--------\n-g----X-\nXX-XXXXX\n" }, "gaps,leniency,standable_density");
    assert.deepEqual([row.gaps, row.leniency, row.standable_density], ["1", "0.25", "0.875"]);
    const [treetop] = await measure({ "a.txt": "-------\n--%%%--\nX-|||-X\n" }, "gaps");
    assert.equal(treetop.gaps, "2");
    const levels = {
      "1 a pipe and a block on a hill.txt": "--tt----\n--tt--#-\n%%%%%%%%\nX||||||X\n",
      "2 a bridge.txt": "------\nXSSSSX\nX----X\n",
      "3 bricks over a pit.txt": "------\n-SSSS-\n------\n------\nXX--XX\n",
      "4 two islands.txt": "----------------\n----XX----XX----\nX--------------X\n",
      "5 an empty row below.txt": "------\nXX--XX\n------\n",
      "6 a low ceiling.txt": "--------------\nSSSSSSSSSSSSSS\n--------------\nXX----------XX\n",
    };
    assert.deepEqual(
      (await measure(levels, "gaps")).map(({ gaps }) => Number(gaps)),
      [0, 0, 1, 3, 1, 1],
    );
    const flat = (row) => `----------\n${row}\n${row.replaceAll("g", "-")}\nXXXXXXXXXX\n`;
    const harsher = { "1.txt": flat("----------"), "2.txt": flat("----TT----"), "3.txt": flat("-g---ggg--") };
    assert.deepEqual(
      (await measure(harsher, "leniency")).map(({ leniency }) => Number(leniency)),
      [0, 0.2, 0.4],
    );
    const [stairs, hill] = await measure({ "1.txt": "---\n--X\n-XX\nXXX\n", "2.txt": wall(3) }, "linearity");
    assertNear(Number(stairs.linearity), 0, 1e-12);
    assertNear(Number(hill.linearity), (1 + 2 + 1) / 3 / 8, 1e-12);
  });
});

describe("a workspace's zip", () => {
  const server = useServer();

  it("keeps a source's folders and how it is read, and lets no name climb out", async () => {
    const files = ["caves/洞.txt", "../up.txt"].map((name) => ({ name, text: "X.\n..\n" }));
    await server.call("PUT", "sources/set", { files, options: { solid: "X" } });
    const answer = await fetch(`${server.url}api/workspace.zip`, { headers: { Authorization: `Bearer ${TOKEN}` } });
    const saved = unzip(Buffer.from(await answer.arrayBuffer()));
    assert.deepEqual(
      Object.keys(saved)
        .flatMap((name) => name.split("/sources/set/")[1] ?? [])
        .sort(),
      ["version-1-options.json", "version-1/_../up.txt", "version-1/caves/洞.txt"],
    );
  });
});

describe("export", { concurrency: 2 }, () => {
  const CHOSEN = ["cave", "--samples", 30, "--set", "width=12"];
  for (const format of ["txt", "png", "tmx", "tmj"])
    it(`saves a selection as ${format} files that measure the same when read back`, async () => {
      const out = join(folderOf(), "levels.zip");
      await resultOf(["export", ...CHOSEN, "--where", "density<0.6", "--format", format, "--out", out]);
      const levels = Object.entries(unzip(readFileSync(out))).filter(([name]) => name !== "metrics.csv");
      const read = parseCsv(await csvOf(["era", folderOf(Object.fromEntries(levels))]));
      const wanted = parseCsv(await csvOf(["era", ...CHOSEN])).filter(({ density }) => density < 0.6);
      assert.ok(wanted.length > 0 && wanted.length < 30);
      assert.deepEqual(
        read.map(({ name, openness }) => `${name} ${openness}`).sort(),
        wanted.map(({ seed, openness }) => `seed_${seed}.${format} ${openness}`).sort(),
      );
    });

  const properties = (name) => [{ name, value: true }];
  const ORIGINALS = {
    "a Tiled map": () =>
      fileOf(
        "a.tmj",
        JSON.stringify({
          tilesets: [{ firstgid: 1, tiles: [{ id: 11, properties: properties("solid") }] }],
          layers: [{ type: "tilelayer", name: "A", width: 3, height: 2, data: [0, 12, 12, 1, 0, 2] }],
        }),
      ),
    "an LDtk project": () => fixture("formats/values.ldtk"),
    "Mario levels, one all ground": () => folderOf({ "a.txt": "-----\n-g%%-\nXX-XX\n", "b.txt": "XX\nXX\n" }),
    "a level whose walls are not known": () => fileOf("a.txt", ".#.\nBbB\n"),
  };
  async function contentsOf(path) {
    const { items, tiles, metrics } = await described(path);
    const rows = parseCsv(
      await csvOf([
        "era",
        path,
        "--metrics",
        metrics
          .map(({ name }) => name)
          .sort()
          .join(),
      ]),
    );
    return {
      levels: items.map(({ size, tiles }, index) => ({ size, tiles, ...rows[index], name: undefined })),
      solid: tiles.flatMap(({ name, solid }) => (solid ? name : [])).sort(),
    };
  }
  for (const [what, make] of Object.entries(ORIGINALS))
    it(`saves ${what} as zips that read back with the same tiles and metrics`, async () => {
      const original = make();
      const expected = await contentsOf(original);
      for (const format of ["txt", "png", "tmx", "tmj"]) {
        const out = join(folderOf(), "levels.zip");
        await resultOf(["export", original, "--format", format, "--out", out]);
        assert.deepEqual(await contentsOf(out), expected, format);
      }
    });

  it("refuses to save a level that is not the one that it listed", async () => {
    const drifting = `local made = 1
      function generate() made = made * 75 % 257 return { ("#"):rep(made) .. ".", ("."):rep(made + 1) } end`;
    const words = ["export", fileOf("drifting.lua", drifting), "--samples", 3, "--workers", 1];
    await assertRefused([...words, "--out", join(folderOf(), "a.zip")], /when it was made again/);
  });

  it("turns a level of shapes into tiles, and refuses a table", async () => {
    const out = join(folderOf(), "levels.zip");
    await resultOf(["export", "launchpad", "--samples", 1, "--out", out]);
    const [{ size, tiles }] = (await described(out)).items;
    assert.ok(size[0] > 200 && Object.keys(tiles).length >= 3);
    await assertRefused(["export", fileOf("a.csv", "x\n1\n"), "--out", out], /drawn as tiles or shapes/);
  });
});
