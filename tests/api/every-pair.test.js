// Every analysis on every kind of source: it works, or it says why it does not apply.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { plain, schematic } from "../support/minecraft.js";
import { folderOf, launch, ROOT, until } from "../support/program.js";
import { useServer } from "../support/server.js";

const numbered = (count, make) => Array.from({ length: count }, (_, number) => make(number));
const room = (walls) =>
  `########\n#${"#".repeat(walls).padEnd(6, ".")}#\n${"#......#\n".repeat(3 + (walls % 2))}########\n`;

const SERVED = folderOf({
  "mine.c": `#include <rangefinder.h>
    static double chance = 0.3; RF_TUNABLE(chance, 0.1, 0.5);
    static int side = 8; RF_TUNABLE(side, 6, 9);
    static rf_grid *make(rf_sample *sample)
    { rf_grid *map = rf_grid_new(sample, side, side); rf_grid_scatter(sample, map, chance); return map; }
    RF_GENERATOR(make);`,
  "mine.lua": `local chance, side = 0.3, 8
    rf.tunable("chance", 0.1, 0.5) rf.tunable("side", 6, 9)
    function generate() return rf.grid(side, side):scatter(chance) end`,
  "mine.lp": `#const width = 6.\n#const height = 4.\n#const chance = 0. % tunable -1..1\n#const rocks = 2. % tunable 1..3
    asset(air;rock). glyph(air,"."). glyph(rock,"#"). has_property(air,passable).
    compatible((air;rock),(air;rock),(right;above)). at_most(rock,rocks). preference(rock,chance).`,
  "mine.mix": JSON.stringify({
    members: [
      { name: "one", source: "cave", weight: 0.5, set: { width: 8, height: 8 } },
      { name: "other", source: "cave", weight: 0.5, set: { width: 9, height: 9, iterations: 0 } },
    ],
  }),
  ...Object.fromEntries(numbered(6, (walls) => [`levels/${walls}.txt`, room(walls)])),
  "table.csv": `density,openness\n${numbered(12, (row) => `${row / 12},${(row % 5) / 5}`).join("\n")}`,
  "world.schem": schematic(plain(8, (x, y, z) => (x === 3 && z < 5 && y < 7 ? "stone" : undefined))),
});

const PROGRAM = `import random
import rangefinder as rf

@rf.generator(chance=(0.1, 0.5), side=(6, 9))
def make(chance=0.3, side=8):
    return [[random.random() < chance for x in range(side)] for y in range(side)]

rf.run()`;

const SOURCES = ["mine.c", "mine.lua", "mine.lp", "mine.mix", "mine.py", "levels", "table.csv", "world.schem"];

const ANALYSES = {
  describe: {},
  generate: {},
  era: { samples: 6 },
  rera: { samples: 6 },
  illuminate: { samples: 120 },
  tune: { target: { density: 0.3 }, budget: 100 },
  smoothness: { steps: 3, samples: 4 },
  codependence: { steps: 3, samples: 4 },
  sensitivity: { samples: 16 },
  suggest: { effort: 1 },
  strips: {},
  learn: { samples: 3 },
  isovists: { radius: 4 },
  shift: ({ name }) => ({ source: undefined, sources: [name, name], radius: 4 }),
  multiples: ({ parameters }) => ({ parameter: parameters.at(-1)?.name ?? "side", samples: 4 }),
  corner: { samples: 6 },
  pca: { samples: 6 },
  compare: ({ name }) => ({ source: undefined, sources: [name, name], samples: 6 }),
  fit: { good: ["1", "2"], bad: ["3", "4"] },
  export: { samples: 2 },
  discover: { seeds: 2, reach: 2 },
  check: ({ metrics }) => ({ samples: 6, require: [`${metrics[0].name} < 0.3`] }),
  diff: ({ name }) => ({ source: undefined, sources: [name, name], samples: 2 }),
  find: ({ metrics }) => ({ samples: 2, best: metrics[0].name, count: 1 }),
};

const FILES = ["levels", "table.csv", "world.schem"];
const NO_PARAMETERS = [FILES, /has no parameters/];

/** The sources that an analysis refuses, and why. Every other pair works. */
const REFUSALS = {
  rera: NO_PARAMETERS,
  illuminate: NO_PARAMETERS,
  tune: NO_PARAMETERS,
  smoothness: NO_PARAMETERS,
  codependence: NO_PARAMETERS,
  sensitivity: NO_PARAMETERS,
  multiples: [FILES, /Unknown parameter "side". There are none/],
  suggest: [["table.csv", "world.schem"], /Only a grid/],
  learn: [["table.csv", "world.schem"], /no grids of tiles/],
  export: [["table.csv", "world.schem"], /drawn as tiles or shapes/],
  strips: [SOURCES.filter((name) => name !== "mine.lp"), /Only rules/],
  isovists: [["table.csv"], /not a table of isovists/],
  shift: [["table.csv"], /not a table of isovists/],
  discover: [["mine.mix", ...FILES], /no variables/],
  diff: [["table.csv", "world.schem"], /no content to compare/],
};

describe("every analysis on every kind of source", () => {
  const server = useServer({ words: ["", "table.csv", "world.schem"].map((name) => join(SERVED, name)) });
  let program;
  before(async () => {
    const folder = folderOf({
      "mine.py": PROGRAM,
      "rangefinder.py": readFileSync(join(ROOT, "generators/clients/rangefinder.py")),
    });
    program = launch([join(folder, "mine.py"), server.link], { program: "python3" });
    await until(async () => (await server.call("GET", "sources")).saved.length === SOURCES.length);
  });
  after(() => program.child.kill());

  async function refusalOf(kind, source) {
    const options = ANALYSES[kind];
    const about = await server.call("GET", `sources/${source}`);
    const request = { kind, source, ...(typeof options === "function" ? options(about) : options) };
    const { status, body } = await server.request("POST", "jobs", request);
    return status === 200 ? (await server.finish(body)).error : body.error;
  }

  it("leaves no analysis out", async () =>
    assert.deepEqual(Object.keys(ANALYSES).sort(), Object.keys(await server.call("GET", "analyses")).sort()));

  for (const kind of Object.keys(ANALYSES))
    it(`${kind} works, or says why not`, async () => {
      const [refused = [], reason] = REFUSALS[kind] ?? [];
      for (const source of SOURCES) {
        const refusal = await refusalOf(kind, source);
        if (refused.includes(source)) assert.match(refusal ?? `${source} was not refused`, reason);
        else assert.equal(refusal, undefined, source);
      }
    });
});
