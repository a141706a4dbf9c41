// The result of each kind of analysis.
import type { Distribution, EncodedFile, Picture, Range, Sample, Setting, Settings, Summary } from "../values";
import type { Exposed, SourceContents, Strips } from "../sources/replies";
import type { Suggestion } from "../maps/replies";
import type { CheckResult, DiffResult, FindResult } from "./check-results";
import type { Findings } from "./replies";

export interface RangeResult {
  samples: number;
  failed: number;
  metrics: Record<string, Distribution>;
  failures: (Omit<Sample, "metrics"> & { count: number; error: string; changed?: Settings })[];
  /** With the option "where": the samples that meet it. */
  matching?: number;
}

export interface IlluminateResult extends RangeResult {
  /** How many cells were reached, of 50 × 50 between the extremes of the first two metrics. */
  cells: number;
}

export interface TrailStep {
  samples: number;
  distance: number | null;
  /** The means of the settings still in the running, the best first. */
  field: Record<string, number | null>[];
}

export type Outcome = "reached" | "undecided" | "unreliable" | "missed";

/** Results that an earlier release stored have no outcomes or tolerances. */
export interface TuneResult {
  parameters: Settings;
  tuned: string[];
  reached: boolean;
  verdict: string;
  budget_needed?: number | null;
  targets: {
    metric: string;
    of: "mean" | "sd";
    target: number;
    found: number | null;
    error: number | null;
    count?: number;
    tolerance?: number;
    reached: boolean;
    outcome?: Outcome;
  }[];
  check: { samples: number; failed: number; metrics: Record<string, Distribution> };
  trail: TrailStep[];
  samples: number;
  outcome?: Outcome;
  distance: number | null;
}

export interface CurvePoint extends Summary {
  value: Setting;
  /** The first of its rows in the job's table. */
  row: number;
  mostly_undefined?: boolean;
}

export interface Knot {
  share: number;
  value: number;
  mean?: number | null;
}

export interface Curve {
  parameter: string;
  metric: string;
  points: CurvePoint[];
  /** Further points where the curve is steep. They have no rows. */
  refined?: Omit<CurvePoint, "row">[];
  segments: { from: number; to: number; direction: "rising" | "falling" }[];
  slider: Knot[];
  span: number | null;
  bend: number | null;
}

/** A result with one curve also has that curve's members. */
export interface SmoothnessResult extends Partial<Curve> {
  curves: Curve[];
  samples: number;
  failed: number;
}

export interface Pair {
  x: string;
  y: string;
  metric: string;
  x_values: Setting[];
  y_values: Setting[];
  /** A line for each of y_values. */
  means: (number | null)[][];
  /** The cells, as [column, line], in which most samples had no value. */
  mostly_undefined?: Range[];
  score: number;
  size: number;
}

export interface CodependenceResult {
  pairs: Pair[];
  samples: number;
  failed: number;
}

export interface Indices {
  first: number | null;
  first_interval: Range | null;
  total: number | null;
  total_interval: Range | null;
}

export interface Explained {
  parameters: Record<string, Indices>;
  seed: Indices;
  /** The share of samples that had no value. */
  undefined?: number;
  sd: number | null;
}

export interface SensitivityResult {
  metrics: Record<string, Explained>;
  samples: number;
  failed: number;
}

export interface Components {
  metrics: string[];
  explained: number[];
  loadings: Record<string, number>[];
  rows: number;
  mean: number[];
  sd: number[];
  constant: string[];
  rows_left_out: number;
  /** For isovists: what it was fitted to, and how far they saw. */
  origin?: string;
  radius?: number;
}

export interface PcaResult extends Components {
  derive: string;
}

/** x and y before, then x and y after. */
export type Flow = [number, number, number, number];

export interface TopPlace {
  x: number;
  y: number;
  z: number;
  shift: number;
  row: number;
  flow: Flow;
  moved_most: string[];
  world: string;
  table: number;
}

export interface ChangedWorld {
  name: string;
  table: number;
  paired: number;
  appeared: number;
  vanished: number;
  mean_shift: number | null;
  median_shift: number | null;
  trend: Flow;
  flows: Flow[];
  top: TopPlace[];
  undefined: number;
  max_shift: number | null;
  metric_changes: Record<string, number | null>;
}

export interface ShiftResult {
  base: { name: string; table: number; places: number };
  axes: [string, string];
  worlds: ChangedWorld[];
  sd: Record<string, number>;
  pca: Components;
  top: TopPlace[];
}

type Measured = Pick<RangeResult, "samples" | "failed" | "metrics">;

/** A result with one world also has that world's figures. */
export interface IsovistsResult extends Partial<Measured> {
  worlds: (Measured & { name: string; table: number })[];
  pca: Components | null;
}

