// The promises to users of a release. tests/fixtures/released has the client files of commit 99e5960, a dump of a data
// folder that it wrote, and its own answers about that folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { csvOf, fixture, folderOf, launch, run, until } from "../support/program.js";
import { useServer } from "../support/server.js";

const read = (path) => readFileSync(fixture(path), "utf8");

/** `now` may have more members than `then`. */
function assertHolds(now, then, place) {
  if (typeof then !== "object" || then === null) return assert.equal(now, then, place);
  if (Array.isArray(then)) assert.equal(now?.length, then.length, place);
  for (const [key, value] of Object.entries(then)) assertHolds(now?.[key], value, `${place}.${key}`);
}

describe("a data folder of the last release", () => {
  const data = folderOf();
  execFileSync("sqlite3", [join(data, "rangefinder.db")], { input: read("released/folder.sql") });
  const server = useServer({ data });

  for (const { what, request, answer } of JSON.parse(read("released/answers.json")))
    it(`still has ${what}`, async () => assertHolds(await server.call(...request), answer, request[1]));
});

describe("a script with the last release's client file", () => {
  const server = useServer();
  const scripts = ["scatter.py", "scatter.mjs", "Scatter.cs"].map((name) => [name, read(`programs/${name}`)]);
  const clients = ["rangefinder.py", "rangefinder.mjs", "Rangefinder.cs"].map((name) => [
    name,
    read(`released/${name}`),
  ]);
  const [then, now] = [[...scripts, ...clients], scripts].map((files) => folderOf(Object.fromEntries(files)));

  for (const [language, name, program] of [
    ["python", "scatter.py", "python3"],
    ["javascript", "scatter.mjs", "node"],
    ["csharp", "scatter.exe", "mono"],
  ])
    it(`makes the same rows as with today's, in ${language}, here and on a server`, async (test) => {
      await run(["client", language], { cwd: now });
      for (const cwd of language === "csharp" ? [then, now] : [])
        execFileSync("mcs", [`-out:${name}`, "Rangefinder.cs", "Scatter.cs"], { cwd });
      const tableIn = (folder) => csvOf(["era", join(folder, name), "--samples", 50]);
      const table = await tableIn(now);
      assert.equal(await tableIn(then), table);

      const started = launch([join(then, name), server.link], { program });
      test.after(() => started.child.kill("SIGKILL"));
      await until(() => started.output.stderr.includes("Connected"));
      assert.equal(await server.csv(await server.run({ kind: "era", source: name, samples: 50 })), table);
    });
});
