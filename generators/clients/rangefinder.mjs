// Connects a generator written in JavaScript to Rangefinder. It needs Node 18 and nothing else.
//
//   import { run } from "./rangefinder.mjs";
//
//   run({
//     parameters: { wall_chance: { default: 0.3, min: 0, max: 0.6 } },
//     generate: ({ wall_chance }) =>
//       Array.from({ length: 40 }, () => Array.from({ length: 40 }, () => Math.random() < wall_chance)),
//     metrics: { corner_is_wall: (level) => level[0][0] },
//   });
//
// Then `rangefinder era mine.mjs`, or `node mine.mjs LINK` with a server's link.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { format } from "node:util";

const MOST_OUTPUT = 8192;
const RETRY_MILLISECONDS = 1000;
const IMPORT_MILLISECONDS = 30;
const DEEPEST_SCRIPT = 3;
const DEEPEST_FIELD = 2;
const [MOST_EXAMPLES, MOST_EXAMPLE_BYTES] = [200, 1 << 20];
const PICTURE_MEMBERS = { grid: "rows", text: "text", image: "pixels", shapes: "shapes" };
const GLYPHS = ".#23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

class StageReached {
  constructor(content) {
    this.content = content;
  }
}

const digestOf = (content) => createHash("sha256").update(content).digest("hex");

/** The user's files: those that are loaded, and those that they could import later. */
class Code {
  #digests = new Map();
  #unloaded = new Map(); // when each file that may not be loaded yet was last changed
  #folders = new Set();
  #computing = new Map(); // the text of each file that computes what to import

