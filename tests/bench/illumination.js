// How many cells `illuminate` covers, beside random settings and plain MAP-Elites, on one grid for all of them.
import { basename } from "node:path";
import { csvOf, fileOf, fixture, OPTIMISED, parseCsv, resultOf } from "../support/program.js";
import { median, repeat } from "./timing.js";

const FAST = { program: OPTIMISED };
const [SIDE, SEEDS, SAMPLES, MANY_SAMPLES] = [40, 3, 5000, 50000];
const [FOUNDERS, GENERATION, SIGMA] = [500, 100, 0.1];

const CASES = {
  "Developed on": [
    [fixture("illumination/sections.lua"), "walls,lean"],
    [fixture("steering/eight.c"), "first,second"],
  ],
  "Held out": [
    ["launchpad", "linearity,leniency"],
    ["launchpad", "line_distance,component_distance"],
    [fixture("faults/held_out/orchard.lua"), "crop_each,posts"],
  ],
};

async function rowsOf(words, metrics) {
  const rows = parseCsv(await csvOf([...words, "--metrics", metrics], FAST));
  const placed = rows.map((row) => ({ row, at: metrics.split(",").map((name) => parseFloat(row[name])) }));
  return placed.filter(({ at }) => at.every(Number.isFinite));
}

/** From a row to its cell, on the grid that just holds these rows. The cells go on beyond it. */
function gridOver(rows) {
  const ends = [0, 1].map((axis) =>
    rows.reduce(([low, high], { at }) => [Math.min(low, at[axis]), Math.max(high, at[axis])], [Infinity, -Infinity]),
  );
  return ({ at }) =>
    ends.map(([low, high], axis) => Math.floor((SIDE * (at[axis] - low)) / (high - low + 1e-9))).join();
}

/** Any elite is a parent. Its numbers take a Gaussian step, and the child has a new seed. */
async function mapElites(source, metrics, parameters, seed, cellOf) {
  let state = seed;
  const unit = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const normal = () => Math.sqrt(-2 * Math.log(unit())) * Math.cos(2 * Math.PI * unit());
  const mutated = ({ type, min, max, choices }, value) => {
    const options = type === "bool" ? [false, true] : choices;
    if (options) return unit() < SIGMA ? options[Math.floor(unit() * options.length)] : value;
    const moved = Math.min(max, Math.max(min, Number(value) + SIGMA * (max - min) * normal()));
    return type === "int" ? Math.round(moved) : moved;
  };
  const rows = await rowsOf(["rera", source, "--samples", FOUNDERS, "--seed", seed], metrics);
  for (let made = FOUNDERS; made < SAMPLES; made += GENERATION) {
    const elites = [...new Map(rows.map((each) => [cellOf(each), each.row])).values()];
    const children = Array.from({ length: GENERATION }, () => {
      const parent = elites[Math.floor(unit() * elites.length)];
      return [Math.floor(unit() * 1e9), ...parameters.map((each) => mutated(each, parent[each.name]))];
    });
    const design = [["seed", ...parameters.map(({ name }) => name)], ...children].join("\n");
    rows.push(...(await rowsOf(["era", source, "--design", fileOf("design.csv", design)], metrics)));
  }
  return rows;
}

async function measure(report, [source, metrics]) {
  const about = await resultOf(["describe", source], FAST);
  const parameters = about.parameters.filter(({ held }) => !held);
  const sampled = (kind, samples) =>
    repeat(SEEDS, (turn) => rowsOf([kind, source, "--samples", samples, "--seed", turn + 1], metrics));
  const runs = [
    await sampled("illuminate", SAMPLES),
    await sampled("rera", SAMPLES),
    await sampled("rera", MANY_SAMPLES),
  ];
  const known = gridOver(runs.flat(2));
  runs.push(await repeat(SEEDS, (turn) => mapElites(source, metrics, parameters, turn + 1, known)));
  const cellOf = gridOver(runs.flat(2));
  const [ours, few, many, plain] = runs.map((seeds) => median(seeds.map((rows) => new Set(rows.map(cellOf)).size)));
  report(`${basename(source)}, ${parameters.length} parameters: ${metrics}`, ours, "cells", {
    atLeast: Math.max(many, plain),
    beside: `exactly ${ours}; RERA ${few}, at ten times the samples ${many}; MAP-Elites ${plain}`,
  });
  return { overMany: ours / many, overPlain: ours / plain };
}

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export default async function (report) {
  for (const [title, cases] of Object.entries(CASES)) {
    const ratios = await repeat(cases.length, (index) => measure(report, cases[index]));
    const mean = (name) => geometricMean(ratios.map((each) => each[name]));
    report(`${title}: over RERA with ten times the samples`, mean("overMany"), "×", { atLeast: 1 });
    report(`${title}: over plain MAP-Elites`, mean("overPlain"), "×", { atLeast: 1 });
  }
}
