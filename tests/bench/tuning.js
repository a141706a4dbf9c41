// Tuning beside the paper's method on the problems that it was developed on, and then on problems that it was not.
import { csvOf, fixture, OPTIMISED, parseCsv, resultOf } from "../support/program.js";
import { assignments, centroidOf } from "../support/steering.js";
import { median, repeat } from "./timing.js";

const FAST = { program: OPTIMISED };
const BUDGET = 10000;

const GRID = ["density", "openness", "connectedness"];

const CAVE = { source: "cave", metrics: GRID, targets: 20, runs: 3, truth: 20000 };
const OTHERS = [
  { source: "drunkard", metrics: ["density", "openness"] },
  { source: "dungeon", metrics: ["density", "openness"] },
  { source: "island", metrics: ["land_share", "coast_length", "peak_height"] },
  { source: "launchpad", metrics: ["linearity", "leniency"] },
  { source: "maze", metrics: ["solution_share", "twistiness", "density"] },
  { source: "melody", metrics: ["mean_interval", "variety", "compass"] },
  { source: "mines", metrics: ["reachable_share", "density", "openness"] },
  { source: "village", metrics: ["canopy", "roofed"], targets: 3, budget: 2000, truth: 1500 },
  { source: fixture("steering/eight.c"), name: "eight real parameters", metrics: ["first", "second", "third"] },
  { source: fixture("steering/notches.c"), name: "five small whole numbers", metrics: ["lean", "bulk"], targets: 40 },
  { source: "platformer", metrics: ["density", "variation"], targets: 3, budget: 2000, truth: 1000 },
  { source: "river", metrics: ["density", "variation"], targets: 3, budget: 2000, truth: 1000 },
];

/** These stay held out only while nobody changes the method by looking at them. After that, they need replacing. */
const HELD_OUT = [
  { source: "cave", name: "other cave targets", metrics: GRID, targets: 100 },
  { source: "cave", name: "a 96×20 cave", metrics: GRID, targets: 30, set: { width: 96, height: 20 } },
  { source: fixture("steering/held_out/forest.c"), name: "forest", metrics: GRID, targets: 30 },
  { source: fixture("steering/held_out/duels.c"), name: "duels", metrics: ["wins", "turns", "wounds"], targets: 30 },
].map((trial) => ({ ...trial, seed: 271828, methods: ["racing"] }));

/** A target is the true centroid of a random setting, so it can be reached. Every other one has only two metrics. */
async function reachableTargets({ source, metrics, targets, truth, seed, set }, { parameters }) {
  const found = [];
  const words = ["rera", source, "--samples", targets * 3, "--seed", seed, ...assignments("set", set)];
  for (const row of parseCsv(await csvOf(words, FAST))) {
    if (found.length === targets) break;
    const settings = Object.fromEntries(parameters.map(({ name }) => [name, row[name]]));
    const centroid = await centroidOf(source, settings, metrics.slice(0, found.length % 2 ? 2 : 3), truth, FAST);
    // A map that is all but solid or empty is too easy a target.
    const isTrivial = source === "cave" && Math.abs(centroid.density - 0.5) > 0.45;
    if (!isTrivial && !Object.values(centroid).includes(null)) found.push(centroid);
  }
  return found;
}

/** Each metric's natural range or, without one, four standard deviations over all settings. */
async function scalesOf({ source, metrics }, about) {
  const spread = (await resultOf(["rera", source, "--samples", 300, "--metrics", metrics.join()], FAST)).metrics;
  const scaleOf = ({ name, min, max }) => (min === null || max === null ? 4 * spread[name]?.sd : max - min);
  return Object.fromEntries(about.metrics.map((metric) => [metric.name, scaleOf(metric)]));
}

/** For each method, how far the true centroid of each run's answer is from its target. */
async function distancesOf(given) {
  const trial = { targets: 9, runs: 1, budget: BUDGET, truth: 20000, seed: 5, set: {}, ...given };
  const about = await resultOf(["describe", trial.source], FAST);
  const scales = await scalesOf(trial, about);
  const distances = { racing: [], climbing: [] };
  for (const target of await reachableTargets(trial, about))
    for (const method of trial.methods ?? Object.keys(distances))
      await repeat(trial.runs, async (run) => {
        const words = ["tune", trial.source, "--budget", trial.budget, "--method", method, "--seed", run + 1];
        const given = [...assignments("target", target), ...assignments("set", trial.set)];
        const { parameters } = await resultOf([...words, ...given], FAST);
        const names = Object.keys(target);
        const truth = await centroidOf(trial.source, parameters, names, trial.truth, FAST);
        distances[method].push(Math.hypot(...names.map((name) => (truth[name] - target[name]) / scales[name])));
      });
  return distances;
}

const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** Where a method mostly lands on the target's own setting its median is 0, so the means are compared. */
function reportRatio(report, name, { racing, climbing }, atLeast) {
  const [average, what] = median(racing) > 0 && median(climbing) > 0 ? [median, "medians"] : [meanOf, "means"];
  const [ours, theirs] = [average(racing), average(climbing)];
  const [closer, tied, further] = [-1, 0, 1].map(
    (sign) => racing.filter((distance, run) => Math.sign(distance - climbing[run]) === sign).length,
  );
  const beside = `${what} ${ours.toPrecision(2)} against ${theirs.toPrecision(2)}; ${closer} closer, ${tied} tied, ${further} further`;
  report(`${name}: closer than the paper's method`, ours === theirs ? 1 : theirs / ours, "×", { atLeast, beside });
}

const percentNear = (distances) => 100 * meanOf(distances.map((distance) => Number(distance <= 0.01)));

export default async function (report) {
  const cave = await distancesOf(CAVE);
  report("cave: median distance of the true centroid", median(cave.racing), "", { atMost: 0.003 });
  report("cave: runs within 0.01", percentNear(cave.racing), "%", { atLeast: 90 });
  reportRatio(report, "cave", cave, 5);
  for (const trial of HELD_OUT) {
    const { racing } = await distancesOf(trial);
    const beside = `${racing.length} targets; median ${median(racing).toPrecision(2)}`;
    report(`Held out, ${trial.name}: runs within 0.01`, percentNear(racing), "%", { atLeast: 90, beside });
  }
  for (const trial of OTHERS) reportRatio(report, trial.name ?? trial.source, await distancesOf(trial), 2);
}
