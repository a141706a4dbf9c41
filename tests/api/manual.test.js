// Runs the manual's examples. A fenced block with a file name after its language is saved under that name, and the
// page's `sh` blocks are then run in order, as one script, beside those files.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, it } from "node:test";
import { promisify } from "node:util";
import { folderOf, OPTIMISED, ROOT } from "../support/program.js";
import { TOKEN, useServer } from "../support/server.js";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(join(ROOT, path), "utf8") }));

const blocksOf = (text) =>
  [...text.matchAll(/^```(\w*) ?(.*)\n([^]*?)^```$/gm)].map(([, language, file, code]) => ({ language, file, code }));

describe("the manual", () => {
  const server = useServer({ program: OPTIMISED });

  for (const { path, text } of PAGES) {
    const blocks = blocksOf(text);
    const script = blocks.filter(({ language }) => language === "sh").map(({ code }) => code);
    if (script.length === 0) continue;
    it(`has examples in ${path} that work`, async () => {
      const cwd = folderOf(Object.fromEntries(blocks.filter(({ file }) => file).map(({ file, code }) => [file, code])));
      const PATH = dirname(OPTIMISED) + delimiter + process.env.PATH;
      const env = { ...process.env, PATH, SERVER: server.url, RANGEFINDER_TOKEN: TOKEN };
      await assert.doesNotReject(promisify(execFile)("bash", ["-eo", "pipefail", "-c", script.join("")], { cwd, env }));
    });
  }

  it("links only to files that are there", () => {
    const broken = PAGES.flatMap(({ path, text }) =>
      [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
        .map(([, target]) => join(dirname(path), target))
        .filter((target) => !existsSync(join(ROOT, target))),
    );
    assert.deepEqual(broken, []);
  });
});
