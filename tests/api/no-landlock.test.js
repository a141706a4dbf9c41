// Some container runtimes answer Landlock's calls as a kernel without it would. So does the wrapper here.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { describe, it } from "node:test";
import { invite, join } from "../support/people.js";
import { csvOf, fixture, folderOf, OPTIMISED, until } from "../support/program.js";
import { useServer } from "../support/server.js";

const WRAPPER = `#include <errno.h>
#include <seccomp.h>
#include <unistd.h>
int main(int count, char **words)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
    return seccomp_load(filter) || execv(${JSON.stringify(OPTIMISED)}, words);
}`;

describe("a server on a kernel without Landlock", () => {
  const program = joinPath(folderOf(), "without-landlock");
  execFileSync("gcc", ["-xc", "-", "-o", program, "-lseccomp"], { input: WRAPPER });
  const server = useServer({ program });
  const scatter = fixture("generators/scatter.c");

  it("says so when it starts", async () => {
    const { output } = server.process;
    await until(() => output.stderr.includes("\n"));
    assert.match(output.stderr, /Only the owner can save sources.*no Landlock/);
  });

  it("compiles and runs its owner's source", async () => {
    await server.save("scatter.c", readFileSync(scatter, "utf8"));
    const job = await server.run({ kind: "era", source: "scatter.c", samples: 20 });
    assert.equal(await server.csv(job), await csvOf(["era", scatter, "--samples", 20], { program: OPTIMISED }));
  });

  it("refuses anyone else's with the reason, and lets them run the bundled ones", async () => {
    const member = await join(server, await invite(server, "admin"), "Ada");
    const files = [{ name: "theirs.lua", text: 'function generate() return { "#." } end' }];
    const { status, body } = await server.request("PUT", "sources/theirs.lua", { files }, member);
    assert.equal(status, 403);
    assert.match(body.error, /only from its owner.*no Landlock/);
    assert.equal((await server.run({ kind: "era", source: "cave", samples: 20 }, member)).result.samples, 20);
  });
});
