// The chosen source and its sliders, as the address holds them: source=cave&set.iterations=3&read.solid=X.
import type { Query } from "../core/address";
import { useRequest } from "../core/api";
import { useLive } from "../core/socket";
import type { Description, Job, JobRequest, Library, Parameter, Setting, Settings } from "../core/types";
import { READING, readingOf } from "../core/view";

export const SETTING = "set.";
export const FIRST_SOURCE = "cave";

export interface ChosenSource {
  /** How requests name it. */
  reference: string;
  library?: Library;
  /** Absent while it loads, and if it cannot be. */
  about?: Description;
  error?: string;
  /** A value for every parameter. */
  settings: Settings;
  /** How its files are read, as on the command line: what the address says, and what is part of the source. */
  reading: Record<string, string>;
  /** What every job on it starts from: the exact version on show, and how its files are read. */
  request: Omit<JobRequest, "kind">;
}

export function typedSettings(query: Query, parameters: Parameter[]): Settings {
  const typed = withPrefix(query, SETTING);
  return Object.fromEntries(
    parameters.map((each) => [each.name, parseSetting(each, typed[each.name] ?? typed[each.declared ?? each.name])]),
  );
}

export function withPrefix(query: Query, prefix: string): Record<string, string> {
  const pairs = Object.entries(query).filter(([name, value]) => name.startsWith(prefix) && value !== undefined);
  return Object.fromEntries(pairs.map(([name, value = ""]) => [name.slice(prefix.length), value]));
}

/** What is carried from one page to the next. */
export function sourcePartOf(query: Query): Query {
  const isCarried = (name: string) =>
    ["source", "smooth"].includes(name) || name.startsWith(SETTING) || name.startsWith(READING);
  return Object.fromEntries(Object.entries(query).filter(([name]) => isCarried(name)));
}

/** Whether a saved source of this name is text that the editor knows. */
export function isCode(name: string): boolean {
  return /\.(c|cc|cpp|cxx|lua|mix|lp)$/.test(name);
}

export function settingsToQuery(settings: Record<string, Setting | undefined>): Query {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [SETTING + name, value?.toString()]));
}

/** "" takes back what the source itself is read with, as a run's is. */
export function readingToQuery(name: string, value: string | undefined): Query {
  return { [READING + name]: value };
}

/** A stored job's source, exactly as it ran, with its settings. */
export function sourceOfJob(job: Job): Query {
  return { source: `run:${job.id}`, ...settingsToQuery(job.options.set ?? {}) };
}

function parseVector(parameter: Parameter, text: string): Setting {
  if (/^random:\d+$/.test(text)) return text;
  const values = text.split(",").map(Number);
  const isAllowed = values.every((value) => value >= parameter.min && value <= parameter.max);
  if (isAllowed && values.length === parameter.length) return values;
  return isAllowed && values.length === 1 ? Number(text) : parameter.default;
}

/** A value that the parameter does not allow, as after an edit to its bounds, gives way to the default. */
function parseSetting(parameter: Parameter, text: string | undefined): Setting {
  if (text === undefined) return parameter.default;
  if (parameter.type === "vector") return parseVector(parameter, text);
  if (parameter.type === "bool") return /^(true|yes|on|1)$/i.test(text);
  if (parameter.choices) return parameter.choices.includes(text) ? text : parameter.default;
  const value = Number(text);
  const isAllowed =
    value >= parameter.min && value <= parameter.max && (parameter.type !== "int" || Number.isInteger(value));
  return isAllowed ? value : parameter.default;
}

export function useSource(query: Query): ChosenSource {
  const reference = query.source ?? FIRST_SOURCE;
  const reading = withPrefix(query, READING);
  const { data: library, error } = useLive("sources");
  const newest = library?.saved.find(({ name }) => name === reference);
  const script = library?.saved.find(({ name }) => name === reading.with);
  const exactly = { ...reading, ...(script && { with: `${script.name}@${script.version}` }) };
  const path = `sources/${encodeURIComponent(reference)}?${new URLSearchParams(exactly)}` as const;
  const described = useRequest(library && path, undefined, [newest?.hash, newest?.connections]);
  const about = described.isLoading ? undefined : described.data;
  return {
    reference,
    library,
    about,
    error: error ?? described.error,
    settings: typedSettings(query, about?.parameters ?? []),
    reading: { ...readingOf(about?.reading ?? {}), ...reading },
    request: { source: newest && about ? `${about.name}@${about.version}` : reference, ...exactly },
  };
}
