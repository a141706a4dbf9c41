// Rediscovering the bundled generators' parameters with their annotations removed.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { withoutAnnotations } from "../support/discovery.js";
import { fileOf, OPTIMISED, resultOf, ROOT } from "../support/program.js";
import { timeCommand } from "./timing.js";

const OPTIONS = { program: OPTIMISED };
const [FEW_SEEDS, MANY_SEEDS] = [20, 10000];

async function failingShare(path, expose, samples, setting) {
  const words = ["era", path, "--expose", expose, "--samples", samples, "--seed", 77, "--timeout", 2];
  const result = await resultOf([...words, "--set", setting], OPTIONS).catch(() => undefined);
  return result ? result.failed / samples : 1;
}

async function unsafeBounds(path, { parameters, expose }) {
  const unsafe = [];
  for (const { name, min, max, choices, low, high } of parameters) {
    const samples = (low.seeds ?? 6000) + (high.seeds ?? 6000) >= 12000 ? MANY_SEEDS : FEW_SEEDS;
    for (const bound of choices ?? [min, max])
      if ((await failingShare(path, expose, samples, `${name}=${bound}`)) >= 1 / 2000) unsafe.push(`${name}=${bound}`);
  }
  return unsafe;
}

async function rediscover(file) {
  const path = fileOf(file, withoutAnnotations(file));
  const { parameters, expose } = await resultOf(["discover", path], OPTIONS);
  const described = await resultOf(["describe", file.replace(/\.\w+$/, "")], OPTIONS);
  // Rules have a width and a height whether they are annotated or not.
  const given = (await resultOf(["describe", path], OPTIONS)).parameters;
  const declared = described.parameters.filter(({ name }) => !given.some((each) => each.name === name));
  const unsafe = await unsafeBounds(path, { parameters, expose });
  const missed = declared.filter(({ name }) => !parameters.some((found) => found.name === name));
  return { parameters, declared, unsafe, missed: missed.map(({ name }) => name) };
}

export default async function (report) {
  const { wall, cpu } = await timeCommand(["discover", fileOf("cave.c", withoutAnnotations("cave.c")), "--workers", 2]);
  report("The cave, with two workers", wall, "s", { atMost: 5, beside: `${cpu.toFixed(2)} s of processor time` });
  const results = [];
  for (const file of readdirSync(join(ROOT, "generators")).filter((name) => /\.(c|lua|lp)$/.test(name)))
    results.push(await rediscover(file));
  const [parameters, declared, unsafe, missed] = ["parameters", "declared", "unsafe", "missed"].map((part) =>
    results.flatMap((result) => result[part]),
  );
  report(`Missed, of ${declared.length} in ${results.length} generators`, missed.length, "parameters", {
    atMost: 0,
    beside: missed.join(", "),
  });
  report(`Fail on 1 in 2,000 other seeds, of ${2 * parameters.length}`, unsafe.length, "bounds", {
    atMost: 0,
    beside: unsafe.join(", "),
  });
  const chances = parameters.filter(({ name }) =>
    /chance|momentum|bias|braiding|rubble|filled|tree_density/.test(name),
  );
  const overshoot = Math.max(0, ...chances.flatMap(({ min, max }) => [-min, max - 1]));
  report(`The furthest of ${chances.length} probabilities' bounds`, overshoot, "outside 0 to 1", {
    atMost: 0.1,
    beside: chances
      .filter(({ min, max }) => min < 0 || max > 1)
      .map(({ name, min, max }) => `${name} ${min} to ${max}`)
      .join(", "),
  });
}
