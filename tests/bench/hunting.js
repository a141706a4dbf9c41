// How many samples `check --all-settings` takes to find planted faults, beside random settings and Hypothesis.
import assert from "node:assert/strict";
import { join } from "node:path";
import { checkFault, FAULTS, foundAt, HELD_OUT } from "../fixtures/faults/index.js";
import { OPTIMISED, ROOT, run } from "../support/program.js";
import { median, repeat, withServer } from "./timing.js";

const FAST = { program: OPTIMISED };
const [SEEDS, HYPOTHESIS_SEEDS] = [21, 5];
const [RANDOM_SAMPLES, MOST_SAMPLES, MOST_HYPOTHESIS_SAMPLES] = [500000, 20000, 1500];

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const countOf = (value) => Math.round(value).toLocaleString("en");

/** With a list of seeds, `check` gives each of them random settings, and does not hunt. */
async function rateOf(fault) {
  const { requirements } = await checkFault(fault, ["--seeds", `1..${RANDOM_SAMPLES}`], FAST);
  return requirements[0].rate.value;
}

/** Its median, with whichever way of drawing real numbers suits it better on this fault. */
async function hypothesisFoundAt({ name, path, condition }) {
  const script = join(ROOT, "tests/bench/hypothesis_hunt.py");
  const medianWith = (reals) =>
    withServer({ words: [path] }, async ({ link }) => {
      const counts = await repeat(HYPOTHESIS_SEEDS, async (turn) => {
        const words = [script, link, name, turn + 1, MOST_HYPOTHESIS_SAMPLES, reals, ...(condition ? [condition] : [])];
        const { status, stdout, stderr } = await run(words, { program: "/usr/bin/python3" });
        assert.equal(status, 0, stderr);
        return Number(stdout);
      });
      return median(counts);
    });
  return Math.min(await medianWith("floats"), await medianWith("steps"));
}

async function measure(report, fault) {
  const ours = median(await repeat(SEEDS, (turn) => foundAt(fault, turn + 1, MOST_SAMPLES, FAST)));
  const rate = await rateOf(fault);
  const theirs = await hypothesisFoundAt(fault);
  const random = Math.LN2 / rate;
  const theirText = theirs < Infinity ? countOf(theirs) : `over ${countOf(MOST_HYPOTHESIS_SAMPLES)}`;
  const beside = `1 in ${countOf(1 / rate)}: random ${countOf(random)}, Hypothesis ${theirText}`;
  report(`${fault.name} (${fault.sort}): median found_at`, ours, "samples", { beside });
  // Where Hypothesis is cut off it is taken to have found the fault there, so the ratio is a lower bound.
  return { overRandom: random / ours, overHypothesis: Math.min(theirs, MOST_HYPOTHESIS_SAMPLES) / ours };
}

export default async function (report) {
  for (const [title, faults] of Object.entries({ "Developed on": FAULTS, "Held out": HELD_OUT })) {
    const ratios = await repeat(faults.length, (index) => measure(report, faults[index]));
    const overRandom = median(ratios.map((each) => each.overRandom));
    const overHypothesis = geometricMean(ratios.map((each) => each.overHypothesis));
    report(`${title}: fewer samples than random, median fault`, overRandom, "×", { atLeast: 20 });
    report(`${title}: fewer than Hypothesis, geometric mean`, overHypothesis, "×", { atLeast: 2 });
  }
}
