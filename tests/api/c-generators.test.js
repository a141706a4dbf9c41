import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, it } from "node:test";
import {
  assertNear,
  assertRefused,
  childrenOf,
  csvOf,
  fileOf,
  fixture,
  folderOf,
  launch,
  OPTIMISED,
  parseCsv,
  resultOf,
  ROOT,
  until,
} from "../support/program.js";

const SCATTER = fixture("generators/scatter.c");
const FAULTY = fixture("generators/faulty.c");
const generator = (code) => fileOf("mine.c", `#include <rangefinder.h>\n${code}`);
const ONE_CELL = "static rf_grid *make(rf_sample *sample) { return rf_grid_new(sample, 1, 1); }\nRF_GENERATOR(make);";

describe("a user's generator in C", () => {
  it("gets its own metrics and the stock ones", async () => {
    const { metrics } = await resultOf(["era", SCATTER, "--samples", 2000, "--set", "wall_chance=0.5"]);
    assert.deepEqual(Object.keys(metrics), ["corner_is_wall", "density", "openness", "connectedness"]);
    assertNear(metrics.corner_is_wall.mean, 0.5, 4 * Math.sqrt(0.25 / 2000));
    assertNear(metrics.density.sd, Math.sqrt(0.25 / 1600), 0.001);
  });

  it("is the same as the bundled cave, when it is a copy of it", async () => {
    const copy = fileOf("copy.c", readFileSync(join(ROOT, "generators/cave.c")));
    assert.equal(await csvOf(["rera", copy, "--samples", 200]), await csvOf(["rera", "cave", "--samples", 200]));
  });

  it("describes each kind of parameter, in the author's order", async () => {
    const file = generator(`float gain = 0.3f; RF_TUNABLE(gain, 0.1, 0.9);
      static bool daylight = false; RF_TUNABLE(daylight, 0, 1);
      static int mood = 1; RF_CHOICE(mood, "calm", "wild");
      static int size = 8; RF_HELD(size, 2, 16);
      static double sum(const rf_grid *map) { return gain + 10 * daylight + 100 * mood + 1000 * size; }
      RF_METRIC(sum, "All of them."); ${ONE_CELL}`);
    const { parameters, metrics } = await resultOf(["describe", file]);
    assert.deepEqual(parameters, [
      { name: "gain", type: "float", min: 0.1, max: 0.9, default: 0.3, choices: null, held: false },
      { name: "daylight", type: "bool", min: 0, max: 1, default: false, choices: null, held: false },
      { name: "mood", type: "choice", min: 0, max: 1, default: "wild", choices: ["calm", "wild"], held: false },
      { name: "size", type: "int", min: 2, max: 16, default: 8, choices: null, held: true },
    ]);
    assert.equal(metrics[0].help, "All of them.");
    const set = ["gain=0.5", "daylight=true", "mood=calm", "size=3"].flatMap((pair) => ["--set", pair]);
    assert.equal((await resultOf(["generate", file, ...set])).metrics.sum, 3010.5);
  });

  it("has rand() seeded for each sample", async () => {
    const file = generator(
      `static double rolled(const rf_grid *map) { return rand() + drand48(); } RF_METRIC(rolled); ${ONE_CELL}`,
    );
    const table = await csvOf(["era", file, "--workers", 1]);
    assert.equal(await csvOf(["era", file, "--workers", 3]), table);
    assert.equal(new Set(parseCsv(table).map((row) => row.rolled)).size, 500);
  });

  it("gets the sample's seed when it seeds both of its streams from the time of day", async () => {
    const rolls = async (body) => {
      const file = generator(
        `#include <time.h>\nstatic double rolled(const rf_grid *map) { ${body} } RF_METRIC(rolled); ${ONE_CELL}`,
      );
      return parseCsv(await csvOf(["era", file, "--samples", 50])).map((row) => row.rolled);
    };
    const roll = "return rand() + drand48();";
    assert.deepEqual(await rolls(`srand(time(NULL)); srand48(time(NULL)); ${roll}`), await rolls(roll));
  });

  it("gives each metric a grid of its own", async () => {
    const file = generator(`static double filled(rf_grid *map) { rf_grid_set(map, 0, 0, RF_WALL); return 1; }
      RF_METRIC(filled); ${ONE_CELL}`);
    const { rows, metrics } = await resultOf(["generate", file]);
    assert.deepEqual([rows, metrics.filled, metrics.openness], [["."], 1, 1]);
  });

  it("may have tiles of its own, which the stock metrics follow", async () => {
    const file = generator(`RF_TILE(2, "lava", U'≈', RF_SOLID, 0xff0000); RF_TILE(3, "gold", '$', RF_OPEN, 0xffff00);
      static rf_grid *make(rf_sample *sample) {
        rf_grid *map = rf_grid_new(sample, 4, 1);
        rf_grid_set(map, 1, 0, 2); rf_grid_set(map, 2, 0, 3); return map; }
      RF_GENERATOR(make);`);
    const { rows, metrics } = await resultOf(["generate", file, "--metrics", "density,region_count,share_gold"]);
    assert.deepEqual([rows, metrics], [[".≈$."], { density: 0.25, region_count: 2, share_gold: 0.25 }]);
  });

  it("may include its own headers, from beside it or above it", async () => {
    const folder = folderOf({
      "common/size.h": "enum { SIZE = 3 };",
      "maps/parts.h": '#include "../common/size.h"',
      "maps/-odd name.c": `#include "rangefinder.h"\n#include "parts.h"\n${ONE_CELL.replace("1, 1", "SIZE, 1")}`,
    });
    assert.deepEqual((await resultOf(["generate", join(folder, "maps/-odd name.c")])).rows, ["..."]);
  });

  it("draws with a visualiser, and stops at a chosen stage", async () => {
    const file = generator(`RF_STAGES("rough", "done");
      static void *count(rf_sample *sample) {
        int *steps = rf_alloc(sample, sizeof *steps);
        ++*steps; rf_stage(sample, "rough", steps); ++*steps; rf_stage(sample, "done", steps); return steps; }
      RF_GENERATOR(count);
      static rf_picture *draw(rf_sample *sample, const int *steps) {
        rf_picture *picture = rf_picture_new(sample, 8, 4, 0xffffff);
        rf_draw_circle(picture, 1, 2, *steps, 0x80102030); return picture; }
      RF_VISUALISER(draw);`);
    assert.deepEqual((await resultOf(["generate", file])).picture.shapes[1], ["circle", "#1020307f", 1, 2, 2]);
    assert.equal((await resultOf(["generate", file, "--stage", "rough"])).picture.shapes[1][4], 1);
    await assertRefused(["generate", file, "--stage", "rouhg"], /Did you mean "rough"/);
  });

  for (const [what, code, message] of [
    ["a syntax error", "\n\nint broken = ;", /mine\.c:4:14: error: expected expression/],
    ["no generator", "int lonely;", /RF_GENERATOR/],
    [
      "a missing function",
      `int absent(void); int calls(void) { return absent(); } ${ONE_CELL}`,
      /undefined symbol: absent/,
    ],
    [
      "a default out of bounds",
      `int n = 9; RF_TUNABLE(n, 0, 5); ${ONE_CELL}`,
      /default of "n" must be a whole number from 0 to 5, not 9/,
    ],
    ["bounds the wrong way round", `int n = 3; RF_TUNABLE(n, 5, 0); ${ONE_CELL}`, /the lower first/],
    [
      "a metric named seed",
      `${ONE_CELL} double seed(const rf_grid *map) { return 1; } RF_METRIC(seed, "One.");`,
      /another name/,
    ],
    [
      "a constructor that crashes",
      "__attribute__((constructor)) void early(void) { abort(); }",
      /While loading.*crashed/,
    ],
  ])
    it(`is refused, with the cause, for ${what}`, () => assertRefused(["era", generator(code)], message));
});

