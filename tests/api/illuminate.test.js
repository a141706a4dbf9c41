import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertRefused, csvOf, fileOf, fixture, parseCsv, resultOf, run } from "../support/program.js";
import { useServer } from "../support/server.js";

const SECTIONS = fixture("illumination/sections.lua");
const words = (kind, samples, ...more) => [kind, SECTIONS, "--metrics", "walls,lean", "--samples", samples, ...more];
const rowsOf = async (...asked) => parseCsv(await csvOf(words(...asked)));
const cellsOf = (rows) => new Set(rows.map(({ walls, lean }) => [walls, lean].map((at) => Math.floor(at * 20)).join()));
const luaOf = (body) => fileOf("mine.lua", `local n = 1\nrf.tunable("n", 0, 4)\nfunction generate() ${body} end`);

describe("illuminate", () => {
  it("covers more than random settings do with ten times the samples", async () => {
    const [found, random] = [cellsOf(await rowsOf("illuminate", 2000)), cellsOf(await rowsOf("rera", 20000))];
    assert.ok(found.size > random.size, `${found.size} against ${random.size}`);
  });

  it("gives the same rows with any number of workers, and others for another seed", async () => {
    const one = await rowsOf("illuminate", 300, "--workers", 1);
    assert.equal(one.length, 300);
    assert.deepEqual(await rowsOf("illuminate", 300, "--workers", 3), one);
    assert.notDeepEqual(await rowsOf("illuminate", 300, "--seed", 2), one);
  });

  it("writes rera's columns, in rows that their seeds and settings make again", async () => {
    const csv = await csvOf(words("illuminate", 200));
    assert.deepEqual(Object.keys(parseCsv(csv)[0]), Object.keys((await rowsOf("rera", 1))[0]));
    const design = csv.replace(/(,[^,\n]*){3}$/gm, "");
    assert.equal(await csvOf(["era", SECTIONS, "--metrics", "walls,lean", "--design", fileOf("d.csv", design)]), csv);
  });

  it("has rera's keys, and counts the cells", async () => {
    const source = luaOf("return { x = n, y = math.random(3) }");
    const { cells, ...rest } = await resultOf(["illuminate", source, "--samples", 200]);
    assert.equal(cells, 5 * 3);
    assert.deepEqual(Object.keys(rest), Object.keys(await resultOf(["rera", source, "--samples", 5])));
    assert.equal((await resultOf(["illuminate", source, "--samples", 200, "--set", "n=2"])).cells, 3);
    assert.equal((await resultOf(["illuminate", source, "--samples", 200, "--where", "x < 2"])).cells, 2 * 3);
    assert.equal((await resultOf(["illuminate", source, "--samples", 200, "--where", "x < 0"])).cells, 0);
  });

  it("says that its colours are not frequencies", async () =>
    assert.match((await run(words("illuminate", 50, "--tails"))).stdout, /not frequencies/));

  it("goes on past failures, and gives up where nothing succeeds", async () => {
    const some = luaOf('assert(n ~= 3, "three") return { x = n, y = math.random(3) }');
    const { cells, failures } = await resultOf(["illuminate", some, "--samples", 200]);
    assert.equal(cells, 4 * 3);
    assert.match(failures[0].error, /three/);
    const none = [luaOf('assert(n < 4, "four") return { x = n, y = 1 }'), "--set", "n=4"];
    await assertRefused(["illuminate", ...none], /first 100 samples failed/);
  });

  it("refuses a single metric", () =>
    assertRefused(["illuminate", "cave", "--metrics", "density"], /two different/, 2));

  describe("on a server", () => {
    const server = useServer({ words: [SECTIONS] });
    const request = { kind: "illuminate", source: "sections.lua", metrics: ["walls", "lean"], samples: 200 };

    it("makes each sample once, and stores them as one table", async () => {
      const job = await server.run(request);
      assert.deepEqual([job.done, job.total, job.tables.map(({ rows }) => rows)], [200, 200, [200]]);
      const [{ seed, metrics }] = (await server.call("POST", `jobs/${job.id}/rows`, { rows: [199] })).rows;
      const last = (await rowsOf("illuminate", 200)).at(-1);
      assert.deepEqual([seed, metrics.walls], [Number(last.seed), Number(last.walls)]);
      assert.deepEqual((await server.run(request)).result, job.result);
    });
  });
});
