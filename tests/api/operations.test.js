import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, it } from "node:test";
import WebSocket from "ws";
import { sql, surviveCrashes } from "../support/crashes.js";
import { assertRefused, csvOf, folderOf, OPTIMISED, resultOf, ROOT, run, until } from "../support/program.js";
import { startBehindProxy } from "../support/proxy.js";
import { Server, TOKEN, useServer } from "../support/server.js";

const LONG = { kind: "era", source: "cave", samples: 1e9 };

describe("long jobs", () => {
  const server = useServer({ program: OPTIMISED, words: ["--workers", 1] });
  const asOwner = { program: OPTIMISED, env: { RANGEFINDER_TOKEN: TOKEN } };

  it("wait their turn, and say their place", async () => {
    const jobs = [];
    for (let seed = 0; seed < 6; seed++) jobs.push(await server.call("POST", "jobs", { ...LONG, seed }));
    assert.deepEqual(jobs.map(({ queue_place }) => queue_place).slice(4), [1, 2]);
    await server.call("DELETE", `jobs/${jobs[0].id}`);
    await until(async () => (await server.call("GET", `jobs/${jobs[5].id}`)).queue_place === 1);
    for (const { id } of jobs.slice(1).reverse()) await server.call("DELETE", `jobs/${id}`);
  });

  it("are left, listed, paused over a restart, resumed, watched and fetched from the command line", async () => {
    const words = ["era", "cave", "--samples", 30000, "--set", "width=300", "--set", "height=300"];
    const remote = async (...more) => run([...more, "--server", server.url], asOwner);
    const id = (await remote(...words, "--detach")).stdout.trim();
    await until(async () => (await server.call("GET", `jobs/${id}`)).rate > 0);
    assert.match((await remote("job", "pause", id)).stdout, /paused/);
    assert.match((await remote("job", "fetch", id)).stderr, /paused/);
    await server.stop();
    await server.start();
    assert.match((await remote("jobs")).stdout, new RegExp(`${id} +paused +era +cave`));
    await remote("job", "resume", id);
    assert.deepEqual(JSON.parse((await remote("job", "watch", id, "--json")).stdout), await resultOf(words, asOwner));
    assert.ok((await server.call("GET", `jobs/${id}`)).reused > 0);
    assert.equal((await remote("job", "fetch", id, "--csv", "-")).stdout.split("\n").length, 30002);
    assert.equal((await server.request("POST", `jobs/${id}/resume`)).status, 409);
  });
});

