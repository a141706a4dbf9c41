import { scaleLinear } from "d3-scale";
import { formatSetting, labelOf } from "../../core/format";
import type { Range, Setting } from "../../core/types";

const LONGEST_TICK = 9;
const STEPS_AN_AXIS = 200;

/** With three digits, or as many more as it takes to tell places on the axis apart. */
export function roundOnAxis(value: number, [low, high]: Range): number {
  const digits = 1 + Math.ceil(Math.log10((STEPS_AN_AXIS * Math.abs(value)) / (high - low)));
  return Number(value.toPrecision(Math.min(15, Math.max(3, digits || 0))));
}

/** Round bounds that hold all the values, and are never equal. */
export function rangeOf(values: (number | null)[]): Range {
  const known = values.filter((value) => value !== null);
  const low = known.reduce((least, value) => Math.min(least, value), known[0] ?? 0);
  const high = known.reduce((most, value) => Math.max(most, value), low);
  return scaleLinear([low, high > low ? high : low + (Math.abs(low) || 1)], [0, 1])
    .nice()
    .domain() as Range;
}

/** A setting, short enough to stand under an axis. */
export function tickOf(setting: Setting): string {
  const text = labelOf(formatSetting(setting));
  return text.length > LONGEST_TICK ? `${text.slice(0, LONGEST_TICK - 1)}…` : text;
}

/** At most `most` of the items, evenly spread, with the first and the last among them. */
export function spreadOf<Item>(items: Item[], most: number): Item[] {
  const count = Math.min(most, items.length);
  const chosen = Array.from({ length: count }, (_, step) => Math.round((step * (items.length - 1)) / (count - 1 || 1)));
  return items.filter((_, index) => chosen.includes(index));
}
