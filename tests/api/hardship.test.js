// A server under greed, leaks and absent parts.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { describe, it } from "node:test";
import { childrenOf, OPTIMISED, run, until } from "../support/program.js";
import { Server, TOKEN, useServer } from "../support/server.js";

// What malloc gives is freed after each sample, so this takes its memory from the system.
const leaking = (kilobytes) => `#include <rangefinder.h>
#include <string.h>
#include <sys/mman.h>
static rf_grid *make(rf_sample *sample)
{
    char *lost = mmap(0, ${kilobytes} << 10, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(lost, 1, ${kilobytes} << 10);
    return rf_grid_new(sample, 4, 4);
}
RF_GENERATOR(make);`;

const megabytesOf = (pid) =>
  Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;

describe("workers' memory", () => {
  const server = useServer({ program: OPTIMISED, words: ["--worker-memory", 600, "--workers", 2] });

  it("stays within its budget as a leaking generator is saved again and again, and its author is told", async () => {
    for (let version = 0; version < 5; version++) {
      await server.save("leaks.c", leaking(160 + version));
      const { result } = await server.run({ kind: "era", source: "leaks.c", samples: 4000 });
      assert.equal(result.failed, 0);
      assert.match(result.remarks.join(), /seems to leak/);
    }
    await until(() => childrenOf(server.process.child).reduce((sum, pid) => sum + megabytesOf(pid), 0) < 620, 5);
    const { result } = await server.run({ kind: "era", source: "cave", samples: 500000 });
    assert.doesNotMatch(result.remarks.join(), /leak/);
  });

  it("ends one sample that would pass it alone", async () => {
    const greedy = leaking(900 << 10).replace("return rf", "for (;;) ++*(volatile char *)lost;\n    return rf");
    await server.save("greedy.c", greedy);
    const { body } = await server.request("POST", "jobs", { kind: "era", source: "greedy.c", samples: 1, timeout: 20 });
    assert.match(body.error ?? (await server.finish(body)).error, /its part of the 600 MB/);
  });
});

describe("large requests and answers", () => {
  const server = useServer({ program: OPTIMISED });

  /** Begins a form of 400 MB, and gives whether the server has asked for it yet. */
  async function announceUpload() {
    const socket = connect(new URL(server.url).port, "127.0.0.1");
    await once(socket, "connect");
    const upload = { socket, isAskedFor: false };
    socket.once("data", (text) => (upload.isAskedFor = String(text).includes("100 Continue")));
    socket.write(
      `POST /api/uploads HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${TOKEN}\r\nExpect: 100-continue\r\n` +
        `Content-Type: multipart/form-data; boundary=between\r\nContent-Length: ${400 << 20}\r\n\r\n`,
    );
    return upload;
  }

  it("queue for room, while small ones pass", async () => {
    const first = await announceUpload();
    await until(() => first.isAskedFor);
    const second = await announceUpload();
    await server.save("small.lua", `function generate() return { "#" } end --${" ".repeat(100000)}`);
    assert.equal(second.isAskedFor, false);
    first.socket.destroy();
    await until(() => second.isAskedFor);
    second.socket.destroy();
  });

  it("are refused with the reason, to a client that first sends its whole body", async () => {
    const script = `import http.client
connection = http.client.HTTPConnection("${new URL(server.url).host}")
connection.request("POST", "/api/jobs", b" " * (40 << 20), {"Authorization": "Bearer ${TOKEN}"})
print(connection.getresponse().read())`;
    const { stdout, stderr } = await run(["-c", script], { program: "python3" });
    assert.match(stdout, /may be at most 8 MB/, stderr);
  });

  it("have as many huge pictures as fit, and say why not more", async () => {
    await server.save("huge.lua", "function generate() return rf.grid(3000, 3000) end");
    const { id } = await server.run({ kind: "era", source: "huge.lua", samples: 200, metrics: ["density"] });
    const { rows } = await server.call("POST", `jobs/${id}/rows`, { limit: 200 });
    assert.equal(rows[0].picture.rows.length, 3000);
    assert.match(rows[199].no_picture, /Ask for fewer rows/);
  });
});

describe("a plot that nobody waits for", () => {
  const server = useServer({ program: OPTIMISED });
  const bytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync(`/proc/${server.process.child.pid}/io`, "utf8"))[1]);

  it("stops reading rows", async () => {
    const { id } = await server.run({ kind: "era", source: "cave", samples: 2e6, set: { width: 8, height: 8 } });
    const path = `jobs/${id}/plots`;
    const plots = Array(64).fill({ x: "density", y: "openness" });
    const readWhile = async (work) => {
      const before = bytesRead();
      await work(before);
      return bytesRead() - before;
    };
    const whole = await readWhile(() => server.call("POST", path, { plots }));

    // Had the first plot gone on, it would have read all its rows by the time that the second has.
    const both = await readWhile(async (before) => {
      const headers = { Authorization: `Bearer ${TOKEN}` };
      const abandoned = request(`${server.url}api/${path}`, { method: "POST", headers }).end(JSON.stringify({ plots }));
      await until(() => bytesRead() - before > whole / 20);
      await once(abandoned.destroy(), "error");
      await server.call("POST", path, { plots });
    });
    assert.ok(both < 1.7 * whole, `One plot read ${whole} bytes, and with an abandoned one ${both}`);
  });
});

describe("the command line", () => {
  const forbidding = (command) => [
    "-rpf",
    "--mount-proc",
    "sh",
    "-c",
    `echo 1 >/proc/sys/vm/memfd_noexec && ${command}`,
  ];
  const skip = spawnSync("unshare", forbidding("true")).status !== 0 && "no namespace can have that setting";
  it("starts workers where files in memory must ask to be run", { skip }, async () => {
    const { stdout, stderr } = await run(forbidding(`${OPTIMISED} era cave --samples 7 --json`), {
      program: "unshare",
    });
    assert.match(stdout, /"samples": 7/, stderr);
  });

  it("gives up on a server that has been stopped", async () => {
    const server = await new Server({ program: OPTIMISED }).start();
    server.process.child.kill("SIGSTOP");
    const { status, stderr } = await run(["jobs", "--server", server.link]);
    await server.stop("SIGKILL");
    assert.deepEqual([status, /has stopped answering/.test(stderr)], [1, true], stderr);
  });
});
