// Stored runs over HTTP.
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median, peakMegabytes, repeat, secondsOf, timeCommand, withServer } from "./timing.js";

const SAMPLES = 5e6;

async function timeStoredRuns(report, server) {
  const commandLine = (await timeCommand(["era", "cave", "--samples", SAMPLES, "--json"])).wall;
  const era = (seed) => secondsOf(() => server.run({ kind: "era", source: "cave", samples: SAMPLES, seed }));
  report("A stored run's rate", commandLine / median(await repeat(3, era)), "of the CLI's", { atLeast: 0.7 });
  report("The same 5 million samples from the cache", (await era(0)) * 1000, "ms");

  const { id } = await server.run({ kind: "rera", source: "cave", samples: 1e7 });
  for (const [x, y] of [
    ["density", "openness"],
    ["solid_chance", "connectedness"],
  ]) {
    const seconds = await repeat(3, () => secondsOf(() => server.call("POST", `jobs/${id}/plot`, { x, y, fit: true })));
    report(`Plotting 10 million rows by ${x} and ${y}`, median(seconds) * 1000, "ms", { atMost: 500 });
  }
  report("The daemon's peak memory after that", peakMegabytes(server.process.child.pid), "MB", { atMost: 300 });
}

async function timeDeleting(report, server) {
  const { id } = await server.run({ kind: "era", source: "cave", samples: 1e8, set: { width: 8, height: 8 } });
  const other = await server.run({ kind: "era", source: "cave" });
  const megabytes = () => statSync(join(server.data, "rangefinder.db")).size / 2 ** 20;
  const waits = [await secondsOf(() => server.call("DELETE", `jobs/${id}`))];
  const clearing = await secondsOf(async () => {
    while (megabytes() > 50) {
      waits.push(await secondsOf(() => server.call("PATCH", `jobs/${other.id}`, { name: `${waits.length}` })));
      await sleep(10);
    }
  });
  const beside = `the disk has its room back in ${clearing.toFixed(1)} s`;
  report("The slowest write while 100 million rows are deleted", Math.max(...waits) * 1000, "ms", {
    atMost: 100,
    beside,
  });
}

export default async function (report) {
  await withServer({}, (server) => timeStoredRuns(report, server));
  await withServer({}, (server) => timeDeleting(report, server));
}
