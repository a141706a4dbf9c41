// A tuning's targets, as the address holds them: target.density=0.4±0.02&within.density=0.01.
import type { Query } from "../../core/address";
import type { Job } from "../../core/types";

const TARGET = "target.";
const WITHIN = "within.";

export interface Target {
  mean: number;
  sd?: number;
}

export type Targets = Record<string, Target>;

export function targetsOf(query: Query): Targets {
  const pairs = Object.entries(query).flatMap(([name, text]): [string, Target][] => {
    const [mean = NaN, sd] = text ? text.split("±").map(Number) : [];
    return name.startsWith(TARGET) ? [[name.slice(TARGET.length), { mean, sd }]] : [];
  });
  return Object.fromEntries(pairs.filter(([, { mean, sd = 0 }]) => Number.isFinite(mean + sd)));
}

/** A changed target is a new question, so it also leaves the stored run. */
export function targetsToQuery(targets: Record<string, Target | undefined>): Query {
  const textOf = ({ mean, sd }: Target) => (sd === undefined ? `${mean}` : `${mean}±${sd}`);
  const pairs = Object.entries(targets).map(([name, target]) => [TARGET + name, target && textOf(target)] as const);
  return { ...Object.fromEntries(pairs), run: undefined };
}

/** The tolerances that were typed in, for the targets that there still are. */
export function tolerancesOf(query: Query): Record<string, number> {
  const pairs = Object.keys(targetsOf(query)).map((name) => [name, Number(query[WITHIN + name])] as const);
  return Object.fromEntries(pairs.filter(([, tolerance]) => tolerance > 0));
}

export function toleranceToQuery(name: string, tolerance?: number | string): Query {
  return { [WITHIN + name]: tolerance?.toString(), run: undefined };
}

export function targetsOfJob({ options }: Job): Targets {
  const given = Object.entries(options.target ?? {});
  return Object.fromEntries(given.map(([name, each]) => [name, typeof each === "number" ? { mean: each } : each]));
}

export function viewOfTuning(job: Job): Query {
  const targets = targetsOfJob(job);
  const [x, y] = new Set([...(job.options.metrics ?? []), ...Object.keys(targets)]);
  const tolerances = Object.entries((job.options.within ?? {}) as Record<string, number | string>);
  return {
    ...Object.fromEntries(tolerances.flatMap((pair) => Object.entries(toleranceToQuery(...pair)))),
    ...targetsToQuery(targets),
    run: job.id,
    x,
    y,
    method: job.options.method as string,
  };
}
