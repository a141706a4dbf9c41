// What the server sends. docs/api.md describes each.

export type Setting = number | boolean | string;
export type Settings = Record<string, Setting>;
export type Range = [number, number];

export interface Parameter {
  name: string;
  type: "int" | "float" | "bool" | "choice";
  min: number;
  max: number;
  default: Setting;
  choices: string[] | null;
  held: boolean;
  /** What its author called it, if another column has that name. */
  declared?: string;
  /** For a discovered parameter: what the code calls it. */
  variable?: string;
}

export interface Metric {
  name: string;
  help: string;
  min: number | null;
  max: number | null;
  default: boolean;
}

export interface Tile {
  name: string;
  glyph: string;
  solid: boolean;
  colour?: string;
}

export interface Description {
  name: string;
  kind: string;
  version: number;
  hash: string;
  content: string;
  parameters: Parameter[];
  metrics: Metric[];
  tiles?: Tile[];
  stages?: string[];
  /** Its levels are known to be a platformer's. */
  side_on?: boolean;
  /** The names of a mix's members. */
  members?: string[];
  /** For a generator that runs elsewhere. */
  is_running?: boolean;
  /** Discovered parameters were accepted for an earlier version, and none for this. */
  has_earlier_bounds?: boolean;
  /** How many rows there are, for a source that is not a generator. */
  rows?: number;
  notes: string[];
  /** Seconds a sample. */
  cost: number;
  unrepeatable: string | null;
  /** The discovered parameters that it has, as the option "expose" gives them. */
  expose?: string;
}

export interface SavedSource {
  name: string;
  version: number;
  hash: string;
  saved: number;
  /** For a generator that runs elsewhere: how many times it has come back after being away. */
  connections?: number;
}

export interface Library {
  bundled: { name: string; file: string; summary: string }[];
  saved: SavedSource[];
}

export interface GridPicture {
  kind: "grid";
  rows: string[];
  legend: Tile[];
}

export interface ImagePicture {
  kind: "image";
  width: number;
  height: number;
  /** Red, green, blue and opacity bytes, in base64. */
  pixels: string;
}

export interface ShapesPicture {
  kind: "shapes";
  width: number;
  height: number;
  shapes: [name: string, colour: string, ...(number | string)[]][];
}

export type Triple = [number, number, number];

export interface Block {
  name: string;
  /** Its present name, without "minecraft:". */
  alias: string;
  colour: string;
  known: boolean;
  transparent: boolean;
  passable: boolean;
  standable: boolean;
}

/** engine/voxel/voxels.h describes it. */
export interface VoxelsPicture {
  kind: "voxels";
  origin: Triple;
  size: Triple;
  palette: Block[];
  runs: string;
  eye?: Triple;
}

interface TextPicture {
  kind: "text";
  text: string;
  /** Of the table that it shows a row of, counted from 1. */
  row?: number;
}

export type Picture = (GridPicture | ImagePicture | ShapesPicture | VoxelsPicture | TextPicture | { kind: "none" }) & {
  output?: string;
};

export interface Sample {
  row?: number;
  seed: number;
  name?: string;
  parameters: Settings;
  metrics: Record<string, number | null>;
  picture?: Picture;
  /** Why there is no picture. */
  no_picture?: string;
  error?: string;
}

export interface Summary {
  count: number;
  mean: number | null;
  sd: number | null;
  min: number | null;
  max: number | null;
}

/** Results that earlier versions stored have no quantiles. */
export interface Distribution extends Summary {
  median?: number | null;
  p05?: number | null;
  p95?: number | null;
  /** For a category: how many rows have each value. */
  counts?: Record<string, number>;
}

export interface Axis extends Summary {
  column: string;
  range: Range;
  log: boolean;
  /** Above 0 for a log axis that reaches zero, and is nearly linear within this of it. */
  linear_below: number;
  /** The spacing of the values, where it is wide enough to show; otherwise 0. */
  step: number;
  choices?: { first: number; names: string[] };
  /** The values' range, less any long tails. */
  extent: Range | null;
  /** How many rows lie outside the range. */
  below: number;
  above: number;
  histogram: number[];
}

export type Shape = "hexagon" | "square";

export interface Filter {
  column: string;
  min?: number;
  max?: number;
}

export interface PlotOptions {
  x: string;
  y: string;
  shape?: Shape;
  x_bins?: number;
  y_bins?: number;
  x_range?: Range;
  y_range?: Range;
  x_cover?: Range;
  y_cover?: Range;
  x_log?: boolean;
  y_log?: boolean;
  x_linear_below?: number;
  y_linear_below?: number;
  tails?: boolean;
  fit?: boolean;
  filters?: Filter[];
  table?: number;
}

export interface Plot {
  x: Axis;
  y: Axis;
  shape: Shape;
  rows: number;
  /** Of the rows, those that pass the filters; and of those with both values, the ones inside and outside the ranges. */
  matching: number;
  plotted: number;
  beyond: number;
  failed: number;
  correlation: number | null;
  /** Column, line, count and an example row, for each bin that is not empty. */
  cells: number[];
}

export interface JobTable {
  name: string;
  rows: number;
  total: number;
  metrics: string[];
  varied: string[];
  parameters: Settings;
}

export interface JobRequest {
  kind: string;
  source?: string;
  sources?: string[];
  [option: string]: unknown;
}

export interface Job<Result = unknown> {
  id: string;
  name: string;
  kind: string;
  sources: { name: string; version: number | null; hash: string }[];
  options: { set?: Settings; seed?: number; metrics?: string[]; [option: string]: unknown };
  created: number;
  state: "queued" | "running" | "done" | "failed" | "cancelled" | "paused";
  queue_place?: number;
  done: number;
  total: number;
  cached: boolean;
  seconds: number;
  rate?: number;
  seconds_left?: number;
  /** The name of a program that is not running. */
  waiting_for?: string;
  remarks: string[];
  has_tables: boolean;
  error?: string;
  result?: Result | null;
  partial?: Partial<Result>;
  tables?: JobTable[];
}

export interface RangeResult {
  samples: number;
  failed: number;
  metrics: Record<string, Distribution>;
  failures: (Omit<Sample, "metrics"> & { count: number; error: string })[];
}

export type Analyses = Record<string, { summary: string; reading: string }>;

export function isUnderWay(job: Job | undefined): boolean {
  return job?.state === "queued" || job?.state === "running";
}
