// The results of check, diff and find.
import type { EncodedFile, Sample, Seed, Settings } from "../values";

/** With its exact 95% interval. */
export interface Rate {
  count: number;
  of: number;
  value: number | null;
  low: number;
  high: number;
}

export interface Requirement {
  /** "no failure" stands for crashes, errors and time-outs, and comes once for each reason. */
  requirement: string;
  error?: string;
  /** The share of samples that may break it. */
  allowed: number;
  holds: boolean;
  broken: number;
  /** Of the broken ones, those for which it had no value. */
  undefined: number;
  found_at: number | null;
  /** Among the random samples alone. */
  rate: Rate | null;
  verdict: string;
  /** A sentence on where in the settings it breaks. */
  where?: string;
}

export interface BrokenSample extends Sample {
  /** The parameters that are not at their defaults. */
  changed: Settings;
  command: string;
}

export interface Case extends BrokenSample {
  requirement: string;
  /** Its place in `requirements`. */
  requirement_index: number;
  found_at: number;
  is_known: boolean;
  /** Its requirement is in the generator's own file. */
  is_own?: boolean;
  /** The first from which it stays broken, or "finished". */
  stage?: string;
  /** The same fault on the smallest map that shows it. */
  smallest?: BrokenSample;
}

export interface CheckResult {
  passed: boolean;
  samples: number;
  /** The known cases that were run first. */
  known: number;
  broken: number;
  requirements: Requirement[];
  cases: Case[];
  failed_check?: string;
}

/** Of the seeds for which the metric is defined in both versions. A category has only `changed` and `count`. */
export interface PairedChange {
  before: number | null;
  after: number | null;
  change: number | null;
  low: number | null;
  high: number | null;
  changed: number;
  count: number;
}

export interface DiffResult {
  samples: number;
  changed: number;
  /** The first 1,000 that changed. */
  seeds: Seed[];
  /** For each of those, the first stage at which it differs. It is empty if the versions share none. */
  stages: string[];
  newly_failing: number;
  no_longer_failing: number;
  metrics: Record<string, PairedChange>;
  seconds?: PairedChange;
  /** A baseline has no `before`. */
  examples: { seed: Seed; stage?: string; before?: Sample; after: Sample }[];
  failed_check?: string;
}

export interface FindResult {
  seeds: Seed[];
  samples: number;
  matching: number;
  rate: Rate;
  /** The first 60 have their pictures. */
  found: (Sample & { score?: number | null })[];
  file?: EncodedFile;
}
