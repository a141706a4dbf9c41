import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { buildSync } from "esbuild";
import { blankMap, changedCells, changedShare, endsFor, measure, textOf } from "../support/maps.js";
import { fixture, needsShared, ROOT, shared, until } from "../support/program.js";
import { Server, useServer } from "../support/server.js";

const DUNGEON = readFileSync(fixture("maps/dungeon.lua"), "utf8");
const BLANK = blankMap([
  [2, 2],
  [29, 29],
]);
const base64 = (text) => Buffer.from(text).toString("base64");

describe("Maps", () => {
  const server = useServer();
  const create = (request) => server.call("POST", "maps", request);
  const edit = ({ id }, change) => server.call("PATCH", `maps/${id}`, change);
  const fileOf = async ({ id }, query = "") =>
    Buffer.from((await server.call("GET", `maps/${id}/file?${query}`)).base64, "base64");
  const turnOf = ({ id, revision }, from = server) =>
    until(async () => {
      const turn = await from.call("GET", `maps/${id}/turn`);
      return turn.done && turn.revision === revision && turn;
    });

  it("applies random edits as the browser does", async () => {
    const entryPoints = [join(ROOT, "web/src/pages/map/cells.ts")];
    const [{ text }] = buildSync({ entryPoints, bundle: true, format: "esm", write: false }).outputFiles;
    const { applyEdits } = await import(`data:text/javascript;base64,${base64(text)}`);
    let state = 1;
    const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
    const inks = ["floor", "wall", "start", "exit", "lock", "unlock"];
    let map = await create({ rows: BLANK, settings: { effort: 1 } });
    for (let round = 0; round < 30; round++) {
      const edits = Array.from({ length: 8 }, () => [below(4), below(4), inks[below(inks.length)]]);
      const expected = applyEdits(map, edits);
      map = await edit(map, { edits });
      assert.deepEqual({ rows: map.rows, locks: map.locks }, expected);
    }
  });

  it("answers an edit with a turn over the socket, and leaves the map as it was drawn", async () => {
    const map = await create({ rows: BLANK, settings: { effort: 4 } });
    const socket = await server.connect();
    socket.send({ follow: `/api/maps/${map.id}/turn`, as: "turn" });
    const edited = await edit(map, {
      edits: [
        [3, 2, "floor"],
        [9, 9, "floor"],
      ],
    });
    assert.equal(edited.unreachable[9][9] + edited.unreachable[2][3], "x.");
    const { data } = await socket.next(({ data }) => data?.done && data.revision === edited.revision);
    socket.close();
    assert.ok(data.playable && data.fitness.objective.length > 1 && data.fitness.innovation.length > 1);
    assert.deepEqual((await server.call("GET", `maps/${map.id}`)).rows, edited.rows);
    assert.deepEqual((await server.call("GET", `maps/${map.id}/history`)).suggestions.at(-1).rows, data.rows);
  });

  it("carries its populations from turn to turn, and starts afresh when the settings change", async () => {
    const settings = { innovation: 0, user_map: 0 };
    const map = await create({ rows: BLANK, settings });
    const first = await turnOf(map);
    const second = await turnOf(await edit(map, { edits: [[0, 0, "lock"]] }));
    assert.ok(second.fitness.objective[0] >= first.fitness.objective.at(-1) - 0.01);
    assert.ok(
      changedShare(first.rows, (await turnOf(await edit(map, { settings: { ...settings, seed: 2 } }))).rows) > 0.1,
    );
    assert.deepEqual((await turnOf(await edit(map, { settings, edits: [[0, 0, "unlock"]] }))).rows, first.rows);
  });

  it("keeps the last 40 suggestions, and no repeats", async () => {
    const map = await create({ width: 16, height: 16 });
    const wish = async (settings) => turnOf(await edit(map, { settings: { effort: 1, ...settings } }));
    for (let seed = 1; seed < 44; seed++) await wish({ seed });
    const { number } = await wish({ seed: 44 });
    await wish({ seed: 44, keep_path: true });
    const { suggestions } = await server.call("GET", `maps/${map.id}/history`);
    assert.deepEqual([suggestions.length, suggestions[0].number, suggestions[39].number], [40, number - 39, number]);
  });

  it("changes only unlocked cells of the area, and joins up with the rest", async () => {
    const drawn = (await turnOf(await create({ rows: BLANK }))).rows;
    const area = drawn.map((row, y) => (y < 14 ? ".".repeat(32) : ".".repeat(10) + "x".repeat(22)));
    const edits = Array.from({ length: 32 }, (_, y) => [20, y, "lock"]);
    for (const preset of ["sketch", "classic"]) {
      const { rows } = await turnOf(
        await edit(await create({ rows: drawn }), { area, edits, settings: { preset, seed: 7 } }),
      );
      const changed = changedCells(drawn, rows);
      assert.ok(changed.length > 5 && changed.every(([x, y]) => area[y][x] === "x" && x !== 20));
      if (preset !== "classic") assert.equal(measure(rows).reachable, 1);
    }
  });

  it("fills a grid with playable maps in the order of its measures", async () => {
    const { elites } = await server.call("GET", `maps/${(await create({ rows: BLANK })).id}/variety`);
    assert.ok(elites.length >= 12);
    const measured = elites.map((elite) => ({ ...elite, ...measure(elite.rows) }));
    for (const a of measured) {
      assert.equal(a.reachable, 1);
      assert.ok(
        measured.every(
          (b) => (a.column >= b.column || a.roomy < b.roomy) && (a.line >= b.line || a.floorShare < b.floorShare),
        ),
      );
    }
  });

  it("lets one window draw until another takes the pen", async () => {
    const map = await edit(await create({}), { pen: "first", edits: [[1, 1, "floor"]] });
    const stroke = { pen: "second", edits: [[2, 1, "floor"]] };
    assert.equal((await server.request("PATCH", `maps/${map.id}`, stroke)).status, 409);
    const taken = await edit(map, { ...stroke, take_pen: true });
    assert.deepEqual([taken.pen.id, taken.rows[1].slice(0, 4)], ["second", "#..#"]);
  });

  it("refuses bad changes whole", async () => {
    const map = await create({ width: 8, height: 8 });
    const bad = [
      [
        {
          edits: [
            [1, 1, "floor"],
            [8, 0, "floor"],
          ],
        },
        /Edit 2 must be/,
      ],
      [{ edits: [[1, 1, "lava"]] }, /Edit 1 must be/],
      [{ area: ["x"] }, /has 1 rows/],
      [{ settings: { size: 2 } }, /size/],
    ];
    for (const [change, message] of bad)
      assert.match((await server.request("PATCH", `maps/${map.id}`, change)).body.error, message);
    assert.deepEqual(await server.call("GET", `maps/${map.id}`), map);
    assert.match((await server.request("POST", "maps", { rows: ["####", "#.#", "####", "####"] })).body.error, /Row 2/);
    await server.call("DELETE", `maps/${map.id}`);
    assert.equal((await server.request("GET", `maps/${map.id}`)).status, 404);
  });

  it("follows its file, keeps each version, and offers again what a save undid", async () => {
    const map = await create({ files: [{ name: "dungeon.lua", text: DUNGEON }] });
    assert.equal(String(await fileOf(map)), DUNGEON);
    await edit(map, {
      edits: [
        [7, 8, "floor"],
        [9, 9, "lock"],
      ],
    });
    const written = await fileOf(map);
    await server.call("POST", `maps/${map.id}/versions`, { base64: base64(written) });
    const reload = (text) => server.request("PUT", `maps/${map.id}/file`, { base64: base64(text) });
    assert.deepEqual((await reload(written)).body.overwritten, []);
    assert.match((await reload(DUNGEON.slice(0, 400))).body.error, /line 18/);
    const saved = (await reload(DUNGEON.replace("\t3,3,3,3,", "\t3,3,3,1,"))).body;
    assert.deepEqual(
      [saved.rows[0][3], saved.rows[8][7], saved.locks[9][9], saved.overwritten],
      [".", "#", "x", [[7, 8, "floor"]]],
    );
    await turnOf(saved);
    assert.deepEqual([String(await fileOf(map, "version=1")), await fileOf(map, "version=2")], [DUNGEON, written]);
  });

  it("walls off the void beside new floor", async () => {
    const map = await create({ files: [{ name: "dungeon.lua", text: DUNGEON }] });
    await edit(map, { edits: [[3, 12, "floor"]] });
    assert.match(String(await fileOf(map)), /\t3,3,3,1,3,3,[\d,]*\n\t4,4,3,3,3,4,/);
  });

  it("writes every real dungeon back byte for byte when nothing is edited", needsShared, async () => {
    for (const name of ["devotion", "double_cave", "old_nexus"]) {
      const bytes = readFileSync(shared(`data/grimrock2/${name}/dungeon.lua`));
      assert.ok(
        bytes.equals(await fileOf(await create({ files: [{ name: "dungeon.lua", base64: base64(bytes) }], level: 2 }))),
      );
    }
  });

  it("moves a text map's start, and exports as Tiled with the same cells", async () => {
    const map = await create({ files: [{ name: "map.txt", text: textOf(blankMap(endsFor(1))) }] });
    const { rows } = await edit(map, { edits: [[5, 5, "start"]] });
    assert.equal(String(await fileOf(map)), textOf(rows));
    assert.deepEqual(
      (await create({ files: [{ name: "map.tmx", text: String(await fileOf(map, "type=tmx")) }] })).rows,
      rows,
    );
  });

  it("has every acknowledged stroke, and every suggestion shown, after it is killed", async () => {
    const first = await new Server().start();
    const { id } = await first.call("POST", "maps", { rows: BLANK });
    const { rows } = await first.call("PATCH", `maps/${id}`, { edits: [[3, 2, "floor"]] });
    const shown = await turnOf({ id, revision: 2 }, first);
    await first.stop("SIGKILL");
    const second = await new Server({ data: first.data }).start();
    assert.deepEqual((await second.call("GET", "maps")).maps[0].rows, rows);
    const reopened = await turnOf({ id, revision: 2 }, second);
    const { suggestions } = await second.call("GET", `maps/${id}/history`);
    assert.ok(suggestions.some((each) => String(each.rows) === String(shown.rows)));
    assert.deepEqual(suggestions.at(-1).rows, reopened.rows);
    await second.stop();
  });
});
