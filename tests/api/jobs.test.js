import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { csvOf, fixture, folderOf, parseCsv, resultOf, until } from "../support/program.js";
import { TOKEN, useServer } from "../support/server.js";

const SCATTER = readFileSync(fixture("generators/scatter.c"), "utf8");
const cave = (options) => ({ kind: "era", source: "cave", ...options });

describe("jobs over HTTP", () => {
  const served = folderOf({ "scatter.c": SCATTER, "rooms/a.txt": "#.\n..\n" });
  const server = useServer({ words: [served, "--workers", 3] });

  it("give the command line's result and its very bytes", async () => {
    const job = await server.run({ kind: "rera", source: "cave", samples: 3000, seed: 4, set: { width: 30 } });
    const words = ["rera", "cave", "--samples", 3000, "--seed", 4, "--set", "width=30"];
    assert.deepEqual([job.done, job.total, job.cached], [3000, 3000, false]);
    assert.deepEqual(job.result, await resultOf(words));
    assert.equal(await server.csv(job), await csvOf(words));
  });

  it("can be run from the command line, with local files sent along", async () => {
    const remote = { env: { RANGEFINDER_TOKEN: TOKEN } };
    for (const source of ["cave", fixture("generators/faulty.c"), fixture("levels")]) {
      const words = ["era", source, "--samples", 20];
      assert.equal(await csvOf([...words, "--server", server.url], remote), await csvOf(words));
    }
  });

  it("come from the cache when they are identical, and reuse rows when they are longer or shorter", async () => {
    const first = await server.run(cave({ seed: 11, samples: 700 }));
    const again = await server.run(cave({ seed: 11, samples: 700, set: { iterations: 5 } }));
    const shorter = await server.run(cave({ seed: 11, samples: 300 }));
    const longer = await server.run(cave({ seed: 11, samples: 900 }));
    assert.deepEqual([first.cached, again.cached, shorter.cached, longer.cached], [false, true, true, false]);
    assert.deepEqual([first.reused, again.reused, shorter.reused, longer.reused], [0, 700, 300, 700]);
    assert.deepEqual(again.result, first.result);
    assert.equal(await server.csv(longer), await csvOf(["era", "cave", "--seed", 11, "--samples", 900]));
    assert.equal(parseCsv(await server.csv(first)).length, 700);
    assert.equal((await server.run(cave({ seed: 11, samples: 700, set: { iterations: 4 } }))).cached, false);
  });

  it("agree when the same one is asked for several times at once", async () => {
    const jobs = await Promise.all([1, 2, 3].map(() => server.run(cave({ seed: 12, samples: 20000 }))));
    const expected = await csvOf(["era", "cave", "--seed", 12, "--samples", 20000]);
    for (const job of jobs) assert.ok((await server.csv(job)) === expected);
  });

  it("never come from the cache if a row timed out", async () => {
    await server.save("faulty.c", readFileSync(fixture("generators/faulty.c"), "utf8"));
    const request = { kind: "era", source: "faulty.c", samples: 12, timeout: 0.3, set: { fault: "hang" } };
    assert.ok((await server.run(request)).result.failed > 0);
    assert.equal((await server.run(request)).reused, 0);
  });

  it("keep the pictures of a generator that cannot repeat itself, and never cache it", async () => {
    await server.save(
      "drifting.c",
      `#include <sys/random.h>\n${SCATTER}`.replace(
        "    return map;",
        "    unsigned rows;\n    getrandom(&rows, sizeof rows, 0);\n    rf_grid_fill(map, 0, 0, 40, rows % 40, RF_WALL);\n    return map;",
      ),
    );
    const request = { kind: "era", source: "drifting.c", samples: 30 };
    const job = await server.run(request);
    assert.match(job.remarks[0], /not repeatable: seed \d was made twice, and \w+ was [\d.]+ and then/);
    assert.equal((await server.run(request)).reused, 0);
    const { rows } = await server.call("POST", `jobs/${job.id}/rows`, { limit: 30 });
    for (const { picture, metrics } of rows)
      assert.equal(picture.rows.join("").replaceAll(".", "").length / 1600, metrics.density);
  });

  it("are plotted, and each bin's example is a row that lies in it", async () => {
    const job = await server.run(cave({ samples: 2000 }));
    const plot = await server.call("POST", `jobs/${job.id}/plot`, {
      x: "density",
      y: "openness",
      shape: "square",
      x_bins: 10,
      y_bins: 10,
    });
    const table = parseCsv(await server.csv(job));
    for (let cell = 0; cell < plot.cells.length; cell += 4) {
      const [column, line, count, example] = plot.cells.slice(cell, cell + 4);
      const inside = table.filter(
        (row) => Math.floor(row.density * 10) === column && Math.floor(row.openness * 10) === line,
      );
      const { rows } = await server.call("POST", `jobs/${job.id}/rows`, { rows: [example] });
      assert.deepEqual([count, rows[0].seed, rows[0].picture.rows.length], [inside.length, Number(inside[0].seed), 40]);
    }
    const dense = table.filter((row) => row.density >= 0.5);
    const brushed = await server.call("POST", `jobs/${job.id}/rows`, {
      filters: [{ column: "density", min: 0.5 }],
      offset: 2,
      limit: 1,
    });
    assert.deepEqual([brushed.matching, brushed.rows[0].seed], [dense.length, Number(dense[2].seed)]);
  });

  it("stream their progress, and can be cancelled, named and deleted", async () => {
    const { id } = await server.call("POST", "jobs", cave({ samples: 1e9, seed: 13 }));
    const client = await server.connect();
    client.send({ watch: id, plot: { x: "density", y: "openness" } });
    const earlier = await client.next(({ done }) => done > 0);
    const later = await client.next(({ done }) => done > earlier.plot.rows);
    assert.ok(later.state === "running" && later.total === 1e9 && later.plot.plotted > earlier.plot.plotted);
    const cancelled = await server.call("POST", `jobs/${id}/cancel`);
    await client.next(({ state }) => state === "cancelled");
    assert.ok(parseCsv(await server.csv(cancelled)).length >= cancelled.done);
    await server.call("PATCH", `jobs/${id}`, { name: "<b>Long</b>" });
    assert.equal((await server.call("GET", "jobs?limit=1")).jobs[0].name, "<b>Long</b>");
    await server.call("DELETE", `jobs/${id}`);
    assert.match((await client.next(({ error }) => error)).error, /no such job/);
    client.close();
  });

  it("are previewed without being stored, and a newer preview replaces the older", async () => {
    const before = await server.call("GET", "jobs");
    const client = await server.connect();
    client.send({ as: "sliders", tag: 1, preview: cave({ samples: 250000, set: { width: 300, height: 300 } }) });
    const older = await client.next();
    client.send({ as: "sliders", tag: 2, preview: cave({ samples: 100 }), gallery: 1 });
    const newer = await client.next(({ tag, state }) => tag === 2 && state === "done");
    assert.deepEqual(newer.result, await resultOf(["era", "cave", "--samples", 100]));
    assert.equal((await server.request("GET", `jobs/${older.id}`)).status, 404);
    assert.deepEqual(await server.call("GET", "jobs"), before);
    client.close();
  });

  it("show the rows that came just before a long wait", async () => {
    // Row 829 is the first that never ends.
    await server.save(
      "stalls.lua",
      'function generate() local r = math.random(); while r < 0.002 do end return { "#." } end',
    );
    const client = await server.connect();
    client.send({ preview: { kind: "era", source: "stalls.lua", samples: 5000, timeout: 600 } });
    assert.equal((await client.next(({ done }) => done >= 256)).state, "running");
    client.close();
  });

  it("see a served file again when it is saved, and old runs keep the old version", async () => {
    const old = await server.run({ kind: "era", source: "scatter.c", samples: 10 });
    writeFileSync(join(served, "scatter.c"), SCATTER.replace("= 0.3", "= 0.6"));
    await until(async () => (await server.call("GET", "sources/scatter.c")).parameters[0].default === 0.6);
    assert.ok((await server.run({ kind: "era", source: "scatter.c", samples: 10 })).result.metrics.density.mean > 0.5);
    assert.deepEqual((await server.run({ kind: "era", source: "scatter.c@1", samples: 10 })).result, old.result);
    await server.call("DELETE", "sources/scatter.c");
    const [row] = (await server.call("POST", `jobs/${old.id}/rows`, { rows: [3] })).rows;
    assert.ok(row.picture.rows.length === 40 && row.metrics.density < 0.4);
    assert.equal((await server.run({ kind: "era", source: "rooms" })).result.metrics.density.mean, 0.25);
  });

  it("see a table that is saved beside the served generators", async () => {
    writeFileSync(join(served, "scores.csv"), "fun\n1\n2\n");
    await until(async () => (await server.request("GET", "sources/scores.csv")).body.rows === 2);
    assert.equal((await server.run({ kind: "era", source: "scores.csv" })).result.metrics.fun.mean, 1.5);
  });

  for (const [body, status, message] of [
    ['{"kind": "era",', 400, /not valid JSON.*line 1/],
    ["[".repeat(5000), 400, /not valid JSON/],
    [[], 400, /must be a JSON object/],
    [{ source: "cave" }, 400, /"kind" is needed/],
    [cave({ kind: "rear" }), 400, /Did you mean/],
    [cave({ source: "cove" }), 400, /Did you mean "cave"/],
    [cave({ source: fixture("generators/scatter.c") }), 400, /Unknown source/],
    [cave({ samples: "many" }), 400, /"samples" must be a whole number/],
    [cave({ samples: 2e9 }), 400, /from 1 to 1000000000/],
    [cave({ sample: 5 }), 400, /Did you mean "samples"/],
    [cave({ set: { iterations: 99 } }), 400, /from 0 to 8, not 99/],
    [cave({ metrics: ["opennes"] }), 400, /Did you mean "openness"/],
    [cave({ name: "x".repeat(9e6) }), 413, /at most 8 MB/],
  ])
    it(`refuse ${JSON.stringify(body).replace(fixture(""), "").slice(0, 60)}`, async () => {
      const answer = await server.request("POST", "jobs", body);
      assert.match(answer.body.error, message);
      assert.equal(answer.status, status);
    });
});
