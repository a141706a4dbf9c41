// Seeded mutations of good requests, each of which must be carried out or refused. The sanitizers are half of the check.
// For a longer run: SPOILED_ROUNDS=500 SPOILED_SEED=2 node --test tests/api/spoiled.test.js
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { ROOT } from "../support/program.js";
import { useServer } from "../support/server.js";
import { spoiler } from "../support/spoiler.js";

const ROUNDS = Number(process.env.SPOILED_ROUNDS ?? 8);
const SEED = Number(process.env.SPOILED_SEED ?? 1);
const OUR_FAULT = /crashed|exited with status|made no sense|\(null\)/;

const template = (name) => [{ name, text: readFileSync(join(ROOT, "generators/templates", name), "utf8") }];
const LEVELS = [1, 2, 3].map((n) => ({ name: `${n}.txt`, text: `######\n${"#....#\n".repeat(n + 2)}######\n` }));
const FILTERS = [{ column: "density", min: 0.1, max: 0.9 }];
const BOX = { low: [0, 0, 0], high: [20, 60, 20] };
const SMALL = { source: "cave", set: { width: 12, height: 12 } };
const WORLD = { source: "village", radius: 8, fraction: 0.01 };

const JOBS = [
  { kind: "describe", source: "levels", solid: "#", derive: "a = 2 * density - 1; b = logistic(a + openness)" },
  { kind: "generate", source: "cave", count: 2, with: "metrics.lua" },
  { kind: "era", ...SMALL, samples: 20, metrics: ["density"] },
  { kind: "rera", ...SMALL, samples: 20, vary: ["width"] },
  { kind: "illuminate", ...SMALL, samples: 120, vary: ["width"] },
  { kind: "tune", ...SMALL, target: { density: 0.4 }, budget: 200, hold: ["iterations"] },
  { kind: "smoothness", ...SMALL, parameter: ["solid_chance"], steps: 3, samples: 4 },
  { kind: "codependence", ...SMALL, parameter: ["solid_chance", "iterations"], steps: 3, samples: 4 },
  { kind: "sensitivity", ...SMALL, samples: 16 },
  { kind: "suggest", source: "levels", solid: "#", goal: "rooms" },
  { kind: "strips", source: "river", count: 2, debug: true },
  { kind: "learn", source: "levels", solid: "#" },
  { kind: "isovists", ...WORLD, area: "0,0,24,24" },
  { kind: "shift", ...WORLD, area: "0,0,24,24" },
  { kind: "multiples", ...SMALL, parameter: "iterations", values: ["1", "2"], samples: 10 },
  { kind: "corner", ...SMALL, samples: 20, where: ["density>0.1"] },
  { kind: "pca", ...SMALL, samples: 20 },
  { kind: "compare", sources: ["cave", "levels"], samples: 10, solid: "#" },
  { kind: "fit", source: "cave", good: [1, 2, 3], bad: [4, 5, 6], as: "liked" },
  { kind: "export", ...SMALL, samples: 3, format: "tmj" },
  { kind: "check", ...SMALL, samples: 40, require: ["density < 0.5"], all_settings: true, known_cases: [{ seed: 1 }] },
  { kind: "diff", ...SMALL, samples: 4, against: { iterations: 1 } },
  { kind: "find", ...SMALL, samples: 20, where: ["density>0.1"], best: "openness", count: 2 },
  { kind: "discover", source: "plain.lua", seeds: 4, only: "wall_chance:0.1:0.6" },
];

/** What is saved is then sampled, since that is when it is read. */
const SOURCES = {
  "mine.lp": { files: template("rules.lp"), options: { derive: "a = variation" } },
  "mine.mix": { files: template("blend.mix") },
  "mine.lua": { files: template("generator.lua"), options: { stage: null, expose: "" } },
  mine: { files: LEVELS, options: { solid: "#", tile_size: 1 } },
};

