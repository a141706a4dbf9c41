// What is sent to the server, and, from its own declarations, what it sends back.
import type { Job as AnyJob, JobStatus, Range, Results, Shape } from "../../../server/api/replies";

export type * from "../../../server/api/replies";

/** A job whose kind, and so whose result, is known. */
export interface Job<Result = unknown> extends AnyJob {
  result?: Result | null;
  partial?: Partial<Result>;
}

export type Kind = keyof Results;

export function isOfKind<Wanted extends Kind>(job: Job | undefined, ...kinds: Wanted[]): job is Job<Results[Wanted]> {
  return kinds.some((kind) => kind === job?.kind);
}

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

export interface JobRequest {
  kind: string;
  source?: string;
  sources?: string[];
  [option: string]: unknown;
}

export function isUnderWay(job: JobStatus | undefined): boolean {
  return job?.state === "queued" || job?.state === "running";
}