export interface MultiplesResult {
  panels: { value: Setting; number: number; samples: number; metrics: Record<string, Distribution> }[];
  parameter: string;
  failed: number;
}

export interface Comparison {
  compared: string[];
  coverage_of: string[];
  sources: {
    name: string;
    rows: number;
    left_out: number;
    coverage: number;
    coverage_rows?: number;
    own_coverage?: number;
    own_coverage_rows?: number;
    means: Record<string, number | null>;
    /** Of the metrics that are not categories. */
    sds?: Record<string, number | null>;
    /** The rows in which each metric has a value. */
    counts?: Record<string, number>;
    /** The mean and deviation of the distance between two of its levels. */
    diversity?: {
      compression_distance: number | null;
      compression_sd: number | null;
      edit_distance: number | null;
      edit_sd: number | null;
      pairs: number;
    };
  }[];
  pairs: {
    sources: [number, number];
    energy_distance: number;
    p_value: number;
    first: string;
    second: string;
    p_left_out?: number;
    differ: boolean;
    /** For a pair with the first source: what only the second has, like "solvable = 0". */
    new_outcomes?: string[];
    levels?: number[];
    mean_copy?: number;
    longest_copy_row?: number;
    tile_divergence?: number | null;
    longest_copy?: number;
    duplicates?: number;
    /** For a pair with the first source: levels of the second, each with its nearest in the first, closest first. */
    nearest?: {
      method: "hamming" | "edit";
      mean: number;
      sd: number | null;
      levels: {
        id: string | number;
        row: number;
        nearest_id: string | number;
        nearest_row: number;
        distance: number;
      }[];
    };
  }[];
  drifted: boolean;
  pattern_size?: number;
  /** Each metric's mean and standard deviation by source, as the text of a file. */
  mean_table?: { csv: string; latex: string };
  /** Which of those the command line prints. */
  table_format?: "csv" | "latex";
}

export interface Fit {
  derive: string;
  accuracy: number;
  influence: Record<string, number>;
  metric: string;
  examples: number;
}

export interface Exported {
  levels: number;
  matching: number;
  samples: number;
  file: EncodedFile;
}

export interface End {
  value: number;
  stop: "no_effect" | "error" | "crash" | "hang" | "too_slow" | "reach" | "limit" | "type" | "zero" | "size" | "chance";
  /** The nearest value that went wrong, and what it said. */
  beyond?: number;
  detail?: string;
  /** Only some seeds go wrong there, so the bound keeps its distance. */
  has_margin?: boolean;
  picture?: Picture | null;
  /** How many seeds the bound was tried on. */
  seeds?: number;
}

export interface Found extends Exposed {
  default: number | boolean | string;
  choices?: string[];
  /** The other values without which it does nothing. */
  needs: Record<string, number>;
  low: End;
  high: End;
}

export interface Discovery {
  parameters: Found[];
  left_out: { name: string; reason: "no_effect" | "written" | "derived" | "unsafe" | "too_large" | "compile_time" }[];
  picture?: Picture;
  /** The parameters, as the option "expose" takes them. */
  expose: string;
  /** Pairs of bounds that are safe alone and fail together. */
  together: { values: Record<string, number>; stop: End["stop"]; detail: string }[];
  probes: number;
}

/** A grid also has its rows as text. */
type Generated = Sample & { rows?: string[] };

/** What every result may have. */
interface Remarked {
  remarks: string[];
  /** For a generator: whether its rows came out the same when they were made again. */
  repeatable?: boolean;
}

export interface Results {
  describe: SourceContents & Remarked;
  generate: Generated & { samples?: Generated[] } & Remarked;
  era: RangeResult & Remarked;
  rera: RangeResult & Remarked;
  illuminate: IlluminateResult & Remarked;
  check: CheckResult & Remarked;
  diff: DiffResult & Remarked;
  find: FindResult & Remarked;
  tune: TuneResult & Remarked;
  smoothness: SmoothnessResult & Remarked;
  codependence: CodependenceResult & Remarked;
  sensitivity: SensitivityResult & Remarked;
  suggest: Suggestion & {
    original: string[];
    locks: string[];
    assumed: string[];
    file: EncodedFile | { error: string };
  } & Remarked;
  strips: Omit<Strips, "parameters" | "notes"> & Remarked;
  learn: { levels: number; rules: string; file: EncodedFile } & Remarked;
  isovists: IsovistsResult & Remarked;
  shift: ShiftResult & Remarked;
  multiples: MultiplesResult & Remarked;
  corner: Findings & Remarked;
  pca: PcaResult & Remarked;
  compare: Comparison & Remarked;
  fit: Fit & Remarked;
  export: Exported & Remarked;
  discover: Discovery & Remarked;
}
