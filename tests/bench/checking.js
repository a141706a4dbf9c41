// A fault that depends on the seed alone cannot be hunted, so `check` and `find` must sample about as fast as `era`.
import assert from "node:assert/strict";
import { median, peakMegabytes, repeat, secondsOf, withServer } from "./timing.js";

const SAMPLES = 500000;
const [HOLDS, BREAKS] = ["density <= 0.625", "density > 0.625"];

/** `find` wants more than there are, so that it makes every sample. */
const JOBS = {
  era: { metrics: ["density"] },
  check: { require: [HOLDS] },
  find: { where: BREAKS, count: 1000 },
};

async function runJob(server, kind, samples, seed) {
  const { result } = await server.run({ kind, source: "cave", samples, seed, ...JOBS[kind] });
  assert.equal(result.samples, samples);
}

/** They take turns, so that a change in the machine's load falls on all alike. */
async function timeKinds(report, server) {
  const turns = await repeat(5, async (seed) => {
    const seconds = {};
    for (const [index, kind] of Object.keys(JOBS).entries())
      seconds[kind] = await secondsOf(() => runJob(server, kind, SAMPLES, 10 * seed + index));
    return seconds;
  });
  const beside = `era: ${Math.round(SAMPLES / median(turns.map(({ era }) => era))).toLocaleString("en")} a second`;
  for (const kind of ["check", "find"]) {
    const share = median(turns.map((seconds) => seconds.era / seconds[kind]));
    report(`${kind}, on a fault of the seed alone`, 100 * share, "% of era's rate", { atLeast: 90, beside });
  }
}

const peakOf = (kind, samples) =>
  withServer({}, async (server) => {
    await runJob(server, kind, samples, 1);
    return peakMegabytes(server.process.child.pid);
  });

export default async function (report) {
  await withServer({}, (server) => timeKinds(report, server));
  for (const kind of ["check", "find"]) {
    const [small, large] = [await peakOf(kind, SAMPLES), await peakOf(kind, 10 * SAMPLES)];
    const beside = `${Math.round(small)} MB, then ${Math.round(large)} MB`;
    report(`${kind}: the daemon's peak memory at 10 times the samples`, large / small, "×", { atMost: 1.2, beside });
  }
}
