// Killing the daemon at random moments while it is being written to. The test runs a few rounds, and the benchmark 100.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { csvOf, OPTIMISED } from "./program.js";
import { Server } from "./server.js";

export const sql = (data, statement) =>
  execFileSync("sqlite3", [join(data, "rangefinder.db"), statement], { encoding: "utf8" }).trim();

const SAMPLES = 4000;
const SET = { width: 200, height: 200 };

/** Gives how many acknowledged things were checked, and how many of the runs had been cut short. */
export async function surviveCrashes(rounds) {
  const server = new Server({ program: OPTIMISED, words: ["--workers", 1] });
  const [jobs, saves] = [[], []];
  let chance = 12345;
  for (let round = 0; round < rounds; round++) {
    await server.start();
    const write = async () => {
      jobs.push(
        await server.call("POST", "jobs", { kind: "rera", source: "cave", samples: SAMPLES, seed: round, set: SET }),
      );
      for (let turn = 0; ; turn++)
        saves.push({
          text: `-- ${round} ${turn}`,
          ...(await server.save(`notes-${round}.lua`, `-- ${round} ${turn}`)),
        });
    };
    const writing = write().catch((error) => assert.ok(error instanceof TypeError, error));
    chance = (chance * 48271) % 2147483647;
    await sleep(20 + (chance % 100));
    await server.stop("SIGKILL");
    await writing;
  }
  await server.start();
  for (const { name, version, text } of saves)
    assert.equal((await server.call("GET", `sources/${name}@${version}/files`)).files[0].text, text);
  let resumed = 0;
  for (const job of jobs) {
    resumed += (await server.finish(job)).reused > 0;
    const undisturbed = await csvOf(
      ["rera", "cave", "--samples", SAMPLES, "--seed", job.options.seed, "--set", "width=200", "--set", "height=200"],
      { program: OPTIMISED },
    );
    assert.ok((await server.csv(job)) === undisturbed, `The run with seed ${job.options.seed} differs.`);
  }
  await server.stop();
  assert.equal(sql(server.data, "PRAGMA integrity_check; PRAGMA foreign_key_check"), "ok");
  return { checked: jobs.length + saves.length, resumed };
}
