// Numbers, names and times as people read them.
import { format } from "d3-format";
import type { Job, Setting, Settings } from "./types";

export const formatCount = format(",d");
export const formatShare = format(".1~%");
/** To two places, with a true minus sign, and never "−0.00". */
export const formatHundredths = format(".2f");
const formatSignificant = format(".3~r");
/** Past this, a spread is only floating-point error. */
const MOST_DIGITS = 15;
const formatExtreme = format(".3~e");

export function formatNumber(value: number | string | null | undefined): string {
  if (typeof value === "string") return value;
  if (value === null || value === undefined) return "–";
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return formatExtreme(value);
  return size >= 100 ? formatCount(value) : formatSignificant(value);
}

/** With as many more digits as it takes to show a difference of `resolution`, such as a tolerance. */
export function formatResolved(value: number | null | undefined, resolution: number | null | undefined): string {
  if (!value || !resolution) return formatNumber(value);
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(resolution)) + 1;
  return digits > 3 && digits <= MOST_DIGITS && Math.abs(value) >= 1e-4
    ? format(`,.${Math.max(digits, Math.floor(Math.log10(Math.abs(value))) + 1)}~r`)(value)
    : formatNumber(value);
}

const MOST_SHOWN_NUMBERS = 4;

export function formatSetting(value: Setting): string {
  if (Array.isArray(value))
    return value.length > MOST_SHOWN_NUMBERS
      ? `${value.slice(0, 2).map(formatNumber).join(", ")} and ${value.length - 2} more`
      : value.map(formatNumber).join(", ");
  return String(typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(6)) : value);
}

export function formatSettings(settings: Settings = {}): string {
  return Object.entries(settings)
    .map(([name, value]) => `${labelOf(name)} ${formatSetting(value)}`)
    .join(", ");
}

/** "solid_chance" is "solid chance". */
export function labelOf(name: string): string {
  return name.replace(/_(?=.)/g, " ");
}

/** A note on how files were read, without its hint for the command line. Pages have a control for that. */
export function plainNote(note: string): string {
  return note.replace(/ \(the option "\w+" changes this\)/, "");
}

export function withArticle(noun: string): string {
  return `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
}

export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 1) return `${Math.max(1, Math.round(seconds * 1000))} ms`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return `${(seconds / 3600).toFixed(1)} h`;
}

export function formatTime(milliseconds: number): string {
  const time = new Date(milliseconds);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

/** The analyses whose names are not nouns already. */
const ANALYSIS_NOUNS: Record<string, string> = {
  era: "ERA",
  rera: "RERA",
  illuminate: "Illumination",
  pca: "PCA",
  describe: "Description",
  generate: "Samples",
  tune: "Tuning",
  suggest: "Rework",
  learn: "Learned rules",
  multiples: "Small multiples",
  corner: "Corner plot",
  compare: "Comparison",
  fit: "Fitted metric",
  discover: "Parameters",
  find: "Seeds",
};

export const formatList = (items: string[]) => new Intl.ListFormat("en-GB").format(items);

export function titleOf(job: Job): string {
  const noun = ANALYSIS_NOUNS[job.kind] ?? job.kind.replace(/^./, (first) => first.toUpperCase());
  const sources = job.sources.map(({ name, version }) => (version ? `${name} v${version}` : name));
  return job.name || `${noun} of ${formatList(sources)}`;
}
