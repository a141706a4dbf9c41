// The replies about jobs and their rows.
import type {
  Block,
  Done,
  Download,
  Range,
  Sample,
  Settings,
  Summary,
  Triple,
  View,
  VoxelsPicture,
  Seed,
} from "../values";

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

export interface JobStatus {
  id: string;
  name: string;
  kind: string;
  sources: { name: string; version: number | null; hash: string }[];
  options: {
    set?: Settings;
    seed?: Seed;
    metrics?: string[];
    target?: Record<string, number | { mean: number; sd?: number }>;
    [option: string]: unknown;
  };
  created: number;
  /** Where in the client it was started. */
  view?: View;
  state: "queued" | "running" | "done" | "failed" | "cancelled" | "paused";
  queue_place?: number;
  done: number;
  total: number;
  /** Of the rows done, those that came from the store. */
  reused: number;
  cached: boolean;
  seconds: number;
  rate?: number;
  seconds_left?: number;
  /** The name of a program that is not running. */
  waiting_for?: string;
  remarks: string[];
  has_tables: boolean;
  /** The result's own, for lists of jobs, which have no results. */
  failed_check?: string;
  error?: string;
  /** Whose fault the failure is. Jobs that an earlier release stored have none. */
  error_kind?:
    | "input"
    | "usage"
    | "not_found"
    | "signed_out"
    | "forbidden"
    | "conflict"
    | "too_large"
    | "too_many"
    | "timed_out"
    | "environment";
}

/** The result has the shape that results.ts gives for the job's kind. */
export interface Job extends JobStatus {
  result?: unknown;
  /** Some of the result, while the job runs. */
  partial?: object;
  tables?: JobTable[];
}

export interface JobFrame extends Job {
  plot?: Plot;
  /** Those of the first rows that no earlier frame had. */
  gallery?: Sample[];
}

export interface Rows {
  rows: Sample[];
  matching: number;
}

export interface Findings {
  /** How many rows the findings come from, how many they were picked from, and how many more lack a value. */
  rows: number;
  matching: number;
  undefined: number;
  pairs: { x: string; y: string; score: number; correlation: number; represents?: number }[];
  x: string | null;
  y: string | null;
  clusters: { row: number; share: number; seed?: Seed; name?: string }[];
  outliers: { row: number; isolation: number; seed?: Seed; name?: string }[];
  holes: { x: Range; y: Range }[];
}

export interface Box {
  low: Triple;
  high: Triple;
}

/** A pixel covers `step` columns each way, from the box's low corner. */
export interface MapFrame {
  box: Box;
  step: number;
  width: number;
  height: number;
}

export interface Terrain extends MapFrame {
  pixels: string;
  bounds: Box;
  places: number;
  blocks: (Block & { count: number })[];
}

export interface PlaceOverlay extends MapFrame {
  rows: string;
  heights: string;
  columns: Record<string, string>;
}

export interface RunReplies {
  "GET jobs": { jobs: JobStatus[] };
  "POST jobs": Job;
  "GET jobs/{}": Job;
  "PATCH jobs/{}": Job;
  "DELETE jobs/{}": Done;
  "POST jobs/{}/cancel": Job;
  "POST jobs/{}/pause": Job;
  "POST jobs/{}/resume": Job;
  "GET jobs/{}/summary": { reading: string; text: string };
  "GET jobs/{}/report": { text: string };
  "GET jobs/{}/table.csv": Download<"text/csv">;
  "POST jobs/{}/plot": Plot;
  "POST jobs/{}/plots": { plots: Plot[] };
  "POST jobs/{}/landmarks": Findings;
  "POST jobs/{}/rows": Rows;
  "POST sources/{}/map": Terrain;
  "POST jobs/{}/overlay": PlaceOverlay;
  "POST jobs/{}/view": VoxelsPicture;
}
