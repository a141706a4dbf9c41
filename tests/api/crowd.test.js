// Many clients at once. The sanitizers are half of the check.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { resultOf } from "../support/program.js";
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
