// The Worlds page as the address holds it, and the request that follows from it.
import { changeView, type Query } from "../../core/address";
import { LIMITS } from "../../core/limits";
import type { Description, Job, JobRequest } from "../../core/types";
import { sourceOfJob, type ChosenSource } from "../../source/use-source";

export const FIRST_WORLD = "village";

const EVERY_STAGE = "*";

export interface View {
  kind: "shift" | "isovists";
  /** The sources after the first. */
  others: string[];
  stages: string[];
  seed: number;
  level: number;
  radius: number;
  area?: string;
  heights?: string;
  blocks: Record<string, string>;
  /** Saved components. */
  pca?: object;
  axes: [string, string];
  run?: string;
  /** Which world is on show: a position among all of them, with the base as 0. */
  world?: number;
  colour?: string;
  cut?: number;
  /** The row of the place that is open. */
  place?: number;
}

/** One world of the analysis. */
export interface World {
  reference: string;
  stage?: string;
}

function parsed<Value extends object>(text: string | undefined): Value | undefined {
  try {
    const value: unknown = JSON.parse(text ?? "");
    return value && typeof value === "object" ? (value as Value) : undefined;
  } catch {
    return undefined;
  }
}

function whole(text: string | undefined): number | undefined {
  return text && Number.isInteger(Number(text)) ? Number(text) : undefined;
}

/** Shift starts as the first stage against the last. */
function stagesOf(query: Query, about: Description | undefined, isShift: boolean): string[] {
  const known = about?.stages ?? [];
  const chosen = query.stages === EVERY_STAGE ? known : query.stages?.split(",");
  return known.filter((stage, index) => chosen?.includes(stage) ?? (isShift && [0, known.length - 1].includes(index)));
}

export function readView(query: Query, about: Description | undefined): View {
  const others = Object.values(parsed<string[]>(query.others) ?? []).map(String);
  const canShift = others.length > 0 || (about?.stages?.length ?? 0) > 1;
  const kind = query.kind === "shift" || (query.kind !== "isovists" && canShift) ? "shift" : "isovists";
  const [across = "pc1", up = "pc2"] = query.axes?.split(",") ?? [];
  return {
    kind,
    others,
    stages: others.length > 0 && !query.stages ? [] : stagesOf(query, about, kind === "shift"),
    seed: whole(query.seed) ?? 1,
    level: whole(query.level) ?? 1,
    radius: whole(query.radius) ?? LIMITS.MAX_RADIUS,
    area: query.area,
    heights: query.heights,
    blocks: parsed(query.blocks) ?? {},
    pca: parsed(query.pca),
    axes: [across, up],
    run: query.run,
    world: whole(query.world),
    colour: query.colour,
    cut: whole(query.cut),
    place: whole(query.place),
  };
}

/** What is measured changes, so a stored run and its open place no longer apply. */
export function changeStudy(changes: Query): void {
  changeView({ ...changes, run: undefined, place: undefined });
}

/** A stored run is drawn on its worlds as they ran, whatever has been saved since. */
export function worldsOf(view: View, source: ChosenSource): World[] {
  const references = [String(source.request.source), ...view.others].map((reference, place) =>
    view.run ? `run:${view.run}:${place}` : reference,
  );
  return references.flatMap((reference) =>
    view.stages.length > 0 ? view.stages.map((stage) => ({ reference, stage })) : [{ reference }],
  );
}

/** What both a map and a job need to find the same world. */
export function worldOptions({ seed, level, blocks }: View, source: ChosenSource) {
  const reading = Object.fromEntries(Object.entries(source.request).filter(([name]) => name !== "source"));
  return { ...reading, seed, level, blocks, set: source.settings };
}

export function requestOf(view: View, source: ChosenSource, fraction: number): JobRequest {
  const { kind, radius, area, heights, stages, pca, axes } = view;
  const sources = [String(source.request.source), ...view.others];
  const request = { ...worldOptions(view, source), kind, sources, radius, area, heights, stages, pca, fraction };
  return kind === "shift" ? { ...request, axes } : request;
}

export function viewOfJob(job: Job): Query {
  const text = (name: string) => {
    const value = job.options[name] as string | number | string[] | undefined;
    return value?.toString() || undefined;
  };
  const json = (value: unknown) => (value ? JSON.stringify(value) : undefined);
  const others = job.sources.slice(1).map((_, index) => `run:${job.id}:${index + 1}`);
  return {
    ...sourceOfJob(job),
    ...Object.fromEntries(["seed", "level", "radius", "area", "heights", "axes"].map((name) => [name, text(name)])),
    kind: job.kind,
    run: job.id,
    stages: text("stages") ?? (others.length === 0 && job.kind === "shift" ? EVERY_STAGE : undefined),
    others: json(others.length > 0 && others),
    blocks: json(job.options.blocks),
    pca: json(job.options.pca),
  };
}