describe("running a server", () => {
  it("loses nothing that it acknowledged to kill -9 at random moments", async () => {
    assert.ok((await surviveCrashes(6)).checked > 0);
  });

  it("is backed up while it serves, and the backup is whole", async () => {
    const server = await new Server({ program: OPTIMISED, words: ["--workers", 1] }).start();
    await server.save("mine.lua", "-- precious");
    const [done, running] = [
      await server.run({ kind: "era", source: "cave" }),
      await server.call("POST", "jobs", LONG),
    ];
    const data = folderOf();
    assert.equal((await run(["backup", join(data, "rangefinder.db"), "--data", server.data])).status, 0);
    await server.stop();
    await assertRefused(["backup", join(data, "rangefinder.db"), "--data", server.data], /is there already/);
    const restored = await new Server({ program: OPTIMISED, data }).start();
    assert.equal((await restored.call("POST", `jobs/${running.id}/cancel`)).state, "cancelled");
    assert.equal(await restored.csv(done), await csvOf(["era", "cave"]));
    assert.equal((await restored.call("GET", "sources/mine.lua/files")).files[0].text, "-- precious");
    await restored.stop();
  });

  it("stops at its storage cap, and evicts nothing", async () => {
    const server = await new Server({ program: OPTIMISED, words: ["--storage-cap", 4] }).start();
    const earlier = await server.run({ kind: "era", source: "cave", seed: 2 });
    const { state, error } = await server.finish(await server.call("POST", "jobs", LONG));
    assert.deepEqual([state, await server.csv(earlier)], ["paused", await csvOf(["era", "cave", "--seed", 2])]);
    assert.match(error, /cap of 4 MB/);
    await server.stop();
  });

  it("fails a write clearly when the disk takes no more, and damages nothing", async () => {
    const server = await new Server({ program: OPTIMISED }).start();
    const earlier = await server.run({ kind: "era", source: "cave", seed: 2 });
    const limit = (bytes) => execFileSync("prlimit", ["--pid", server.process.child.pid, `--fsize=${bytes}:`]);
    limit(6 << 20);
    const stopped = await server.finish(await server.call("POST", "jobs", { ...LONG, samples: 1e6 }));
    assert.equal(stopped.state, "failed");
    assert.match(stopped.error, /disk is full/);
    assert.match(
      (await server.request("PUT", "sources/big.lua", { files: [{ name: "big.lua", text: "-".repeat(7e6) }] })).body
        .error,
      /disk is full/,
    );
    limit("unlimited");
    const resumed = await server.finish(await server.call("POST", `jobs/${stopped.id}/resume`));
    assert.deepEqual(resumed.result, await resultOf(["era", "cave", "--samples", 1e6], { program: OPTIMISED }));
    assert.equal(await server.csv(earlier), await csvOf(["era", "cave", "--seed", 2]));
    await server.stop();
    assert.equal(sql(server.data, "PRAGMA integrity_check"), "ok");
  });

  it("cuts off slow, half-finished and overstuffed requests", async () => {
    const server = await new Server({ words: ["--request-timeout", 1] }).start();
    const { port } = new URL(server.url);
    const upload = `PUT /api/sources/half.lua HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${TOKEN}\r\nContent-Length: 900000\r\n\r\n{"files": [`;
    const dribble = (opening) =>
      new Promise((resolve) => {
        const socket = connect(port, "127.0.0.1")
          .resume()
          .on("error", () => socket.destroy());
        const timer = setInterval(() => socket.write(" "), 100);
        socket.on("close", () => resolve(clearInterval(timer))).write(opening);
      });
    await Promise.all([dribble("GET /api/health HTTP/1.1\r\nX-Slow:"), dribble(upload)]);
    assert.equal((await server.request("PUT", "sources/many.lua", `{"files": [${"0,".repeat(3e6)}0]}`)).status, 413);
    assert.deepEqual((await server.call("GET", "sources")).saved, []);
    await server.stop();
  });

  it("works behind the documented nginx configuration, with TLS and a sub-path", async (test) => {
    const { server, site, port, certificate } = await startBehindProxy(test, "lab.example");
    assert.match(server.link, /^https:\/\/lab\.example:\d+\/rangefinder\/#token=/);
    const options = {
      ca: certificate,
      servername: "lab.example",
      headers: { Host: `lab.example:${port}`, Origin: site },
    };
    const signIn = { ...options, method: "POST", headers: { ...options.headers, Authorization: `Bearer ${TOKEN}` } };
    const [response] = await once(get(`https://127.0.0.1:${port}/rangefinder/api/sign-in`, signIn), "response");
    const [cookie] = response.resume().headers["set-cookie"];
    assert.match(cookie, /Path=\/rangefinder\/;.*Secure/);
    const socket = new WebSocket(`wss://127.0.0.1:${port}/rangefinder/ws`, {
      ...options,
      headers: { ...options.headers, Cookie: cookie.split(";")[0] },
    });
    await once(socket, "open");
    socket.send('{"follow": "/api/me"}');
    assert.equal(JSON.parse((await once(socket, "message"))[0]).data.link, `${site}/rangefinder/`);
    socket.terminate();
  });
});

describe("an installed Rangefinder", () => {
  it("compiles and samples a user's generator from another folder", async () => {
    const prefix = folderOf();
    execFileSync("cmake", ["--install", join(ROOT, "build"), "--prefix", prefix]);
    const cwd = folderOf({ "mine.c": readFileSync(join(ROOT, "generators/cave.c"), "utf8").replace("0.45", "0.5") });
    assert.equal(
      await csvOf(["era", "mine.c"], { program: join(prefix, "bin/rangefinder"), cwd }),
      await csvOf(["era", "cave", "--set", "solid_chance=0.5"]),
    );
  });
});
