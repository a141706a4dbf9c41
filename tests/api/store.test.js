import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { sql } from "../support/crashes.js";
import {
  assertRefused,
  childrenOf,
  csvOf,
  folderOf,
  OPTIMISED,
  resultOf,
  ROOT,
  run,
  until,
} from "../support/program.js";
import { freePort } from "../support/ports.js";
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
    sql(server.data, "UPDATE chunks SET metrics = zeroblob(length(metrics)), checksum = NULL");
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
    await assertRefused(["serve", "--data", data, "--port", 0], /Another server or command is using/);
    await assertRefused(["era", "cave", "--data", data], /A server is using .* with --server/);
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

  it("has all its work in the one file after a clean stop", async () => {
    const server = await new Server().start();
    const job = await server.run({ kind: "era", source: "cave" });
    const table = await server.csv(job);
    await server.stop();
    const data = folderOf();
    copyFileSync(join(server.data, "rangefinder.db"), join(data, "rangefinder.db"));
    const restored = await new Server({ data }).start();
    assert.equal(await restored.csv(job), table);
    await restored.stop();
  });

  it("does not start on a database that has been emptied", async () => {
    await assertRefused(["serve", "--data", folderOf({ "rangefinder.db": "" }), "--port", 0], /it is empty/);
  });

  const SECOND = "(SELECT first_row FROM chunks ORDER BY first_row LIMIT 1 OFFSET 1)";
  const DAMAGE = {
    "are damaged": `UPDATE chunks SET metrics = zeroblob(length(metrics)) WHERE first_row = ${SECOND}`,
    "lack rows": `DELETE FROM chunks WHERE first_row = ${SECOND}`,
  };
  for (const [what, damage] of Object.entries(DAMAGE))
    it(`makes again, and has a backup report, batches or tables that ${what}`, async () => {
      const server = await new Server().start();
      const request = { kind: "rera", source: "cave", samples: 5000 };
      const job = await server.run(request);
      const table = await server.csv(job);
      const backUp = () => run(["backup", join(folderOf(), "copy.db"), "--data", server.data]);
      sql(server.data, damage);
      const { status, stderr } = await backUp();
      assert.ok(status === 1 && stderr.includes(`that ${what}: 1`), stderr);
      assert.ok((await server.csv(job)) === table);
      sql(server.data, damage);
      assert.deepEqual((await server.run(request)).result, job.result);
      assert.equal((await backUp()).status, 0);
      await server.stop();
    });

  it("says so when damaged rows cannot be made again, and gives them to no new run", async () => {
    const server = await new Server().start();
    const request = { kind: "era", source: "cave", samples: 5000 };
    const job = await server.run(request);
    sql(server.data, `${DAMAGE["lack rows"]}; UPDATE series SET key = 'of another engine'`);
    const plot = await server.request("POST", `jobs/${job.id}/plot`, { x: "density", y: "openness" });
    assert.match(plot.body.error, /^Rows [\d,]+ to [\d,]+ are damaged in the store/);
    assert.deepEqual((await server.run(request)).result, job.result);
    await server.stop();
  });

  it("does not read its own files as a source", async () => {
    const served = folderOf({ "walk.lua": 'function generate() return { "#." } end', "levels/a.txt": "#.\n" });
    for (const [folder, data] of [
      [served, "data"],
      [join(served, "levels"), "."],
    ]) {
      const server = await new Server({ words: [folder], data: join(folder, data) }).start();
      await server.run({ kind: "era", source: "cave" });
      await server.stop();
      assert.equal(sql(server.data, "SELECT count(*) FROM bundles WHERE length(packed) > 10000"), "0");
      assert.equal(sql(server.data, "SELECT count(*) FROM versions WHERE name = 'data'"), "0");
    }
  });

  const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "disk", folderOf()]).status === 0;
  it(
    "can be cleared, and started, when its disk is really full",
    { skip: !canMount && "no tmpfs can be mounted" },
    async () => {
      const data = folderOf();
      const script = `mount -t tmpfs -o size=48m disk ${data} && while :; do ${OPTIMISED} "$@" & trap "kill $!; exit" TERM; wait $!; done`;
      const program = join(folderOf(), "on-a-small-disk");
      writeFileSync(program, `#!/bin/sh\nexec unshare -rm sh -c '${script}' - "$@"\n`, { mode: 0o755 });
      const server = await new Server({ program, data, port: await freePort() }).start();
      const disk = `/proc/${server.process.child.pid}/root${data}`;
      const freeMegabytes = () => (statfsSync(disk).bavail * statfsSync(disk).bsize) / 2 ** 20;
      const fill = () =>
        assert.throws(() => writeFileSync(join(disk, "filler"), Buffer.alloc(64 << 20), { flag: "a" }), /ENOSPC/);
      try {
        const first = await server.run({ kind: "era", source: "cave", samples: 600000 });
        const second = await server.run({ kind: "era", source: "cave", samples: 200000, seed: 2 });
        const table = await server.csv(second);
        const third = await server.finish(
          await server.call("POST", "jobs", { kind: "era", source: "cave", samples: 1e8, seed: 3 }),
        );
        assert.match(third.error, /disk is full/);
        fill();
        await server.call("POST", "tokens", { name: "made on a full disk" });
        fill();
        await server.call("DELETE", `jobs/${first.id}`);
        await until(() => freeMegabytes() > 8);

        fill();
        process.kill(childrenOf(server.process.child)[0], "SIGKILL");
        await until(() => server.process.output.stdout.split("#token=").length === 3);
        await server.call("DELETE", `jobs/${third.id}`);
        await until(() => freeMegabytes() > 8);
        assert.ok((await server.csv(second)) === table);
        await server.run({ kind: "era", source: "cave", seed: 4 });
      } finally {
        server.process.child.kill();
      }
    },
  );
});
