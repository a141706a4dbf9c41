// What every view of Compare works on, read from the address: a source, how it is sampled, its metrics and filters.
import { listIn, type Query } from "../../core/address";
import { useRequest } from "../../core/api";
import { LIMITS } from "../../core/limits";
import type { Description, Filter, Job, JobRequest, Seed, Settings } from "../../core/types";
import type { JobSubject } from "../../core/use-job";
import { readAxisChoices, type AxisChoices } from "../../plot/axis-controls";
import { useSource, type ChosenSource } from "../../source/use-source";
import { usualMetrics } from "../../source/usual-metrics";
import { previewSamples } from "../explore/view";

export const MOST_METRICS = LIMITS.MAX_LANDMARK_METRICS;

/** More than this crowd a corner plot, though principal components have room for all. */
const USUAL_METRICS = 4;

/** A stored run is sampled again, up to this far, by the views that need other rows or metrics than it has. */
export const MOST_RESAMPLED = 50_000;

/** One entry of the option "each". */
export interface Sampling {
  set?: Settings;
  seed?: Seed;
  samples?: number;
  randomise?: boolean;
  vary?: string[];
  /** Those of the reading options that suit one source only. */
  stage?: string;
  solid?: string;
}

export interface CompareView extends AxisChoices {
  query: Query;
  source: ChosenSource;
  about: Description;
  /** The stored run on show, in place of a preview. */
  run?: Job;
  sampling: Sampling;
  /** The metrics that can be chosen, and those that are. */
  available: string[];
  metrics: string[];
  x: string;
  y: string;
  filters: Filter[];
}

/** Added metrics and formulas are for every source of a comparison. A stage, or which tiles are solid, is one's own. */
export function splitReading({ source, with: script, derive, ...own }: ChosenSource["request"]) {
  return { source: String(source), shared: { with: script, derive }, own: own as Sampling };
}

export function samplingOf({ kind, options, total }: Job): Sampling {
  const randomised = kind === "rera" && { randomise: true, vary: options.vary as string[] | undefined };
  return { set: options.set, seed: options.seed, samples: Math.min(total, MOST_RESAMPLED), ...randomised };
}

export function useCompareView(query: Query): { source: ChosenSource; compareView?: CompareView; error?: string } {
  const source = useSource(query);
  const stored = useRequest(query.run && `jobs/${encodeURIComponent(query.run)}`);
  const { about } = source;
  const run = stored.data;
  if (!about || stored.isLoading || stored.error) return { source, error: source.error ?? stored.error };

  const available = run?.tables?.[0]?.metrics ?? about.metrics.map(({ name }) => name);
  const usual = usualMetrics(about).filter((name) => available.includes(name));
  const asked = listIn<string>(query.metrics).filter((name) => available.includes(name));
  const room = query.view === "pca" ? MOST_METRICS : USUAL_METRICS;
  const metrics = asked.length > 0 ? asked : (usual.length > 0 ? usual : available).slice(0, room);
  const [first = "failed", second = first] = metrics;
  const axis = (name: string | undefined, otherwise: string) => (name && available.includes(name) ? name : otherwise);
  const sampling = run
    ? samplingOf(run)
    : {
        set: source.settings,
        seed: Number(query.seed ?? 1),
        samples: Math.min(
          Number(query.samples ?? previewSamples(about)),
          Math.max(MOST_RESAMPLED, previewSamples(about)),
        ),
      };
  const columns = [...available, ...(run?.tables?.[0]?.varied ?? []), "seed"];
  const filters = listIn<Filter>(query.filters).filter(({ column }) => columns.includes(column));
  return {
    source,
    compareView: {
      query,
      source,
      about,
      run,
      sampling,
      available,
      metrics,
      x: axis(query.x, first),
      y: axis(query.y, second),
      filters,
      ...readAxisChoices(query),
    },
  };
}

/** The chosen metrics, and any more that the axes and filters need. */
export function measuredBy({ metrics, x, y, filters, available }: CompareView): string[] {
  return [...new Set([...metrics, x, y, ...filters.map(({ column }) => column)])].filter((name) =>
    available.includes(name),
  );
}

const quoted = (name: string) => (/^[a-z_]\w*$/i.test(name) ? name : `\`${name.replaceAll("`", "``")}\``);

/** Filters as the option "where" takes them. */
export function conditionsOf(filters: Filter[]): string[] {
  return filters.flatMap(({ column, min, max }) => [
    ...(min === undefined ? [] : [`${quoted(column)}>=${min}`]),
    ...(max === undefined ? [] : [`${quoted(column)}<=${max}`]),
  ]);
}

/** A request for one of the analyses that take "each" and "where". */
export function requestOf(kind: string, compareView: CompareView, more: Partial<JobRequest> = {}): JobRequest {
  const { sampling } = compareView;
  const rows = sampling.randomise ? { each: [sampling] } : sampling;
  return {
    ...compareView.source.request,
    kind,
    ...rows,
    metrics: compareView.metrics,
    where: conditionsOf(compareView.filters),
    ...more,
  };
}

export function rangeRequest(
  { source, sampling: { randomise, ...sampling } }: CompareView,
  metrics: string[],
): JobRequest {
  return { ...source.request, kind: randomise ? "rera" : "era", ...sampling, metrics };
}

export function rangeOf(compareView: CompareView): JobSubject {
  return compareView.run?.id ?? rangeRequest(compareView, measuredBy(compareView));
}