const DESCRIPTION = {
  content: "grid",
  parameters: [
    { name: "size", type: "int", min: 1, max: 5, default: 2 },
    { name: "style", type: "choice", choices: ["a", "b"], default: "a" },
  ],
  metrics: [{ name: "fun", min: 0, max: 1 }],
  tiles: [{ glyph: "#", name: "wall", solid: true, colour: "#102030" }],
  stages: ["first"],
  example: ["#.", ".#"],
  variables: [{ name: "hidden", type: "int", default: 1 }],
};

const PICTURES = [
  { kind: "grid", rows: ["#.", ".#"] },
  { kind: "image", width: 1, height: 2, pixels: "AAAA/wAAAP8=" },
];

const ROUTES = [
  ["POST", "jobs/{run}/plot", { x: "density", y: "openness", x_range: [0, 1], y_cover: [0, 1], filters: FILTERS }],
  [
    "POST",
    "jobs/{run}/plots",
    {
      plots: [
        { x: "density", y: "seed", shape: "hexagon" },
        { x: "openness", y: "density" },
      ],
    },
  ],
  ["POST", "jobs/{run}/landmarks", { metrics: ["density", "openness"], filters: FILTERS }],
  ["POST", "jobs/{run}/rows", { filters: FILTERS, limit: 2 }],
  ["POST", "jobs/{run}/rows", { rows: [0, 3] }],
  ["POST", "jobs/{world}/overlay", { box: BOX, columns: ["area"] }],
  ["POST", "jobs/{world}/view", { place: [5, 30, 5] }],
  ["POST", "sources/village/map", { box: BOX, cut: 40 }],
  ["POST", "sources/river/strips", { after: { number: 3, strips: [Array(10).fill("meadow")], carried: [] } }],
  ["PUT", "sources/plain.lua/bounds", { parameters: [{ variable: "steps", type: "int", min: 1, max: 6 }] }],
  ["PUT", "programs/elsewhere", { description: DESCRIPTION, fingerprint: "1" }],
  ["POST", "maps", { name: "drawn", rows: ["#####", "#...#", "#...#", "#####"], settings: { goal: "rooms" } }],
  ["POST", "maps", { files: LEVELS.slice(2), options: { solid: "#" } }],
  ["PATCH", "maps/{map}", { edits: [[1, 1, "start"]], area: [], settings: { innovation: 0.5 } }],
  ["POST", "kept", { source: "cave", sample: { metrics: {}, parameters: {}, seed: 1 } }],
  ["POST", "sessions", { page: "explore", query: { source: "cave" } }],
  ["POST", "join", { token: "none", name: "Ann", password: "a long password" }],
];

