// Many clients at once. The sanitizers are half of the check.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, it } from "node:test";
import { invite, join } from "../support/people.js";
import { resultOf, until } from "../support/program.js";
import { useServer } from "../support/server.js";

const CLIENTS = 40;
const cave = (iterations, samples = 600) => ({ kind: "era", source: "cave", samples, set: { iterations } });

describe("a crowd", () => {
  const server = useServer();

  it("gets the right results while it previews, runs, watches, pauses and leaves", async () => {
    const expected = await Promise.all(
      [0, 1, 2].map((iterations) => resultOf(["era", "cave", "--samples", 600, "--set", `iterations=${iterations}`])),
    );
    const long = await server.call("POST", "jobs", { kind: "rera", source: "cave", samples: 1e8 });
    const plot = { x: "density", y: "openness" };
    const visit = async (_, number) => {
      const client = await server.connect();
      client.send({ as: "long", watch: long.id, plot });
      client.send({ as: "list", follow: "/api/jobs" });
      client.send({ as: "sliders", preview: cave(8, 100000), plot, gallery: 4 });
      assert.deepEqual((await server.run(cave(number % 3))).result, expected[number % 3]);
      client.send({ as: "sliders", tag: "last", preview: cave(number % 3), plot, gallery: 4 });
      await server.request("POST", `jobs/${long.id}/${number % 2 ? "pause" : "resume"}`);
      const { result } = await client.next(({ tag, state }) => tag === "last" && state === "done");
      assert.deepEqual(result, expected[number % 3]);
      client.close();
    };
    await Promise.all(Array.from({ length: CLIENTS }, visit));
    await server.call("DELETE", `jobs/${long.id}`);
    assert.equal((await server.call("GET", "jobs")).jobs.length, CLIENTS);
  });
});

describe("one person who takes too much", () => {
  const server = useServer();
  const many = (count, make) => Promise.all(Array.from({ length: count }, (_, number) => make(number)));
  const newcomer = async (name) => join(server, await invite(server, "member"), name);

  it("is refused more waiting requests, while others are answered", async () => {
    const greedy = await newcomer("Ann");
    const { id } = await server.call("POST", "jobs", cave(5, 1e9));
    const reader = await server.call("POST", `jobs/${id}/links`, undefined, greedy);
    const waiting = Array.from({ length: 257 }, () => server.request("GET", `jobs/${id}?wait=30`, undefined, greedy));
    assert.match((await Promise.race(waiting)).body.error, /256 requests under way/);
    assert.equal((await server.call("GET", `jobs/${id}`, undefined, reader)).id, id);
    await server.call("POST", `jobs/${id}/cancel`);
    assert.equal((await Promise.all(waiting)).filter(({ status }) => status === 200).length, 256);
    await server.call("GET", "jobs", undefined, greedy);
  });

  it("holds no thread with a request that waits", async () => {
    const threads = () => readdirSync(`/proc/${server.process.child.pid}/task`).length;
    const { id } = await server.call("POST", "jobs", cave(6, 1e9));
    const people = await Promise.all(["Cy", "Di", "Ed"].map(newcomer));
    const before = threads();
    const waiting = [];
    for (let turn = 0; turn < 300; turn++) {
      waiting.push(server.call("GET", `jobs/${id}?wait=30`, undefined, people[turn % people.length]));
      await server.call("GET", "health");
    }
    assert.ok(threads() < before + 50, `${before} threads became ${threads()}.`);
    await server.call("POST", `jobs/${id}/cancel`);
    assert.ok((await Promise.all(waiting)).every(({ state }) => state === "cancelled"));
  });

  it("is refused more sockets and previews, until some are closed", async () => {
    const greedy = await newcomer("Ben");
    const preview = (client) => {
      client.send({ as: "sliders", preview: cave(1, 1) });
      return client.next(({ state, error }) => state === "done" || error);
    };
    const clients = await many(256, () => server.connect(greedy));
    assert.match((await (await server.connect(greedy)).next()).error, /256 sockets open/);
    assert.ok((await Promise.all(clients.map(preview))).every(({ state }) => state === "done"));
    clients[0].send({ as: "another", preview: cave(1, 1) });
    assert.match((await clients[0].next(({ as }) => as === "another")).error, /256 previews open/);
    for (const client of clients) client.close();
    await until(async () => {
      const client = await server.connect(greedy);
      return preview(client).then(({ state }) => (client.close(), state === "done"));
    });
  });
});
