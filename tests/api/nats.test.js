import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { after, before, describe, it } from "node:test";
import { freePort, untilListening } from "../support/ports.js";
import { assertRefused, childrenOf, csvOf, fixture, folderOf, launch, OPTIMISED, until } from "../support/program.js";
import { Server } from "../support/server.js";

// The scatter generator, slowed down, and padded until it is too large for one message.
const SLOW = `${readFileSync(fixture("generators/scatter.c"), "utf8").replace("    return map;", "    usleep(2000);\n    return map;").replace("\n", "\n#include <unistd.h>\n")}
/* ${"padding ".repeat(150000)} */`;

describe("workers on other machines", () => {
  let port, nats, server;
  const startNats = async () => {
    nats = launch(["--jetstream", "--addr", "127.0.0.1", "--port", port, "--store_dir", folderOf()], {
      program: "/usr/sbin/nats-server",
    });
    await untilListening(port);
  };
  const lent = () => Number([...server.process.output.stderr.matchAll(/now lend (\d+)/g)].at(-1)?.[1]);

  before(async () => {
    port = await freePort();
    await startNats();
    server = await new Server({
      program: OPTIMISED,
      words: ["--workers", 1, "--nats", `nats://127.0.0.1:${port}`],
    }).start();
    await server.save("slow.c", SLOW);
  });
  after(async () => {
    await server.stop();
    nats.child.kill();
  });

  async function startWorker(test) {
    const worker = launch(["worker", "--nats", `nats://127.0.0.1:${port}`, "--workers", 2], { program: OPTIMISED });
    test.after(() => worker.child.kill("SIGKILL"));
    await until(() => worker.output.stderr.includes("Taking work") && lent() >= 2);
    return worker;
  }

  /** A call to JetStream's own API. */
  async function askNats(subject, body) {
    const text = JSON.stringify(body) ?? "";
    const client = connect(port, "127.0.0.1").setEncoding("utf8");
    let heard = "";
    client.on("data", (more) => (heard += more));
    client.write(`CONNECT {}\r\nSUB answer 1\r\nPUB $JS.API.${subject} answer ${text.length}\r\n${text}\r\n`);
    const answer = JSON.parse((await until(() => /MSG answer.*\r\n(.*)\r\n/.exec(heard)))[1]);
    client.destroy();
    assert.equal(answer.error, undefined);
    return answer;
  }

  /** Starts a run, and gives it once this worker has opened its source and the run has gone on for a while. */
  async function runOn(worker, seed) {
    const job = await server.call("POST", "jobs", { kind: "rera", source: "slow.c", samples: 3000, seed });
    await until(() => childrenOf(worker.child).length >= 2);
    const { done } = await server.call("GET", `jobs/${job.id}`);
    assert.equal(
      (await until(async () => server.call("GET", `jobs/${job.id}`).then((later) => later.done > done + 100 && later)))
        .state,
      "running",
    );
    return job;
  }

  async function assertSameAsUndisturbed(job) {
    await server.finish(job);
    const words = [
      "rera",
      fixture("generators/scatter.c"),
      "--samples",
      job.options.samples,
      "--seed",
      job.options.seed,
    ];
    assert.ok((await server.csv(job)) === (await csvOf(words, { program: OPTIMISED })));
  }

  it("give the same table when one is killed in the middle of a run", async (test) => {
    const [doomed, survivor] = [await startWorker(test), await startWorker(test)];
    const job = await runOn(doomed, 1);
    doomed.child.kill("SIGKILL");
    await assertSameAsUndisturbed(job);
    assert.doesNotMatch(doomed.output.stderr + survivor.output.stderr, /handed back/);
  });

  it("give the same table when NATS is killed, and are used again when it is back", async (test) => {
    const worker = await startWorker(test);
    const job = await runOn(worker, 2);
    nats.child.kill("SIGKILL");
    await assertSameAsUndisturbed(job);
    await startNats();
    const before = childrenOf(worker.child).length;
    await until(async () => {
      await server.run({ kind: "era", source: "maze", samples: 20000, seed: Date.now() % 1e9 });
      return childrenOf(worker.child).length > before;
    });
  });

  it("are done without when NATS takes no task, and the log says so", async (test) => {
    await startWorker(test);
    const { output } = server.process;
    const earlier = output.stderr.length;
    const { config } = await askNats("STREAM.INFO.RANGEFINDER");
    await askNats("STREAM.UPDATE.RANGEFINDER", { ...config, max_msg_size: 1 });
    test.after(() => askNats("STREAM.UPDATE.RANGEFINDER", config));
    const job = await server.call("POST", "jobs", { kind: "rera", source: "slow.c", samples: 600, seed: 3 });
    await assertSameAsUndisturbed(job);
    assert.match(output.stderr.slice(earlier), /NATS takes no tasks, so they are done on this machine: \w+/);
  });

  it("are waited for by a server that starts before NATS", async (test) => {
    await server.stop();
    nats.child.kill();
    await nats.ended;
    await server.start();
    await server.run({ kind: "era", source: "cave" });
    await startNats();
    await startWorker(test);
  });

  it("say so when there is no NATS to reach", async () => {
    await assertRefused(["worker", "--nats", `nats://127.0.0.1:${await freePort()}`], /Cannot reach NATS/);
  });
});