  constructor(generator) {
    const { cache, resolve: locate } = createRequire(import.meta.url);
    for (const path of [locate(process.argv[1]), ...Object.keys(cache).filter((each) => !Code.#isInstalled(each))])
      this.#add(path);
    for (const [path, text] of [...this.#computing]) this.#addSurroundings(path, text);
    for (const path of this.#digests.keys()) this.#unloaded.set(path, Code.#changeOf(path));
    this.#digests.set("generate", digestOf(String(generator.generate)));
  }

  /** It changes if a module is edited between the program's start and its import. */
  fingerprint() {
    for (const [path, change] of this.#unloaded) {
      if (Code.#changeOf(path) === change) continue;
      const source = Code.#loadedScripts().get(path);
      if (source === undefined) this.#unloaded.set(path, Code.#changeOf(path));
      else this.#unloaded.delete(path);
      this.#digests.set(path, digestOf(basename(path) + (source ?? (existsSync(path) ? readFileSync(path) : ""))));
    }
    return digestOf([...this.#digests.values()].sort().join());
  }

  /** What the user's modules export. Only those that are loaded are looked at, so no code runs that has not. */
  async exports() {
    const { cache } = createRequire(import.meta.url);
    const all = {};
    for (const path of Code.#loadedScripts().keys()) {
      if (path === fileURLToPath(import.meta.url) || !this.#digests.has(path)) continue;
      const name = basename(path).replace(/\..*/, "").replace(/\W/g, "_");
      // The main module may be waiting for `run`, and then importing it never ends.
      const loaded = cache[path]
        ? { [name]: cache[path].exports }
        : await Promise.race([import(pathToFileURL(path)), sleep(IMPORT_MILLISECONDS)]);
      const { default: main, ...named } = loaded ?? {};
      Object.assign(all, named, { [name]: main ?? named[name] });
    }
    return all;
  }

  static #changeOf = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

  static #isInstalled = (path) => /[/\\]node_modules[/\\]/.test(path);

  /** The text of each, by its path. Only the debugger knows which ES modules are loaded. */
  static #loadedScripts() {
    const { Session } = createRequire(import.meta.url)("node:inspector");
    const [session, ids, sources] = [new Session(), new Map(), new Map()];
    session.connect();
    session.on("Debugger.scriptParsed", ({ params: { url, scriptId } }) => {
      if (url.startsWith("file:") && !Code.#isInstalled(url)) ids.set(fileURLToPath(url), scriptId);
    });
    session.post("Debugger.enable");
    for (const [path, scriptId] of ids)
      session.post("Debugger.getScriptSource", { scriptId }, (_, found) => sources.set(path, found?.scriptSource));
    session.disconnect();
    return sources;
  }

  /** Adds a file with all that it imports, or a folder's scripts to some depth. */
  #add(given, depth = 0) {
    const path = existsSync(given) && realpathSync(given);
    if (!path || this.#digests.has(path)) return;
    if (statSync(path).isDirectory()) return this.#addFolder(path, depth);
    const text = readFileSync(path, "utf8");
    this.#digests.set(path, digestOf(basename(path) + text));
    if (path === fileURLToPath(import.meta.url) || path.endsWith(".json")) return;
    for (const [, name] of text.matchAll(/\b(?:from|import|require)\s*\(?\s*["'`]([^"'`$\s]+)/g))
      this.#addImport(path, name);
    if (/\b(?:import|require)\((?!\s*["'][^"']*["']\s*[,)])/.test(text)) this.#computing.set(path, text);
  }

  /** A computed import could load any script that is near, or in a place that the code names. */
  #addSurroundings(path, text) {
    this.#addFolder(dirname(path), DEEPEST_SCRIPT);
    for (const [, name] of text.matchAll(/["'`](\.\.\/[\w./-]*\w)/g)) {
      const place = resolve(dirname(path), name);
      if (/\.[cm]?[jt]s$/.test(name) || !/\.\w+$/.test(name)) this.#add(place, DEEPEST_SCRIPT);
    }
  }

  #addFolder(folder, depth) {
    if (depth === 0 || this.#folders.has(folder)) return;
    this.#folders.add(folder);
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (entry.isDirectory() ? !/^(\.|node_modules$)/.test(entry.name) : /\.([cm]?[jt]s|wasm)$/.test(entry.name))
          this.#add(join(folder, entry.name), depth - 1);
    } catch {
      // What cannot be read cannot be imported.
    }
  }

  /** A linked package counts whole, and an installed one by its package.json. */
  #addImport(importer, name) {
    const { resolve: locate } = createRequire(importer);
    const packageName = name.match(/^(@[^/]+\/)?\w[^/]*/)?.[0];
    const found =
      packageName &&
      locate
        .paths(name)
        ?.map((folder) => join(folder, packageName))
        .find(existsSync);
    if (found) return this.#add(Code.#isInstalled(realpathSync(found)) ? join(found, "package.json") : found, Infinity);
    try {
      if (!isBuiltin(name)) this.#add(locate(name));
    } catch {
      // It only looked like an import.
    }
  }
}

/** A counter through a 32-bit mixer, which starts well from any seed. */
function seededRandom(seed) {
  const mix = (bits) => {
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (bits ^ (bits >>> 15)) >>> 0;
  };
  const isSmall = typeof seed === "number" && seed >= 0 && seed < 2 ** 32;
  const key = isSmall ? mix(seed + 1) : createHash("sha256").update(String(seed)).digest().readUInt32BE();
  let count = 0;
  return () => mix(mix(++count ^ key) + key) / 2 ** 32;
}

function describeParameter([name, { default: initial, min, max, choices, held, integer, length, mean, sd }]) {
  if (length) return { name, type: "vector", length, default: initial, min, max, mean, sd, held };
  if (typeof initial === "boolean") return { name, type: "bool", default: initial };
  if (choices) return { name, type: "choice", default: initial, choices };
  // JavaScript cannot tell 1 from 1.0, so a range of 0 to 1 is taken as real.
  const isWhole = integer ?? ([initial, min, max].every(Number.isInteger) && max - min > 1);
  return { name, type: isWhole ? "int" : "float", default: initial, min, max, held };
}

function initialOf({ type, length, default: initial, min, max, mean = 0 }) {
  const at = (value, place) => value?.[place] ?? value;
  const middle = (_, place) =>
    at(initial, place) ?? (min === undefined ? at(mean, place) : (at(min, place) + at(max, place)) / 2);
  return type === "vector" ? Array.from({ length }, middle) : initial;
}

/** A row of cells that are characters, booleans or small integers, as text. */
function textOf(row) {
  if (typeof row === "string") return row;
  const codes = new Array(row?.length ?? 0);
  for (let x = 0; x < codes.length; x++) {
    const cell = row[x];
    const isNumber = cell === true || cell === false || (Number.isInteger(cell) && cell >= 0 && cell < GLYPHS.length);
    if (!isNumber && (typeof cell !== "string" || cell.length !== 1)) return undefined;
    codes[x] = isNumber ? GLYPHS.charCodeAt(+cell) : cell.charCodeAt(0);
  }
  return codes.length > 0 ? String.fromCharCode.apply(null, codes) : undefined;
}

/** The quick way to send a grid. */
function rowsOf(content) {
  const rows = Array.isArray(content) && content.length > 0 ? Array.from(content, textOf) : [undefined];
  return rows.includes(undefined) ? undefined : rows;
}

/** A value as JSON can hold it. */
function plain(value, holders = []) {
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  if (holders.includes(value))
    throw new TypeError("the content is cyclic: a part of it holds itself. Refer to a part by its number or name");
  const inner = (member) => plain(member, [...holders, value]);
  if (value instanceof Map) return Object.fromEntries(Array.from(value, ([key, member]) => [key, inner(member)]));
  if (value[Symbol.iterator]) return Array.from(value, (item) => (typeof item === "number" ? item : inner(item)));
  if (value.toJSON) return inner(value.toJSON());
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inner(member)]));
}

/** `kind` is what the server reads it as, once it has said. */
function contentOf(generator, content, kind) {
  const isPicture = content[PICTURE_MEMBERS[content.kind]] !== undefined || ArrayBuffer.isView(content.data);
  if (kind === "other" || (!kind && isPicture)) return {};
  const rows = kind === "grid" && rowsOf(content);
  try {
    return rows ? { rows } : { content: plain(content) };
  } catch (problem) {
    if (kind || !generator.metrics) throw problem;
    return {};
  }
}

function pictureOf(value) {
  if (value?.kind) return value;
  if (value?.data && value.width) {
    const { width, height, data } = value;
    return { kind: "image", width, height, pixels: Buffer.from(data).toString("base64") };
  }
  const rows = rowsOf(value);
  return rows?.every((row) => [...row].length === [...rows[0]].length)
    ? { kind: "grid", rows }
    : { kind: "text", text: format("%s", value).slice(0, MOST_OUTPUT) };
}

function measure(name, metric, content) {
  const value = plain((metric.measure ?? metric)(content)) ?? null;
  if (Array.isArray(value) || typeof value === "function")
    throw new TypeError(
      `the metric ${name} returned a ${Array.isArray(value) ? "list" : "function"}, not a number, text or an object`,
    );
  return value;
}

function explain(problem) {
  const frames = problem?.stack?.split("\n").filter((line) => /^\s+at /.test(line)) ?? [];
  const own = frames.find(
    (line) => !line.includes(import.meta.url) && !line.includes("node:") && /:\d+:\d+/.test(line),
  );
  const place = own?.match(/([^/\\]+:\d+):\d+\)?$/)?.[1];
  return `${place ? `${place}: ` : ""}${problem}`;
}

async function generate(generator, { seed, settings }, wantedStage) {
  const stage = (name, content) => {
    if (name === wantedStage) throw new StageReached(content);
  };
  try {
    const content = await generator.generate(settings, { seed, stage });
    if (wantedStage) throw new Error(`generate ended without reaching the stage "${wantedStage}"`);
    if (content === undefined || content === null) throw new Error(`generate returned ${content}`);
    return content;
  } catch (thrown) {
    if (thrown instanceof StageReached) return thrown.content;
    throw thrown;
  }
}

async function makeRow(generator, wanted, { stage, wantsPicture, kind }) {
  const [{ random }, { log }] = [Math, console];
  const row = { output: "" };
  Math.random = seededRandom(wanted.seed);
  console.log = (...parts) => row.output.length < MOST_OUTPUT && (row.output += `${format(...parts)}\n`);
  try {
    const content = await generate(generator, wanted, stage);
    const metrics = Object.entries(generator.metrics ?? {});
    Object.assign(row, contentOf(generator, content, kind));
    row.metrics = Object.fromEntries(metrics.map(([name, metric]) => [name, measure(name, metric, content)]));
    if (wantsPicture && (generator.visualise || !(row.rows ?? row.content)))
      row.picture = pictureOf(generator.visualise?.(content) ?? content);
  } catch (problem) {
    row[row.metrics ? "picture_error" : "error"] = explain(problem);
  }
  [Math.random, console.log] = [random, log];
  return row;
}

/** The numbers and flags in the program's exported objects, each with the object that holds it and its key. */
function findVariables(holder, prefix, found, depth = 0) {
  for (const [key, value] of Object.entries(holder)) {
    const isSettable = depth > 0 && Object.getOwnPropertyDescriptor(holder, key).writable;
    if (!/^[A-Za-z_]\w*$/.test(key)) continue;
    if (isSettable && (typeof value === "boolean" || Number.isFinite(value))) found.set(prefix + key, [holder, key]);
    else if (typeof value === "object" && value && !value[Symbol.iterator] && depth <= DEEPEST_FIELD)
      findVariables(value, key === "default" && depth === 0 ? "" : `${prefix}${key}.`, found, depth + 1);
  }
  return found;
}

function describeVariable([name, [holder, key]]) {
  const type = typeof holder[key] === "boolean" ? "bool" : Number.isInteger(holder[key]) ? "int" : "float";
  return { name, type, default: Number(holder[key]), loose: true };
}

/** Sets variables for one row. The watched ones are put back, and the row says which the generator changed. */
async function withVariables({ variables }, { variables: values = {} }, watchesAll, make) {
  const watched = watchesAll ? [...variables.keys()] : Object.keys(values);
  const before = watched
    .map((name) => [name, ...variables.get(name)])
    .map(([name, holder, key]) => [name, holder, key, holder[key]]);
  for (const [name, holder, key, value] of before)
    if (name in values) holder[key] = typeof value === "boolean" ? values[name] !== 0 : values[name];
  const began = performance.now();
  const row = await make();
  row.seconds = (performance.now() - began) / 1000;
  if (watched.length > 0) row.moved = {};
  for (const [name, holder, key, value] of before) {
    if (!(name in values) && holder[key] !== value) row.moved[name] = true;
    holder[key] = value;
  }
  return row;
}

async function workOn(generator, code, { ticket, rows: wanted, pictures, stage, shift, content, probe }) {
  const began = performance.now();
  const seconds = () => (performance.now() - began) / 1000;
  const rows = [];
  do {
    const order = { stage, wantsPicture: probe || rows.length < pictures, kind: content };
    rows.push(
      await withVariables(generator, wanted[rows.length], probe, () => makeRow(generator, wanted[rows.length], order)),
    );
  } while (rows.length < wanted.length && seconds() < shift);
  return { ticket, rows, seconds: seconds(), fingerprint: code.fingerprint() };
}

/** The server learns what the generator makes from these. Only fields and categories need more than one. */
async function makeExamples(generator, settings) {
  const [examples, deadline] = [[], performance.now() + 1000];
  const isObject = (value) => typeof value === "object" && value && !Array.isArray(value);
  for (let seed = 1, size = 0; seed <= (examples.length > 0 ? MOST_EXAMPLES : 3); seed++) {
    const { content, metrics, error } = await makeRow(generator, { seed, settings }, {});
    if (error) continue;
    examples.push({ content, metrics });
    size += JSON.stringify(examples.at(-1)).length;
    const hasFields =
      isObject(content) || Object.values(metrics).some((value) => isObject(value) || typeof value === "string");
    if (!hasFields || performance.now() > deadline || size > MOST_EXAMPLE_BYTES) break;
  }
  return examples;
}

async function introduce(generator) {
  const parameters = Object.entries(generator.parameters ?? {}).map(describeParameter);
  const metrics = Object.entries(generator.metrics ?? {}).map(([name, { help, min, max }]) => ({
    name,
    help,
    min,
    max,
  }));
  const code = new Code(generator);
  generator.variables = findVariables({ ...(await code.exports()), default: generator.settings }, "", new Map());
  const variables = [...generator.variables].map(describeVariable);
  const examples = await makeExamples(
    generator,
    Object.fromEntries(parameters.map((each) => [each.name, initialOf(each)])),
  );
  const isUnsent = (examples.length > 0 || metrics.length > 0) && examples.every((each) => each.content === undefined);
  const { content = isUnsent ? "other" : undefined, tiles, stages, requirements } = generator;
  return { description: { content, parameters, metrics, tiles, stages, requirements, examples, variables }, code };
}

async function servePipe(generator, { description, code }) {
  const send = (message) => process.stdout.write(`\nrangefinder:${JSON.stringify(message)}\n`);
  send({ description, fingerprint: code.fingerprint() });
  for await (const line of createInterface({ input: process.stdin }))
    send(await workOn(generator, code, JSON.parse(line)));
}

async function serveLink(generator, { description, code }, link) {
  const name = generator.name ?? basename(process.argv[1]);
  const [base, inLink] = link.split("#token=");
  const headers = { Authorization: `Bearer ${inLink ? decodeURIComponent(inLink) : process.env.RANGEFINDER_TOKEN}` };
  const call = async (method, ending, body) => {
    const address = `${base.replace(/\/$/, "")}/api/programs/${encodeURIComponent(name)}${ending}`;
    const response = await fetch(address, { method, headers, body: JSON.stringify(body) });
    if (response.ok) return response.json();
    if (response.status >= 500 || (response.status === 404 && ending))
      throw new Error(`it answered ${response.status}`);
    console.error(`Rangefinder refused: ${await response.text()}`);
    process.exit(1);
  };
  for (let hasComplained = false; ; await sleep(RETRY_MILLISECONDS)) {
    try {
      const { program } = await call("PUT", "", { description, fingerprint: code.fingerprint() });
      console.error(`Connected. ${name} is in Rangefinder's library for as long as this runs.`);
      hasComplained = false;
      for (let work = {}; ;)
        work = await call("POST", "/work", { program, ...(work.ticket && (await workOn(generator, code, work))) });
    } catch (problem) {
      if (!hasComplained) console.error(`Cannot reach Rangefinder (${problem.message}). Still trying.`);
      hasComplained = true;
    }
  }
}

/**
 * Makes samples until it is stopped. Math.random is seeded for each.
 *
 * @param {object} generator
 * @param {(settings: object, sample: {seed: number | string, stage: (name: string, content: any) => void}) => any} generator.generate
 * @param {Record<string, {default: any, min?: number, max?: number, choices?: string[], held?: boolean, integer?: boolean, length?: number, mean?: number, sd?: number}>} [generator.parameters] one with a length is a vector
 * @param {object} [generator.settings] an object for discovery to look through, besides those that modules export
 * @param {Record<string, Function | {measure: Function, help?: string, min?: number, max?: number}>} [generator.metrics] each gives a number, a text, or an object of several
 * @param {(content: any) => any} [generator.visualise] gives rows, text, {width, height, data} or a picture
 * @param {{glyph: string, name?: string, solid?: boolean, colour?: string}[]} [generator.tiles]
 * @param {string[]} [generator.stages]
 * @param {string[]} [generator.requirements] what must hold of every sample, for `check`
 * @param {string} [link] the server's; by default the first argument, or RANGEFINDER_LINK
 */
export async function run(
  generator,
  link = process.argv.slice(2).find((word) => word.includes("://")) ?? process.env.RANGEFINDER_LINK,
) {
  if (process.env.RANGEFINDER_PIPE) return servePipe(generator, await introduce(generator));
  if (!link)
    throw new Error(`Give the server's link: node ${basename(process.argv[1])} 'http://127.0.0.1:7411/#token=...'`);
  return serveLink(generator, await introduce(generator), link);
}