describe("a sample that goes wrong", () => {
  const rowsWith = async (fault, words = [], options = {}) =>
    parseCsv(await csvOf(["era", FAULTY, "--samples", 12, "--set", `fault=${fault}`, ...words], options));

  for (const [fault, reason, words, options] of [
    ["crash", /^crashed \((segmentation fault|illegal instruction)\) at faulty\.c:28$/],
    ["overflow", /^crashed \(segmentation fault\) at faulty\.c:1\d$/],
    ["assert", /^crashed \(aborted\): faulty\.c:\d+: faulty: Assertion/],
    ["exit", /^exited with status 3$/, [], { program: OPTIMISED }],
    ["null", /^faulty returned NULL$/],
    ["give_up", /^'=no room, "sorry"$/],
    ["huge_grid", /^a grid cannot be 100000 by 100000/],
    ["hang", /^timed out after 0.5 s at faulty\.c:29$/, ["--timeout", 0.5, "--workers", 4], { program: OPTIMISED }],
    ["hog", /^ran out of memory/, [], { program: OPTIMISED }],
  ])
    it(`is a failed row with its reason, and costs no other row: ${fault}`, async () => {
      const healthy = await rowsWith(fault, ["--set", "chance=0"], { program: OPTIMISED });
      const rows = await rowsWith(fault, words, options);
      assert.ok(healthy.some((row) => row.roll < 0.25));
      rows.forEach((row, index) => {
        const fails = healthy[index].roll < 0.25;
        assert.deepEqual(
          [row.seed, row.fault, row.roll],
          [healthy[index].seed, fault, fails ? "" : healthy[index].roll],
        );
        assert.match(row.error, fails ? reason : /^$/);
      });
    });

  it("is not blamed for memory that earlier samples leaked", async () => {
    const result = await resultOf(["era", FAULTY, "--samples", 40, "--set", "fault=leak", "--set", "chance=1"], {
      program: OPTIMISED,
    });
    assert.equal(result.failed, 0);
  });

  it("has a flood of output cut short", async () => {
    const { output } = await resultOf(["generate", FAULTY, "--set", "fault=flood", "--set", "chance=1"]);
    assert.match(output, /^line 0\nline 1\n[^]{8000,8200}\[the rest was dropped\]$/);
  });

  it("stops the run early if it always does, and leaves an earlier CSV alone", async () => {
    const csv = fileOf("earlier.csv", "precious");
    await assertRefused(
      ["era", FAULTY, "--samples", 1e8, "--set", "chance=1", "--set", "fault=null", "--csv", csv],
      /stopped, because its first 100 samples failed.*seed \d+.*returned NULL/,
    );
    assert.equal(readFileSync(csv, "utf8"), "precious");
    assert.deepEqual(readdirSync(dirname(csv)), ["earlier.csv"]);
    await assertRefused(
      ["era", FAULTY, "--set", "chance=1", "--set", "fault=hang", "--timeout", 0.05],
      /first 6 samples failed.*timed out/,
    );
  });

  it("does not outlive a program that is killed", async () => {
    const { child, ended } = launch([
      "era",
      FAULTY,
      "--set",
      "chance=1",
      "--set",
      "fault=hang",
      "--timeout",
      600,
      "--workers",
      1,
    ]);
    const stateOf = (pid) =>
      existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ") : ["Z"];
    const USER_TICKS = 11;
    const worker = await until(() => childrenOf(child).find((pid) => stateOf(pid)[USER_TICKS] > 20));
    child.kill("SIGKILL");
    await ended;
    await until(() => stateOf(worker)[0] === "Z");
  });
});
