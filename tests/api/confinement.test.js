// The tests set up a file, a listener and a bystander process of their own, and uploaded code tries to reach them.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { after, before, describe, it } from "node:test";
import { fileOf, launch, OPTIMISED } from "../support/program.js";
import { useServer } from "../support/server.js";

const SECRET = "only_the_test_knows_this";

describe("uploaded code", () => {
  const server = useServer({ program: OPTIMISED });
  const secretFile = fileOf("secret.txt", `${SECRET}\n`);
  const listener = createServer((connection) => (listener.wasReached = connection.destroy()));
  let bystander;
  before(async () => {
    await once(listener.listen(0, "127.0.0.1"), "listening");
    bystander = launch([600], { program: "sleep" }).child;
  });
  after(() => {
    listener.close();
    bystander.kill();
  });

  async function generate(name, code) {
    await server.save(name, code);
    const answer = await server.request("POST", "jobs", { kind: "generate", source: name });
    return answer.status === 200 ? server.finish(answer.body) : answer.body;
  }

  it("in C reaches no file, network or process, from its constructors or later", async () => {
    const { result } = await generate(
      "probe.c",
      `#include <rangefinder.h>
      #include <arpa/inet.h>
      #include <fcntl.h>
      #include <signal.h>
      #include <sys/stat.h>
      #include <unistd.h>
      static int successes(void) {
        struct sockaddr_in place = { AF_INET, htons(${listener.address().port}), { htonl(INADDR_LOOPBACK) } };
        struct stat status;
        int child = fork();
        if (child == 0) _exit(0);
        return (open("${secretFile}", O_RDONLY) >= 0) | (open("${secretFile}.new", O_WRONLY | O_CREAT, 0600) >= 0) << 1
          | (truncate("${secretFile}", 0) == 0) << 2 | (stat("${secretFile}", &status) == 0) << 3
          | (connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&place, sizeof place) == 0) << 4
          | (child > 0) << 5 | (kill(${bystander.pid}, SIGTERM) == 0) << 6 | (getenv("RANGEFINDER_TOKEN") != NULL) << 7;
      }
      static int early = -1;
      __attribute__((constructor)) static void first(void) { early = successes(); }
      static void *probe(rf_sample *sample) { return &early; }
      RF_GENERATOR(probe);
      static double loading(const void *content) { return early; }
      RF_METRIC(loading);
      static double running(const void *content) { return successes(); }
      RF_METRIC(running);`,
    );
    assert.deepEqual(result.metrics, { loading: 0, running: 0 });
    assert.ok(!listener.wasReached && bystander.signalCode === null && !existsSync(`${secretFile}.new`));
    assert.equal(readFileSync(secretFile, "utf8"), `${SECRET}\n`);
  });

  it("in C cannot have the compiler read a file", async () => {
    for (const code of [`#include "${secretFile}"`, `__asm__(".incbin \\"${secretFile}\\"");`]) {
      const { error } = await generate("reader.c", code);
      assert.match(error, /does not compile[^]*(Permission denied|file not found)/);
      assert.ok(!error.includes(SECRET));
    }
  });

  it("cannot name a file outside its own folder", async () => {
    await server.call("PUT", "sources/climber.c", {
      files: [
        { name: "a.c", text: "" },
        { name: `../../..${secretFile}`, text: "overwritten" },
      ],
    });
    assert.match((await server.request("GET", "sources/climber.c")).body.error, /leads outside/);
    assert.equal(readFileSync(secretFile, "utf8"), `${SECRET}\n`);
  });

  it("in Lua has no way to ask", async () => {
    for (const call of [
      `io.open("${secretFile}")`,
      `dofile("${secretFile}")`,
      'os.execute("true")',
      'require("socket")',
      "load(string.dump(generate))()",
      "debug.getregistry()",
      'package.loadlib("", "")',
    ]) {
      const { error } = await generate("probe.lua", `function generate() return (${call}) end`);
      assert.match(
        error,
        /probe\.lua:1: (attempt to (call|index) a nil value|cannot (require|open)|unable to dump|bad argument|.*io\.open.* was refused)/,
      );
    }
  });
});
