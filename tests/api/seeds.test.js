import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, it } from "node:test";
import { assertRefused, csvOf, fileOf, folderOf, parseCsv, resultOf, run } from "../support/program.js";
import { useServer } from "../support/server.js";

const ODD_SEEDS = ["5", "-3", "007", "9007199254740993", "18446744073709551615", "-9223372036854775808", "big-cave_2"];

const inC = (start) => `#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
static void level(char *row) { for (int x = 0; x < 30; x++) row[x] = rand() % 2 ? '#' : '.'; }
#ifdef GAME
int main(int count, char **words) { char row[31] = ""; srand(atoi(words[1])); level(row); puts(row); }
#else
#include <rangefinder.h>
static rf_grid *make(rf_sample *sample) {
    char row[31];
    ${start};
    level(row);
    rf_grid *grid = rf_grid_new(sample, 30, 1);
    for (int x = 0; x < 30; x++) rf_grid_set(grid, x, 0, row[x] == '#');
    return grid;
}
RF_GENERATOR(make);
#endif
`;

const inLua = (start) => `function generate(${start.includes("seed)") ? "seed" : ""})
  ${start}
  local row = ""
  for _ = 1, 30 do row = row .. (math.random(2) == 1 and "#" or ".") end
  return { row }
end
if not rf then math.randomseed(tonumber(arg[1])) print(generate()[1]) end
`;

const rowOf = async (path, seed) => (await resultOf(["generate", path, "--seed", seed])).rows[0];
const printed = (program, ...words) => execFileSync(program, words, { encoding: "utf8" }).trim();

describe("a seed", () => {
  const folder = folderOf({ "game.c": inC(""), "game.lua": inLua("") });
  execFileSync("gcc", ["-DGAME", "game.c", "-o", "game"], { cwd: folder });
  const games = {
    c: (seed) => printed(join(folder, "game"), seed),
    lua: (seed) => printed("lua5.4", join(folder, "game.lua"), seed),
  };

  for (const [ending, start, gameSeed] of [
    ["c", "", "7"],
    ["c", "srand(time(NULL))", "7"],
    ["c", "srand(time(NULL) ^ getpid())", "7"],
    ["c", "struct timeval now; gettimeofday(&now, NULL); srand(now.tv_usec)", "7"],
    ["c", "clock(); srand(rf_seed(sample) + 1)", "8"],
    ["c", "srand(42)", "42"],
    ["lua", "", "7"],
    ["lua", "math.randomseed(os.time())", "7"],
    ["lua", "math.randomseed(os.clock() * 1000)", "7"],
    ["lua", "os.clock() math.randomseed(1 + seed)", "8"],
    ["lua", "math.randomseed(42)", "42"],
  ])
    it(`of 7 gives the game's level ${gameSeed} in ${ending}, after: ${start || "nothing"}`, async () => {
      const path = fileOf(`level.${ending}`, (ending === "c" ? inC : inLua)(start));
      assert.equal(await rowOf(path, 7), games[ending](gameSeed));
      const { remarks } = await resultOf(["era", path, "--samples", 20]);
      assert.equal(
        remarks.some((remark) => /\(42\) whatever the seed/.test(remark)),
        gameSeed === "42",
      );
    });

  it("has all its 64 bits in Lua", async () => {
    for (const seed of ["9007199254740993", "-9007199254740993"])
      assert.equal(await rowOf(join(folder, "game.lua"), seed), games.lua(seed));
  });

  it("reaches C, Lua, Python, JavaScript and a command as it was typed", async () => {
    const cwd = folderOf({
      "own.c": `#include <rangefinder.h>\nstatic rf_text *f(rf_sample *s) { return rf_text_new(s, "seed %s", rf_seed_text(s)); }\nRF_GENERATOR(f);`,
      "own.lua": `function generate(seed) return "seed " .. seed end`,
      "own.py": `import rangefinder as rf\nrf.generator(lambda seed: f"seed {seed}")\nrf.run()`,
      "own.mjs": `import { run } from "./rangefinder.mjs";\nrun({ generate: (_, { seed }) => "seed " + seed });`,
      "own.command": `{"run": "echo seed {seed}"}`,
    });
    for (const language of ["python", "javascript"]) await run(["client", language], { cwd });
    for (const name of ["own.c", "own.lua", "own.py", "own.mjs", "own.command"])
      for (const seed of ["-9007199254740993", "big-cave_2"]) {
        const result = await resultOf(["generate", name, "--seed", seed], { cwd });
        assert.deepEqual([result.seed, result.picture.text], [seed, `seed ${seed}`], name);
      }
  });
});

