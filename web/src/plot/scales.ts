// The scales and ticks of axes, and the options that put another plot on the same ones.
import { format } from "d3-format";
import { scaleLinear, scaleLog, scaleSymlog, type ScaleContinuousNumeric } from "d3-scale";
import { labelOf } from "../core/format";
import type { Axis, Plot, PlotOptions, Range, Shape } from "../core/types";

export type Scale = ScaleContinuousNumeric<number, number>;

export interface Tick {
  value: number;
  label: string;
}

export interface FrameAxis extends Partial<Pick<Axis, "log" | "linear_below" | "step" | "choices">> {
  label: string;
  range: Range;
  /** Taken from the value of each tick, as the label says. */
  offset?: number;
  /** In place of round numbers. */
  ticks?: Tick[];
}

/** How many characters of a category's name fit beside an axis, and beneath it in the room of one tick. */
const NAME_CHARACTERS = 8;

export function scaleOf({ range, log, linear_below }: Omit<FrameAxis, "label">, onto: Range): Scale {
  if (!log) return scaleLinear(range, onto);
  return linear_below ? scaleSymlog(range, onto).constant(linear_below) : scaleLog(range, onto);
}

/** From an axis's values to its bins, counted from 0. */
export function binScale(axis: Axis): Scale {
  return scaleOf(axis, [0, axis.histogram.length]);
}

/** A round number near a range that is so narrow for its size that its ticks would differ only in far digits. */
function offsetOf([low, high]: Range): number {
  if (high - low > 1e-4 * Math.abs(low)) return 0;
  const power = Math.ceil(Math.log10(high - low)) + 1;
  return Number(`${Math.round(low / 10 ** power)}e${power}`);
}

export function frameAxisOf(axis: Axis, range = axis.range): FrameAxis {
  const offset = offsetOf(range);
  const less = offset ? ` ${offset > 0 ? "−" : "+"} ${format(",.15~g")(Math.abs(offset))}` : "";
  return { ...axis, range, offset, label: `${labelOf(axis.column)}${less}${axis.log ? " (log)" : ""}` };
}

export function shortened(text: string, characters: number): string {
  return text.length > characters ? `${text.slice(0, Math.max(0, characters - 1))}…` : text;
}

function linearTicks({ range: [low, high], step = 0, offset = 0 }: FrameAxis, count: number): Tick[] {
  const range: Range = [low - offset, high - offset];
  const scale = scaleLinear(range, [0, 1]);
  // No tick falls between two whole numbers that are a step apart.
  const wanted = step >= 1 ? Math.min(count, range[1] - range[0]) : count;
  const size = Math.max(...range.map(Math.abs));
  const label = size < 1e-3 ? format("~e") : scale.tickFormat(wanted, size >= 1e4 ? "~s" : undefined);
  return scale.ticks(wanted).map((value) => ({ value: value + offset, label: value ? label(value) : "0" }));
}

/** Powers of ten, with 2 and 5 times them if there is room. */
function logTicks(axis: FrameAxis, count: number): Tick[] {
  const [low, high] = axis.range;
  const first = axis.linear_below ? Math.round(Math.log10(axis.linear_below)) : Math.floor(Math.log10(low));
  const powers = Math.ceil(Math.log10(Math.max(-low, high))) - first + 1;
  const within = (multiples: number[], stride: number) =>
    Array.from({ length: powers }, (_, place) => first + place)
      .filter((power) => power % stride === 0)
      .flatMap((power) =>
        multiples.flatMap((multiple) => [Number(`${multiple}e${power}`), -Number(`${multiple}e${power}`)]),
      )
      .concat(0)
      .filter((value) => value >= low && value <= high)
      .sort((one, other) => one - other);
  const fine = within([1, 2, 5], 1);
  if (fine.length < 3) return linearTicks(axis, count);
  const values = fine.length <= 1.6 * count ? fine : within([1], Math.ceil(within([1], 1).length / count / 1.6));
  const labelFor = (size: number) => format(size >= 1e4 ? "~s" : size > 0 && size < 1e-3 ? "~e" : ",~g");
  return values.map((value) => ({ value, label: labelFor(Math.abs(value))(value) }));
}

/** About `count` ticks. A category's are its names, where they have room. */
export function ticksOf(axis: FrameAxis, count: number, isAcross = false): Tick[] {
  const { ticks, choices, range } = axis;
  if (ticks) return ticks;
  if (choices && choices.names.length <= 2 * count)
    return choices.names
      .map((name, place) => ({
        value: choices.first + place,
        label: shortened(name, NAME_CHARACTERS * (isAcross ? (1.6 * count) / choices.names.length : 1)),
      }))
      .filter(({ value }) => value >= range[0] && value <= range[1]);
  return axis.log && !axis.offset ? logTicks(axis, count) : linearTicks(axis, count);
}

export function onAxes(x: Axis, y: Axis, shape: Shape): PlotOptions {
  return {
    x: x.column,
    y: y.column,
    shape,
    x_range: x.range,
    y_range: y.range,
    x_bins: x.histogram.length,
    y_bins: y.histogram.length,
    x_log: x.log,
    y_log: y.log,
    x_linear_below: x.linear_below,
    y_linear_below: y.linear_below,
  };
}

export function sameAxesAs({ x, y, shape }: Plot): PlotOptions {
  return onAxes(x, y, shape);
}
