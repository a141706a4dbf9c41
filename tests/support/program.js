// Running the real program, as the tests and the benchmarks do.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const OPTIMISED = join(ROOT, "build/rangefinder");

/** Tests run the sanitizer build, unless RANGEFINDER names another program. */
export const PROGRAM = process.env.RANGEFINDER ?? join(ROOT, "build/sanitized/rangefinder");

/** A sanitizer's report ends the program with a status that nothing else uses. */
const SANITIZER_STATUS = 99;
const ENVIRONMENT = {
  ...process.env,
  ASAN_OPTIONS: `exitcode=${SANITIZER_STATUS}:handle_segv=0:handle_abort=0:allocator_may_return_null=1`,
  UBSAN_OPTIONS: `exitcode=${SANITIZER_STATUS}:print_stacktrace=1`,
  TSAN_OPTIONS: `exitcode=${SANITIZER_STATUS}:handle_segv=0:handle_abort=0:report_thread_leaks=0`,
  G_SLICE: "always-malloc",
};

/** Public data that is not part of the project. Tests of it pass `needsShared` as their options. */
export const shared = (path) => join(ROOT, "../shared", path);
export const needsShared = { skip: !existsSync(shared("data")) && "../shared is absent" };

export const fixture = (path) => join(ROOT, "tests/fixtures", path);

const scratch = mkdtempSync(join(tmpdir(), "rangefinder-test-"));
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

/** A new folder that holds these files, given as {name: contents}. It is removed at exit. */
export function folderOf(files = {}) {
  const folder = mkdtempSync(join(scratch, "folder-"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export const fileOf = (name, contents) => join(folderOf({ [name]: contents }), name);

/** Starts a process. `ended` gives {status, stdout, stderr}, and `output` has what has come so far. */
export function launch(words, { program = PROGRAM, env, cwd } = {}) {
  const child = spawn(program, words.map(String), { env: { ...ENVIRONMENT, ...env }, cwd });
  const output = { stdout: "", stderr: "" };
  children.add(child);
  for (const stream of ["stdout", "stderr"])
    child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
  const ended = new Promise((resolve, reject) => child.on("close", resolve).on("error", reject)).then((status) => {
    children.delete(child);
    assert.notEqual(status, SANITIZER_STATUS, output.stderr);
    return { status, ...output };
  });
  return { child, output, ended };
}

export const run = (words, options) => launch(words, options).ended;

async function succeed(words, options) {
  const { status, stdout, stderr } = await run(words, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** A command's result, from --json. */
export const resultOf = async (words, options) => JSON.parse(await succeed([...words, "--json"], options));

/** A command's table, as the text of its CSV. */
export const csvOf = (words, options) => succeed([...words, "--csv", "-"], options);

/** Checks that a command is refused with this status and a message like this. */
export async function assertRefused(words, message, status = 1) {
  const ended = await run(words);
  assert.match(ended.stderr, message);
  assert.equal(ended.status, status);
}

/** CSV text as an object a row, with every cell as text. */
export function parseCsv(text) {
  const cellsOf = (line) =>
    [...`,${line}`.matchAll(/,(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(
      ([, quoted, plain]) => quoted?.replaceAll('""', '"') ?? plain,
    );
  const [names, ...rows] = text.match(/(?:"[^"]*"|[^\n"])+/g).map(cellsOf);
  return rows.map((cells) => Object.fromEntries(names.map((name, column) => [name, cells[column]])));
}

/** Waits until `look` gives something true, and gives that. The limit only stops a test that would hang. */
export async function until(look, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(15)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`Still waiting for ${look}`);
}

/** The ids of the processes that a process has started. */
export function childrenOf({ pid }) {
  const childrenOfThread = (thread) =>
    existsSync(thread) ? readFileSync(`${thread}/children`, "utf8").split(" ") : [];
  return readdirSync(`/proc/${pid}/task`)
    .flatMap((id) => childrenOfThread(`/proc/${pid}/task/${id}`))
    .filter(Boolean);
}

export function assertNear(actual, expected, tolerance, what = "The value") {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, not within ${tolerance} of ${expected}`);
}