describe("the option seeds", () => {
  const seedsOf = async (...words) => parseCsv(await csvOf(words)).map((row) => row.seed ?? row.id);
  const server = useServer();

  it("takes lists and ranges in order, and the CSV shows them as typed", async () => {
    assert.deepEqual(await seedsOf("era", "cave", "--seeds", ODD_SEEDS.join()), ODD_SEEDS);
    assert.deepEqual(await seedsOf("rera", "cave", "--seeds", "9, -1..1,9,20..21"), [
      "9",
      "-1",
      "0",
      "1",
      "9",
      "20",
      "21",
    ]);
    assert.deepEqual(await seedsOf("compare", "cave", "maze", "--seeds", "3..5"), ["3", "4", "5", "3", "4", "5"]);
  });

  it("takes a file as people save one", async () => {
    const path = fileOf("seeds.csv", '\ufeffSeed\r\n"12"\r\n\r\n daily-1 # the best\r\n4..5\r\n');
    assert.deepEqual(await seedsOf("era", "cave", "--seeds", path), ["12", "daily-1", "4", "5"]);
  });

  it("gives each row what generate gives its seed", async () => {
    const rows = parseCsv(await csvOf(["era", "cave", "--seeds", ODD_SEEDS.join()]));
    for (const { seed, density } of rows)
      assert.equal((await resultOf(["generate", "cave", "--seed", seed])).metrics.density, Number(density));
    assert.equal(new Set(rows.map((row) => row.density + row.openness)).size, rows.length);
  });

  it("is used at every setting of an experiment", async () => {
    const path = fileOf(
      "sum.lua",
      `local a = 1\nrf.tunable("a", 0, 2)\nfunction generate(seed) return { sum = a + seed } end`,
    );
    const { curves } = await resultOf(["smoothness", path, "--seeds", "10,20,60"]);
    assert.deepEqual(
      curves[0].points.map(({ mean }) => mean),
      [30, 31, 32],
    );
  });

  it("is stored with a run, whose rows keep their seeds and pictures", async () => {
    const job = await server.run({ kind: "era", source: "cave", seeds: [5, ...ODD_SEEDS.slice(1), "1..2"] });
    await server.stop();
    await server.start();
    const { rows } = await server.call("POST", `jobs/${job.id}/rows`, {});
    assert.deepEqual(
      rows.map(({ seed }) => seed),
      [5, -3, ...ODD_SEEDS.slice(2), 1, 2],
    );
    assert.ok(rows.every(({ picture }) => picture.rows));
  });

  it("refuses what is no seed, and names it", async () => {
    await assertRefused(["era", "cave", "--seeds", "1,two words"], /"two words" is not a seed/);
    await assertRefused(["era", "cave", "--seeds", "9..3"], /lower first/);
    await assertRefused(["era", "cave", "--seeds", "0..99999999999"], /1,000,000,000 seeds/);
    await assertRefused(["era", "cave", "--seeds", "missing.txt"], /missing\.txt/);
    await assertRefused(["era", "cave", "--seeds", fileOf("s.txt", "1\n2.5\n")], /line 2: "2\.5" is not a seed/);
    await assertRefused(["era", "cave", "--seeds", "1..5", "--samples", 9], /leave "samples" out/, 2);
    await assertRefused(["generate", "cave", "--seed", "x".repeat(65)], /is not a seed/);
  });
});
