// Runs the manual's examples. A fenced block with a file name after its language is saved under that name, and the
// page's `sh` blocks are then run in order, as one script, beside those files. A `shell` block has commands that go on
// until they are stopped.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, it } from "node:test";
import { promisify } from "node:util";
import { plain, regionOf, schematic } from "../support/minecraft.js";
import { freePort } from "../support/ports.js";
import { fixture, folderOf, launch, OPTIMISED, ROOT, until } from "../support/program.js";
import { TOKEN, useServer } from "../support/server.js";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(join(ROOT, path), "utf8") }));

const blocksOf = (text) =>
  [...text.matchAll(/^```(\w*) ?(.*)\n([^]*?)^```$/gm)].map(([, language, file, code]) => ({ language, file, code }));

const level = (shift) =>
  Array.from({ length: 12 }, (_, y) =>
    Array.from({ length: 12 }, (_, x) => ((x * y + shift) % 5 === 0 || y === 11 ? "#" : ".")).join(""),
  ).join("\n");
const levels = (folder, first) =>
  Object.fromEntries([0, 1, 2, 3].map((number) => [`${folder}/${number}.txt`, level(first + number)]));
const withWall = (height) => schematic(plain(12, (x, y) => (x === 5 && y < height ? "stone" : undefined)));

/** What the examples suppose that the reader has. */
const READERS_FILES = {
  ...levels("levels/original", 0),
  ...levels("levels/generated", 1),
  ...levels("my-levels", 0),
  "map.txt": level(0),
  "dungeon.c": readFileSync(join(ROOT, "generators/dungeon.c")),
  "dungeon.lua": readFileSync(fixture("maps/dungeon.lua")),
  "maps/first.tmx": `<map orientation="orthogonal" width="2" height="2"><tileset firstgid="1" name="rock" tilecount="16"/>
    <layer name="Collisions" width="2" height="2"><data encoding="csv">12,13,1,1</data></layer></map>`,
  "saves/Home/region/r.0.0.mca": regionOf(plain(16), [[0, 0]]),
  ...Object.fromEntries(
    ["base", "a", "b", "c", "generator-a", "generator-b"].map((name, number) => [
      `${name}.schem`,
      withWall(number + 2),
    ]),
  ),
};

/** The same command, kept to this machine. */
function onLoopback(line, natsPort) {
  const [name, ...words] = line
    .replace(/ +#.*/, "")
    .replace("lab.example:4222", `127.0.0.1:${natsPort}`)
    .replace("0.0.0.0", "127.0.0.1")
    .split(" ");
  if (name === "nats-server")
    return launch([...words, "--addr", "127.0.0.1", "--port", natsPort, "--store_dir", folderOf()], {
      program: "/usr/sbin/nats-server",
    });
  return launch([...words, ...(words[0] === "serve" ? ["--port", 0, "--data", folderOf()] : [])], {
    program: OPTIMISED,
  });
}

describe("the manual", () => {
  const server = useServer({ program: OPTIMISED });

  for (const { path, text } of PAGES) {
    const blocks = blocksOf(text);
    const script = blocks.filter(({ language }) => language === "sh").map(({ code }) => code);
    for (const { code } of blocks.filter(({ language }) => language === "shell"))
      it(`starts what ${path} says: ${code.split("\n")[0]}`, async (test) => {
        const port = await freePort();
        for (const line of code.trim().split("\n")) {
          const { child, output } = onLoopback(line, port);
          test.after(() => child.kill());
          await until(
            () => child.exitCode !== null || /#token=|Server is ready|Taking work/.test(output.stdout + output.stderr),
          );
          assert.equal(child.exitCode, null, output.stderr);
        }
      });
    if (script.length === 0) continue;
    it(`has examples in ${path} that work`, async () => {
      const shown = blocks.filter(({ file }) => file).map(({ file, code }) => [file, code]);
      const cwd = folderOf({ ...READERS_FILES, ...Object.fromEntries(shown) });
      const PATH = dirname(OPTIMISED) + delimiter + process.env.PATH;
      const env = { ...process.env, PATH, SERVER: server.url, DATA: server.data, RANGEFINDER_TOKEN: TOKEN };
      await assert.doesNotReject(promisify(execFile)("bash", ["-eo", "pipefail", "-c", script.join("")], { cwd, env }));
    });
  }

  it("has no command outside the blocks that are run", () => {
    const prose = PAGES.map(({ text }) => text.replace(/^```[^]*?^```$/gm, ""));
    assert.deepEqual(
      prose.flatMap((text) => text.match(/^ +(rangefinder|curl|nats-server|python3|node) .*/gm) ?? []),
      [],
    );
  });

  it("links only to files that are there", () => {
    const broken = PAGES.flatMap(({ path, text }) =>
      [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
        .map(([, target]) => join(dirname(path), target))
        .filter((target) => !existsSync(join(ROOT, target))),
    );
    assert.deepEqual(broken, []);
  });
});
