// Discovery on ordinary code, whose numbers are macros, constants and locals.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertRefused, csvOf, fileOf, folderOf, parseCsv, resultOf } from "../support/program.js";

const discover = (source) => resultOf(["discover", source, "--effort", 0, "--reach", 2, "--seeds", 2]);
const namesIn = ({ parameters }) => parameters.map(({ name }) => name).sort();
const reasonsIn = ({ left_out }) => Object.fromEntries(left_out.map(({ name, reason }) => [name, reason]));
const measured = async (source, ...more) =>
  parseCsv(await csvOf(["era", source, "--seeds", "1..20", ...more])).map((row) => [row.density, row.openness]);

/** Setting them must do what writing those values into the code does. */
async function assertSetsAsWritten(write, expose, values) {
  const sets = Object.entries(values).flatMap(([name, value]) => ["--set", `${name}=${value}`]);
  const [usual, edited] = [await measured(write({})), await measured(write(values))];
  assert.notDeepEqual(usual, edited);
  assert.deepEqual(await measured(write({}), "--expose", expose), usual);
  assert.deepEqual(await measured(write({}), "--expose", expose, ...sets), edited);
}

describe("constants in C", () => {
  const write = ({ FILL = 45, passes = 2, HEIGHT = 9, death = 3, bias = 0.5 }) =>
    folderOf({
      "cave.h": `#define FILL (${FILL}) /* per cent */
        #define SLOTS 4
        #define WIDTH (SLOTS * 3)
        #define LEVEL 2
        #define LAVA 3
        static const int passes = ${passes};
        void smooth(rf_grid *map, int death);`,
      "smooth.c": `#include <rangefinder.h>
        #include "cave.h"
        void smooth(rf_grid *map, int death) { for (int i = 0; i < passes; i++) rf_grid_step(map, death, 5); }`,
      "cave.c": `#include <rangefinder.h>
        #include "cave.h"
        enum { HEIGHT = ${HEIGHT} };
        static int column[WIDTH];
        static rf_grid *make(rf_sample *sample) {
          int death = ${death}, count = 0, last = 7;
          const float bias = ${bias}f;
          rf_grid *map = rf_grid_new(sample, WIDTH, HEIGHT);
          for (; count < WIDTH * HEIGHT; count++)
            rf_grid_set(map, last = count % WIDTH, count / WIDTH, rand() % 100 < FILL + 10 * bias + column[0]);
        #if LEVEL > 1
          smooth(map, death);
        #endif
          switch (last) { case LAVA: return NULL; }
          return map;
        }
        RF_GENERATOR(make);`,
    });

  it("are found, but for those that the compiler needs", async () => {
    const found = await discover(write({}));
    assert.deepEqual(namesIn(found), ["FILL", "HEIGHT", "bias", "death", "passes"]);
    const fixed = "compile_time";
    assert.deepEqual(reasonsIn(found), { SLOTS: fixed, LEVEL: fixed, LAVA: fixed, last: "written" });
    await assertRefused(["era", write({}), "--expose", "SLOTS:1:8"], /"SLOTS" cannot be a parameter.*sizes an array/);
  });

  it("are set as if they had been written so", () =>
    assertSetsAsWritten(write, "FILL:0:99, passes:0:5, HEIGHT:2:20, death=make.death:0:8, bias:0:1", {
      FILL: 30,
      passes: 1,
      HEIGHT: 12,
      death: 2,
      bias: 0.25,
    }));
});

describe("constants in C++", () => {
  const write = ({ kWidth = 8, kChance = 0.4, rows = 3 }) =>
    fileOf(
      "cave.cpp",
      `#include <cstdio>
      #include <cstdlib>
      namespace { constexpr int kWidth = ${kWidth}; constexpr int kSlots = 2; }
      const int doubled = kWidth * 2;
      template <int Count> struct Slots {};
      Slots<kSlots> slots;
      struct Cave { static constexpr double kChance = ${kChance}; int rows{${rows}}; };
      int main() {
        for (int y = 0; y < Cave().rows; y++, std::puts(""))
          for (int x = 0; x < doubled; x++) std::putchar(std::rand() % 100 < Cave::kChance * 100 ? '#' : '.');
      }`,
    );

  it("are found and set in a program, and what is derived from them follows", async () => {
    const found = await discover(write({}));
    assert.deepEqual(namesIn(found), ["kChance", "kWidth", "rows"]);
    assert.equal(reasonsIn(found).kSlots, "compile_time");
    await assertSetsAsWritten(write, "kWidth:2:20, kChance:0:1, rows:2:9", { kWidth: 5, kChance: 0.7, rows: 4 });
  });
});

describe("locals in Lua", () => {
  const write = ({ fill = 0.45, passes = 2, SIDE = 12, BIRTH = 5, death = 3 }) =>
    folderOf({
      "gen.lua": `local smooth = require "smooth"
        local SIDE <const> = ${SIDE}
        function generate()
          local map, fill, passes = rf.grid(SIDE, SIDE), ${fill}, ${passes} -- local ghost = 3
          local done, scaled = 0, 2 * 1
          map:scatter(fill)
          while done < passes do done = done + scaled // 2 smooth(map) end
          return map
        end`,
      "smooth.lua": `local BIRTH = ${BIRTH}
        return function(map) local rules = { death = ${death} } map:step(rules.death, BIRTH) end`,
    });

  it("are found inside functions and modules", async () => {
    assert.deepEqual(namesIn(await discover(write({}))), ["BIRTH", "SIDE", "fill", "passes", "rules.death"]);
  });

  it("are set as if they had been written so", () =>
    assertSetsAsWritten(write, "fill:0:1, passes:0:5, SIDE:4:20, BIRTH:0:9, death=rules.death:0:8", {
      fill: 0.3,
      passes: 1,
      SIDE: 9,
      BIRTH: 4,
      death: 2,
    }));

  it("are found in a script that prints", async () => {
    const script = `local width = 6
      local function cell() local fill = 0.4 return math.random() < fill and "#" or "." end
      for _ = 1, 4 do for _ = 1, width do io.write(cell()) end print() end`;
    assert.deepEqual(namesIn(await discover(fileOf("plain.lua", script))), ["fill", "width"]);
  });
});
