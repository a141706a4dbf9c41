// Asking for many plots of a job at once.
import { useEffect, useRef, useState } from "preact/hooks";
import { api, messageOf } from "../../core/api";
import type { Axis, Filter, Plot, PlotOptions, Range, Shape } from "../../core/types";
import type { FollowedJob } from "../../core/use-job";
import type { AxisChoices } from "../../plot/axis-controls";
import { onAxes } from "../../plot/scales";

/** A job under way is drawn after about half a second, and then less and less often. */
const REDRAW_PACE = 1.5;

export async function fetchPlots(job: string, plots: PlotOptions[], table = 0): Promise<Plot[]> {
  return (await api("POST", `jobs/${job}/plots`, { plots, table })).plots;
}

/** A column's axis, and whether its values are many enough for hexagons. */
export interface SharedAxis extends Axis {
  shape: Shape;
}

interface AxesWanted extends AxisChoices {
  columns: string[];
  filters: Filter[];
  bins: number;
  /** How many of the job's tables share the axes. */
  tables?: number;
  /** For each column, axes whose extents it must hold. */
  holding?: Axis[][];
}

/** For each column, an axis that suits the rows of every table, with the histogram of the one that has the finest values. */
export async function fetchAxes(
  job: string,
  { columns, filters, bins, logs, tails, tables = 1, holding }: AxesWanted,
): Promise<SharedAxis[]> {
  const alone = (column: string, cover?: Range): PlotOptions => {
    const log = logs.includes(column);
    return {
      x: column,
      y: column,
      x_bins: bins,
      y_bins: bins,
      x_log: log,
      y_log: log,
      x_cover: cover,
      y_cover: cover,
      fit: true,
      tails,
      filters,
    };
  };
  const fetchEach = async (plots: PlotOptions[]) => {
    const byTable = await Promise.all(Array.from({ length: tables }, (_, table) => fetchPlots(job, plots, table)));
    return columns.map((_, place) =>
      byTable.flatMap((own) => own[place] ?? []).map(({ x, shape }) => ({ ...x, shape })),
    );
  };
  const held = holding ?? (tables > 1 ? await fetchEach(columns.map((column) => alone(column))) : []);
  const coverOf = (axes: Axis[] = []): Range | undefined => {
    const ends = axes.flatMap(({ extent }) => extent ?? []);
    return ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : undefined;
  };
  const shared = await fetchEach(columns.map((column, place) => alone(column, coverOf(held[place]))));
  // A table with one value, or none, says nothing of how far apart the values are.
  const coarseness = ({ min, max, step }: Axis) => (min === max ? Number.MAX_VALUE : step);
  return shared.flatMap((axes) => axes.sort((one, other) => coarseness(one) - coarseness(other)).slice(0, 1));
}

export function onSharedAxes(x: SharedAxis, y: SharedAxis, filters: Filter[]): PlotOptions {
  return { ...onAxes(x, y, x.shape === "square" ? "square" : y.shape), filters };
}

/** Few rows get few bins, so that a shape shows. */
export function binsFor(rows: number, most: number, fineness = 3): number {
  return Math.round(Math.min(most, Math.max(10, fineness * rows ** 0.25)));
}

/**
 * What `load` makes of a job that has ended, and with `isEarly` of a long one's rows so far. The last answer stays until
 * the next comes, so that nothing flickers.
 */
export function useLoaded<Answer>(
  followed: FollowedJob<unknown>,
  inputs: unknown,
  load: (job: string) => Promise<Answer>,
  isEarly = false,
) {
  const { job, isStale } = followed;
  const step = isEarly && job?.state === "running" ? Math.floor(Math.sqrt(job.seconds) * REDRAW_PACE) : 0;
  const isReady = job && !isStale && job.done > 0 && (job.state === "done" || job.state === "cancelled" || step > 0);
  const id = isReady ? job.id : undefined;
  const key = JSON.stringify([id, inputs, step]);
  const [loaded, setLoaded] = useState<{ key?: string; data?: Answer; error?: string }>({});
  const latest = useRef(load);
  latest.current = load;
  useEffect(() => {
    let isWanted = true;
    if (id)
      latest.current(id).then(
        (data) => isWanted && setLoaded({ key, data }),
        (error: unknown) => isWanted && setLoaded({ key, error: messageOf(error) }),
      );
    return () => {
      isWanted = false;
    };
  }, [id, key]);
  const error = followed.error ?? (loaded.key === key ? loaded.error : undefined);
  return { data: error ? undefined : loaded.data, error, isBusy: !error && (loaded.key !== key || step > 0) };
}
