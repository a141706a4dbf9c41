// What the Worlds page shows: a stored run, or else a preview of as many places as can be had in a few seconds.
import { useRequest } from "../../core/api";
import { isUnderWay, type Box, type Job, type Terrain } from "../../core/types";
import { useResult } from "../../core/use-job";
import type { ChosenSource } from "../../source/use-source";
import { isShift, type WorldsResult } from "./types";
import { requestOf, worldOptions, worldsOf, type View } from "./view";

const PREVIEW_PLACES = 10000;
const REFRESHES = 20;
const AREA_MARGIN = 0.15;
const ANY_HEIGHT = 4096;

export interface Study {
  job?: Job<WorldsResult>;
  result?: WorldsResult;
  error?: string;
  worldCount: number;
  /** The world on show, among all of them, and its table once there is one. */
  world: number;
  table?: number;
  /** It changes as rows arrive. */
  revision: string;
  terrain?: Terrain;
  /** What the map shows. */
  box?: Box;
  /** The share of places that are measured. */
  fraction: number;
  /** About how many there are in all the worlds. */
  places?: number;
}

export function cornersOf(area: string | undefined): [number, number, number, number] | undefined {
  const [x0 = NaN, z0 = NaN, x1 = NaN, z1 = NaN] =
    area
      ?.trim()
      .split(/[\s,;]+/)
      .map(Number) ?? [];
  if (Number.isNaN(x0 + z0 + x1 + z1)) return undefined;
  return [Math.min(x0, x1), Math.min(z0, z1), Math.max(x0, x1), Math.max(z0, z1)];
}

function boxAround(area: string | undefined): Box | undefined {
  const corners = cornersOf(area);
  if (!corners) return undefined;
  const [x0, z0, x1, z1] = corners;
  const margin = Math.ceil(AREA_MARGIN * Math.max(x1 - x0, z1 - z0)) + 2;
  return { low: [x0 - margin, -ANY_HEIGHT, z0 - margin], high: [x1 + margin, ANY_HEIGHT, z1 + margin] };
}

function shareInArea({ bounds: { low, high } }: Terrain, area: string | undefined): number {
  const [x0, z0, x1, z1] = cornersOf(area) ?? [low[0], low[2], high[0], high[2]];
  return Math.min(1, ((x1 - x0 + 1) * (z1 - z0 + 1)) / ((high[0] - low[0] + 1) * (high[2] - low[2] + 1)));
}

function tableOf(job: Job<WorldsResult> | undefined, world: number): number | undefined {
  const result = job?.result ?? undefined;
  if (result) return result.worlds[isShift(result) ? world - 1 : world]?.table;
  return job?.kind === "isovists" && job.tables?.[world]?.metrics.includes("x") ? world : undefined;
}

/** A table of isovists has no terrain, so its map spans its places. */
function useBoxOfTable(job: Job | undefined, table: number | undefined, cut = ANY_HEIGHT): Box | undefined {
  const path = job && table !== undefined ? (`jobs/${job.id}/plot` as const) : undefined;
  const plot = useRequest(path, { table, x: "x", y: "z" }).data;
  return (
    plot && { low: [plot.x.min ?? 0, -ANY_HEIGHT, plot.y.min ?? 0], high: [plot.x.max ?? 0, cut, plot.y.max ?? 0] }
  );
}

export function useStudy(source: ChosenSource, view: View): Study {
  const { about } = source;
  const worlds = worldsOf(view, source);
  const world = Math.min(Math.max(view.world ?? Infinity, view.kind === "shift" ? 1 : 0), worlds.length - 1);
  const isTable = about?.content === "table";
  const mapOf = (index: number) => {
    const reference = about && !isTable ? worlds[index]?.reference : undefined;
    return reference && (`sources/${encodeURIComponent(reference)}/map` as const);
  };
  const options = { ...worldOptions(view, source), stage: worlds[world]?.stage };
  const terrain = useRequest(mapOf(world), { ...options, cut: view.cut, box: boxAround(view.area) });
  // The preview's size follows the first world alone, so that looking at another does not start it again.
  const first = useRequest(mapOf(0), { ...options, stage: worlds[0]?.stage });
  const counted = first.isLoading ? undefined : first.data;
  const places = counted && Math.ceil(counted.places * shareInArea(counted, view.area) * worlds.length);
  const fraction = Math.min(1, Number((PREVIEW_PLACES / Math.max(places ?? 1, 1)).toPrecision(1)));

  const isReady = about && (isTable || counted) && (view.kind === "isovists" || worlds.length > 1);
  const followed = useResult(
    ["isovists", "shift"],
    view.run ?? (isReady ? requestOf(view, source, fraction) : undefined),
  );
  const job = followed.isStale || !(view.run || isReady) ? undefined : followed.job;
  const table = tableOf(job, world);
  const spanned = useBoxOfTable(isTable ? job : undefined, table, view.cut);
  const progress = job && isUnderWay(job) ? Math.floor((REFRESHES * job.done) / Math.max(job.total, 1)) : "over";
  return {
    job,
    result: job?.result ?? undefined,
    error: source.error ?? first.error ?? terrain.error ?? followed.error,
    worldCount: worlds.length,
    world,
    table,
    revision: `${progress}`,
    terrain: terrain.data,
    box: terrain.data?.box ?? spanned,
    fraction: Number(job?.options.fraction ?? fraction),
    places,
  };
}
