// What Explore shows, read from the address, and the jobs that it needs.
import type { Query } from "../../core/address";
import type { Description, Job, JobRequest, Shape } from "../../core/types";
import { readAxisChoices, type AxisChoices } from "../../plot/axis-controls";
import type { ColourScale } from "../../plot/colours";
import { PREVIEW_SECONDS } from "../../source/curves";
import { heldOf, heldOfJob, heldOptions } from "../../source/held";
import { sourceOfJob, type ChosenSource } from "../../source/use-source";
import { usualMetrics } from "../../source/usual-metrics";

export type RangeKind = "era" | "rera" | "illuminate";

export interface View extends AxisChoices {
  kind: RangeKind;
  x: string;
  y: string;
  shape: Shape;
  scale: ColourScale;
  fit: boolean;
  seed: number;
  /** The parameters that a randomised run leaves at their sliders. */
  held: string[];
  /** How many Run and save takes, if that has been chosen. */
  samples?: number;
  /** The stored run on show, in place of a preview. */
  run?: string;
  pin?: string;
}

const PREVIEW_SAMPLES = 10_000;
const FEWEST_PREVIEW_SAMPLES = 12;
const PREVIEW_PLACES = 2000;
const MOST_PREVIEW_ROWS = 250_000;

/** When a sample costs more than this many seconds, every metric is cheap beside it and is recorded at once. */
const SLOW_SAMPLE = 0.001;

export function readView(query: Query, about: Description | undefined): View {
  const metrics = about?.metrics ?? [];
  const parameters = about?.parameters ?? [];
  const kind = (query.kind === "rera" || query.kind === "illuminate") && parameters.length > 0 ? query.kind : "era";
  const names = [...metrics, ...(kind === "rera" ? parameters : [])].map(({ name }) => name);
  const measured = [...new Set([...(about ? usualMetrics(about) : []), ...names])];
  const known = kind === "illuminate" ? measured : [...measured, "failed", "seed"];
  // Every source has a hash and a time, which say nothing of what it makes.
  const incidental = metrics.filter(({ name, volatile }) => name === "hash" || volatile).map(({ name }) => name);
  const [first = "failed", second = "seed"] = measured.filter((name) => !incidental.includes(name));
  const column = (name: string | undefined, usual: string) =>
    name !== undefined && known.includes(name) ? name : usual;
  return {
    kind,
    x: column(query.x, first),
    y: column(query.y, second),
    shape: query.shape === "square" ? "square" : "hexagon",
    scale: (query.scale ?? (kind === "rera" ? "log" : "linear")) === "log" ? "log" : "linear",
    // Sliders are easiest to follow on axes that stay still. Files have no sliders.
    fit: query.fit === undefined ? about?.rows !== undefined : query.fit === "1",
    ...readAxisChoices(query),
    seed: Number(query.seed ?? 1),
    held: heldOf(about, query),
    samples: Number(query.samples) || undefined,
    run: query.run,
    pin: query.pin,
  };
}

export function viewOfJob(job: Job): Query {
  const { seed, metrics = [] } = job.options;
  const isRange = job.kind === "era" || job.kind === "rera" || job.kind === "illuminate";
  const run = isRange
    ? {
        run: job.id,
        kind: job.kind,
        samples: (job.options.samples as number | undefined)?.toString(),
        x: metrics[0],
        y: metrics[1] ?? "seed",
      }
    : {};
  return { ...sourceOfJob(job), seed: seed?.toString(), ...run, ...(isRange && job.kind !== "era" && heldOfJob(job)) };
}

/** As many as take a few seconds, so that nothing costly starts by itself. */
export function previewSamples({ rows, cost, content }: Description): number {
  if (rows && content === "place") return Math.min(rows, PREVIEW_PLACES);
  const affordable = Math.max(FEWEST_PREVIEW_SAMPLES, Number((PREVIEW_SECONDS / Math.max(cost, 1e-9)).toPrecision(1)));
  return rows ? Math.min(rows, MOST_PREVIEW_ROWS) : Math.min(PREVIEW_SAMPLES, Math.round(affordable));
}

/** The axes' metrics come first, which is how a stored run opens on them again. */
function metricsFor(view: View, about: Description): string[] {
  const names = about.metrics.map(({ name }) => name);
  const isSlow = about.cost > SLOW_SAMPLE;
  if (isSlow && view.kind !== "illuminate") return names;
  const wanted = [view.x, view.y, ...(isSlow ? names : usualMetrics(about))];
  return [...new Set(wanted)].filter((name) => names.includes(name));
}

export function rangeRequest(
  kind: RangeKind,
  view: View,
  source: ChosenSource,
  about: Description,
  samples: number,
): JobRequest {
  const request = { ...source.request, kind, samples, seed: view.seed, metrics: metricsFor(view, about) };
  if (kind === "era") return { ...request, set: source.settings };
  return { ...request, ...heldOptions(about, view.held, source.settings) };
}
