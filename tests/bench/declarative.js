// Levels from rules: that they are right and evenly drawn, and their speed beside a clingo process for each strip.
import assert from "node:assert/strict";
import { join } from "node:path";
import { csvOf, fileOf, folderOf, OPTIMISED, resultOf, ROOT } from "../support/program.js";
import {
  bundledRules,
  distanceFrom,
  everyColumn,
  faultsIn,
  hasWayThrough,
  levelsOf,
  readRules,
  smallStrip,
} from "../support/rules.js";
import { median, repeat, secondsOf, timeCommand, withServer } from "./timing.js";

const FAST = { program: OPTIMISED };
const BASELINE_STRIPS = 40;
const withoutPreferences = (name) => bundledRules(name).replace(/^preference.*$/gm, "");

/** Any of six assets may stand by any other, so no strip is ever met twice. */
const LOOSE = `#const width = 40. #const height = 12. asset(air;rock;a;b;c;d). at_most(a,2). at_most(rock,5).
has_property((air;a;b;c),passable). has_property(rock,ground). has_property(c,dangerous).
compatible(A,B,(right;above)) :- asset(A), asset(B).`;

async function checkLevels(report, name) {
  const rules = readRules(bundledRules(name));
  const levels = (await levelsOf(name, 1000, [], FAST)).filter(Boolean);
  const broken = levels.filter((rows) => faultsIn(rules, rows).length > 0 || !hasWayThrough(rules, rows));
  report(`${name}: a broken rule, or no way through`, broken.length, "of 1,000", { atMost: 0 });
  report(`${name}: failed`, 1000 - levels.length, "of 1,000", { atMost: 9 });
  report(`${name}: distinct`, new Set(levels.map(String)).size, "of 1,000", { atLeast: 990 });
  const table = (workers) => csvOf(["era", name, "--samples", 300, "--workers", workers], FAST);
  report(`${name}: distinct tables from 1 and 4 workers`, new Set([await table(1), await table(4)]).size, "", {
    atMost: 1,
  });
}

async function checkEvenness(report) {
  const possible = everyColumn(smallStrip(7), 7);
  const draws = await levelsOf(fileOf("small.lp", smallStrip(7)), 30 * possible.length, [], FAST);
  const distance = distanceFrom(
    possible,
    draws.map((rows) => rows.join("")),
  );
  report(`Total variation from uniform, ${possible.length} answers`, distance, "", { atMost: 0.15 });
}

/** Each process is given a real strip's facts, and finds just one answer, at random. Its exit status 10 or 30 says that it did. */
async function processRate(file) {
  const { strips } = await resultOf(["strips", file, "--count", BASELINE_STRIPS, "--debug"], FAST);
  const folder = folderOf(Object.fromEntries(strips.map(({ facts }, index) => [`${index}.lp`, facts])));
  const script =
    'for facts in "$1"/*; do clingo "$2" "$3" "$facts" --sign-def=rnd --rand-freq=1 --seed=$RANDOM; [[ $? == [13]0 ]] || exit 1; done';
  const words = ["-c", script, "-", folder, file, join(ROOT, "engine/data/knowledge.lp")];
  return BASELINE_STRIPS / (await timeCommand(words, { program: "bash", times: 1 })).cpu;
}

async function compareWithProcesses(report, name, text, length, counts) {
  const file = fileOf("rules.lp", text);
  const theirs = await processRate(file);
  for (const levels of counts) {
    const { cpu } = await timeCommand(["era", file, "--samples", levels, "--workers", 1, "--json"], { times: 1 });
    const ours = (levels * length) / cpu;
    const beside = `${Math.round(ours)} against ${Math.round(theirs)} strips a second`;
    report(`${name}, ${levels} levels from cold`, ours / theirs, "× a process a strip", { atLeast: 5, beside });
  }
}

function timeChanges(report) {
  return withServer({}, async (server) => {
    for (const name of ["platformer", "river"]) {
      const { after } = await server.call("POST", `sources/${name}/strips`, { count: 10 });
      const times = await repeat(9, (turn) =>
        secondsOf(async () => {
          const files = [{ name: "changed.lp", text: `${bundledRules(name)} at_most(water,${turn + 5}).` }];
          assert.equal((await server.call("POST", "strips", { files, after })).strips[0].number, 11);
        }),
      );
      report(`${name}: from a changed rule to the next strip`, median(times) * 1000, "ms", { atMost: 300 });
    }
  });
}

export default async function (report) {
  for (const name of ["platformer", "river"]) await checkLevels(report, name);
  await checkEvenness(report);
  await compareWithProcesses(report, "platformer", withoutPreferences("platformer"), 60, [20, 500, 10000]);
  await compareWithProcesses(report, "river", withoutPreferences("river"), 24, [20, 500]);
  await compareWithProcesses(report, "Loose rules", LOOSE, 40, [200]);
  const whole = `${withoutPreferences("platformer")} :- #count { T : contains_asset(T,flower) } > 3.`;
  await compareWithProcesses(report, "A rule on the whole level", whole, 60, [100]);
  await timeChanges(report);
}
