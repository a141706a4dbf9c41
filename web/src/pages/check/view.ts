// What Check asks, as the address holds it:
//
//   check   require (lines), scope ("all" or "known"), timeout
//   diff    others (the source after the change), against.PARAMETER (a setting after it; "" is its default)
//   find    where (lines), pick ("best" or "varied"), best, count, scope ("all")
import { changeView, linkTo, type Query } from "../../core/address";
import { formatSettings, labelOf } from "../../core/format";
import type { Job, KnownCase, Sample, Settings } from "../../core/types";
import { heldOfJob } from "../../source/held";
import { settingsToQuery, sourceOfJob } from "../../source/use-source";

export const AGAINST = "against.";

/** What the daemon calls the requirement that a sample does not crash, fail or hang. */
export const NO_FAILURE = "no failure";

interface Options {
  require?: string[];
  where?: string[];
  all_settings?: boolean;
  only_known?: boolean;
  best?: string;
  varied?: boolean;
  count?: number;
  samples?: number;
  timeout?: number;
  against?: Settings;
  each?: { set?: Settings }[];
}

const optionsOf = (job: Job) => job.options as Job["options"] & Options;

/** A changed question leaves the stored run that answered the last one. */
export function ask(changes: Query): void {
  changeView({ ...changes, run: undefined });
}

export function linesOf(text = ""): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

/** Those of a sample's metrics that a condition speaks of. */
export function metricsNamedIn(condition: string, { error, metrics }: Sample): string[] {
  const words = condition.match(/`[^`]+`|\w+/g)?.map((word) => word.replaceAll("`", ""));
  return [...new Set(words)].filter((name) => !error && Object.hasOwn(metrics, name));
}

export function stageName(stage: string): string {
  return stage === "finished" ? "the last step" : `the stage “${labelOf(stage)}”`;
}

export function againstToQuery(settings: Record<string, Settings[string] | undefined>): Query {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [AGAINST + name, value?.toString()]));
}

/** The conditions that known cases broke, since a case can only be said to break still if they are asked again. */
export function requirementsOf(cases: KnownCase[]): string[] {
  return [...new Set(cases.map(({ requirement }) => requirement))].filter((text) => text !== NO_FAILURE);
}

export function linkToDiff(name: string, versions: number[]): string {
  const [before, after] = [Math.min(...versions), Math.max(...versions)];
  return linkTo("check", { tab: "diff", source: `${name}@${before}`, others: `${name}@${after}` });
}

function sidesOfJob(job: Job): Query {
  const { against, each: [before, after] = [], set } = optionsOf(job);
  const onlyBefore = Object.keys(before?.set ?? {}).map((name) => [name, set?.[name] ?? ""] as const);
  return {
    others: job.sources.length > 1 ? `run:${job.id}:1` : undefined,
    ...settingsToQuery(before?.set ?? {}),
    ...againstToQuery({ ...Object.fromEntries(onlyBefore), ...against, ...after?.set }),
  };
}

export function viewOfJob(job: Job): Query {
  const options = optionsOf(job);
  return {
    ...sourceOfJob(job),
    ...(options.all_settings && heldOfJob(job)),
    ...(job.kind === "diff" && sidesOfJob(job)),
    tab: job.kind,
    run: job.id,
    seed: options.seed?.toString(),
    effort: options.samples?.toString(),
    timeout: options.timeout?.toString(),
    scope: options.only_known ? "known" : options.all_settings ? "all" : undefined,
    require: options.require?.join("\n") || undefined,
    where: options.where?.join("\n") || undefined,
    pick: options.best ? "best" : options.varied ? "varied" : undefined,
    best: options.best,
    count: options.count?.toString(),
  };
}

/** What a check, a diff or a search asked, for a line of facts. */
export function describeQuestion(job: Job): string {
  if (!["check", "diff", "find"].includes(job.kind)) return "";
  const { require = [], where = [], best, varied, all_settings, only_known, against = {} } = optionsOf(job);
  const parts = [
    ...require,
    ...where,
    best && `highest ${best}`,
    varied && "a varied set",
    all_settings && "all settings",
    only_known && "known cases only",
    Object.keys(against).length > 0 && `against ${formatSettings(against)}`,
  ];
  return parts.filter(Boolean).join(", ");
}