describe("a spoiled request", () => {
  const server = useServer();
  const ids = {};
  let paths, analyses, last;

  before(async () => {
    await server.call("PUT", "sources/levels", { files: LEVELS });
    await server.call("PUT", "sources/metrics.lua", { files: template("metrics.lua") });
    await server.save("plain.lua", template("generator.lua")[0].text.replace(/^rf.tunable.*/gm, ""));
    ids.run = (await server.run({ kind: "rera", ...SMALL, samples: 50 })).id;
    ids.world = (await server.run({ kind: "isovists", ...WORLD })).id;
    ids.map = (await server.call("POST", "maps", { width: 8, height: 8 })).id;
    ({ paths } = await server.call("GET", "openapi.json"));
    analyses = await server.call("GET", "analyses");
  });

  /** Gives the answer, or nothing if the request was refused. */
  async function attempt(method, path, body) {
    const answer = await server
      .request(method, path, body)
      .catch((error) => ({ body: `${error.message}\n${server.process.output.stderr}` }));
    last = answer.body.error;
    const shown = `${method} ${path} ${JSON.stringify(body)}\n${JSON.stringify(answer.body).slice(0, 3000)}`;
    assert.ok(answer.status < 500, shown);
    assert.doesNotMatch(JSON.stringify([answer.body.error, answer.body.result?.failures]), OUR_FAULT, shown);
    assert.ok(answer.status === 200 || answer.body.error.length > 10, shown);
    return answer.status === 200 ? answer.body : undefined;
  }

  async function attemptJob(order) {
    const job = await attempt("POST", "jobs", order);
    if (!job) return false;
    const { state } = await attempt("GET", `jobs/${job.id}?wait=1`).catch((error) =>
      assert.fail(`${JSON.stringify(order)}\n${error.message}`),
    );
    await attempt("GET", `jobs/${job.id}/summary`);
    await server.call("DELETE", `jobs/${job.id}`);
    return state !== "failed";
  }

  /** The request as it is must work, or the rest would show nothing. */
  async function spoil(good, schema, send) {
    assert.ok(await send(good), `${JSON.stringify(good)} is refused: ${last}`);
    const spoiled = spoiler(SEED + JSON.stringify(good).length, schema?.properties);
    for (let round = 0; round < ROUNDS; round++) await send(spoiled(good));
  }

  it("has a good one for every analysis", () =>
    assert.deepEqual(JOBS.map(({ kind }) => kind).sort(), Object.keys(analyses).sort()));

  for (const order of JOBS)
    it(`is run or refused: ${order.kind}`, () => spoil(order, analyses[order.kind].options, attemptJob));

  for (const [name, upload] of Object.entries(SOURCES))
    it(`is read or refused: ${name}`, () =>
      spoil(upload, undefined, async (body) => {
        const saved = await attempt("PUT", `sources/${name}`, body);
        return saved && attemptJob({ kind: "era", source: name, samples: 2 });
      }));

  for (const [method, path, body] of ROUTES)
    it(`is answered or refused: ${method} ${path}`, () => {
      const pattern = `/api/${path.replace(/\/[^/]+/, path.match(/^(jobs|maps)/) ? "/{id}" : "/{name}")}`;
      const { schema } = paths[pattern][method.toLowerCase()].requestBody.content["application/json"];
      const address = path.replace(/{(\w+)}/, (_, name) => ids[name]);
      return spoil(body, schema, async (each) => (await attempt(method, address, each)) || path === "join");
    });

  /** Acts as a program until `isDone`. Its first three answers are `spoiled`; the rest, and any retry, are `good`. */
  async function supply(name, program, spoiled, good, isDone) {
    const post = (body) => attempt("POST", `programs/${name}/work`, { ...body, program });
    let answers = 0;
    for (let work = {}; !isDone();) {
      const { ticket } = work;
      const answer = answers < 3 ? spoiled : good;
      if (ticket) answers++;
      work = ticket ? ((await post({ ...answer, ticket })) ?? (await post({ ...good, ticket }))) : await post({});
    }
  }

  for (const picture of PICTURES)
    it(`is taken or refused: a program's row, with a picture of kind ${picture.kind}`, async () => {
      const good = { seconds: 0.01, rows: [{ rows: ["#.", ".#"], metrics: { fun: 0.5 }, output: "made", picture }] };
      const programs = [];
      await spoil(good, undefined, async (answer) => {
        const source = `${picture.kind}_${programs.length}`;
        const { program } = await server.call("PUT", `programs/${source}`, {
          description: DESCRIPTION,
          fingerprint: "1",
        });
        let isDone = false;
        programs.push(supply(source, program, answer, good, () => isDone));
        return attemptJob({ kind: "generate", source }).finally(() => (isDone = true));
      });
      await Promise.all(programs);
    });

  it("leaves its socket working", async () => {
    const { send, next, close } = await server.connect();
    const spoiled = spoiler(SEED);
    for (const good of [
      { preview: { kind: "era", ...SMALL, samples: 20 }, plot: { x: "density", y: "openness" }, gallery: 2, as: "a" },
      { watch: ids.run, plot: { x: "density", y: "seed", table: 0 }, tag: 1, workspace: 1 },
      { follow: `/api/jobs/${ids.run}/table.csv`, query: { table: 0 }, as: "b" },
      { session: "none", as: "c" },
      { stop: "a" },
    ])
      for (let round = 0; round < 4 * ROUNDS; round++) {
        const as = `${JSON.stringify(good)} ${round}`;
        send(spoiled(good));
        send({ follow: "/api/health", as: "health", tag: as });
        const frame = await next(({ tag, error }) => tag === as || /at most 64 feeds/.test(error));
        assert.ok(frame.error ?? frame.data.status === "ok");
      }
    close();
  });
});
