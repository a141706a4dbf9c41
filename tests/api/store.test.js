import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { sql } from "../support/crashes.js";
import { assertRefused, csvOf, folderOf, OPTIMISED, resultOf, ROOT, until } from "../support/program.js";
import { Server } from "../support/server.js";

const LONG = { kind: "rera", source: "cave", samples: 36000, set: { width: 200, height: 200 } };
const LONG_WORDS = ["rera", "cave", "--samples", 36000, "--set", "width=200", "--set", "height=200"];

async function interrupt(server, id, signal, rowsBefore = 0) {
  const { done, state } = await until(async () => {
    const job = await server.call("GET", `jobs/${id}`);
    return job.done > rowsBefore && job;
  });
  assert.equal(state, "running");
  await server.stop(signal);
  return done;
}

describe("the store", () => {
  it("resumes a run after kill -9, and after a clean stop, to the same bytes", async () => {
    const server = await new Server({ program: OPTIMISED, words: ["--workers", 1] }).start();
    const job = await server.call("POST", "jobs", LONG);
    let done = 0;
    for (const signal of ["SIGKILL", "SIGTERM", "SIGKILL"]) {
      done = await interrupt(server, job.id, signal, done);
      await server.start();
    }
    const resumed = await server.finish(job);
    assert.ok(resumed.reused >= done && !resumed.cached);
    assert.deepEqual(resumed.result, await resultOf(LONG_WORDS, { program: OPTIMISED }));
    assert.ok((await server.csv(job)) === (await csvOf(LONG_WORDS, { program: OPTIMISED })));
    await server.stop();
    assert.equal(sql(server.data, "PRAGMA integrity_check; PRAGMA journal_mode"), "ok\nwal");
  });

  it("does not mix the rows of two versions of the engine", async () => {
    const server = await new Server({ program: OPTIMISED, words: ["--workers", 1] }).start();
    const job = await server.call("POST", "jobs", LONG);
    await interrupt(server, job.id, "SIGKILL");
    sql(server.data, "UPDATE jobs SET engine = 'older'; UPDATE chunks SET metrics = zeroblob(length(metrics))");
    await server.start();
    assert.deepEqual((await server.finish(job)).result, await resultOf(LONG_WORDS, { program: OPTIMISED }));
    await server.stop();
  });

  it("shows no picture for a row whose seed now makes other metrics", async () => {
    const server = await new Server().start();
    const job = await server.run({ kind: "era", source: "cave", samples: 1 });
    sql(server.data, "UPDATE chunks SET metrics = zeroblob(length(metrics))");
    const [row] = (await server.call("POST", `jobs/${job.id}/rows`, {})).rows;
    assert.equal(row.picture, undefined);
    assert.match(row.no_picture, /other metrics than those stored/);
    await server.stop();
  });

  it("holds the command line's runs for a server to show, and frees their rows when they are deleted", async () => {
    const data = folderOf();
    const table = await csvOf(["era", "cave", "--data", data, "--name", "From the shell"]);
    const server = await new Server({ data }).start();
    const [job] = (await server.call("GET", "jobs")).jobs;
    const twin = await server.run({ kind: "era", source: "cave" });
    assert.deepEqual([job.name, twin.cached], ["From the shell", true]);
    await server.call("DELETE", `jobs/${job.id}`);
    assert.equal(await server.csv(twin), table);
    await server.call("DELETE", `jobs/${twin.id}`);
    await assertRefused(["serve", "--data", data, "--port", 0], /Another server is using/);
    await server.stop();
    assert.equal(sql(data, "SELECT (SELECT count(*) FROM chunks) + (SELECT count(*) FROM bundles)"), "0");
  });

  it("brings a database of the first format up to date, and keeps what is in it", async () => {
    const data = folderOf();
    sql(data, `.read ${join(ROOT, "migrations/001_runs.sql")}`);
    sql(data, `INSERT INTO kept_samples VALUES ('old', 1, 1, 'cave', '{"seed": 7}', 0); PRAGMA user_version = 1`);
    const server = await new Server({ data }).start();
    assert.equal((await server.call("GET", "kept")).kept[0].sample.seed, 7);
    await server.call("POST", "maps", { width: 8, height: 8 });
    await server.stop();
    assert.equal(Number(sql(data, "PRAGMA user_version")), readdirSync(join(ROOT, "migrations")).length);
  });

  it("joins the notes and the remarks of a run that the fifth format holds", async () => {
    const data = folderOf();
    for (const name of readdirSync(join(ROOT, "migrations")).slice(0, 5))
      sql(data, `.read ${join(ROOT, "migrations", name)}`);
    const result = '{"notes": ["Assumed."], "remarks": ["Left out."], "mean": 0.10000000000000002}';
    sql(
      data,
      `INSERT INTO jobs VALUES ('old', 1, 1, '', 'any', '{}', '', 'done', '{"notes": ["Assumed."]}', '${result}', 0),
       ('bare', 1, 1, '', 'era', '{}', '', 'failed', '{}', NULL, 0); PRAGMA user_version = 5`,
    );
    const server = await new Server({ data }).start();
    const job = await server.call("GET", "jobs/old");
    assert.deepEqual(job.remarks, ["Assumed.", "Left out."]);
    assert.deepEqual(job.result, { remarks: job.remarks, mean: 0.10000000000000002 });
    assert.deepEqual((await server.call("GET", "jobs/bare")).remarks, []);
    await server.stop();
  });

  it("refuses a database from a newer release, and leaves it untouched", async () => {
    const data = folderOf();
    sql(data, "CREATE TABLE future (x); PRAGMA user_version = 999");
    const before = readFileSync(join(data, "rangefinder.db"));
    await assertRefused(["serve", "--data", data, "--port", 0], /newer Rangefinder/);
    assert.deepEqual(readFileSync(join(data, "rangefinder.db")), before);
  });
});
