// A view is one value: a page, and the query in its address. It holds the whole question, and is what a link, a stored
// run, a report, a shared session and Make my copy carry. These members of the query mean the same on every page:
//
//   source             NAME, NAME@VERSION or run:ID          run, pin      stored runs that are on show
//   read.OPTION        stage, with, derive, solid...         x, y, brush   the axes, and an area on them
//   set.PARAMETER      a slider                              held          the parameters that are not randomised
//   with, others, on   further sources                       id            a map
//   sample             the seed of one sample on show
import { address, changeView, type Query } from "./address";
import { create } from "./create";
import { labelOf } from "./format";
import type { Page } from "./page";
import type { Job, JobRequest } from "./types";
import { commitFields } from "../ui/typed-field";

export const READING = "read.";
const READING_OPTIONS = [
  "stage",
  "with",
  "derive",
  "expose",
  "solid",
  "roles",
  "layer",
  "tile_size",
  "decimal",
  "header",
  "read_as",
];

/** Where a sample came from: a source, and the options that it was read with. */
export type Origin = { source: string } & Record<string, string>;

export function readingOf(options: Record<string, unknown>): Record<string, string> {
  const given = READING_OPTIONS.filter(
    (name) => options[name] !== undefined && (options[name] !== "" || name === "solid"),
  );
  return Object.fromEntries(given.map((name) => [name, String(options[name])]));
}

/** One of a job's sources, at the version that it ran. */
export function originOf({ sources, options }: Job, place = 0): Origin {
  const at = sources[place] ? place : 0;
  const { name = "", version } = sources[at] ?? {};
  const own = (options.each as object[] | undefined)?.[at];
  return { source: version ? `${name}@${version}` : name, ...readingOf({ ...options, ...own }) };
}

/** Its stage and what else was asked of its source, for a line of facts. */
export function describeReading({ options }: Job): string {
  const { stage, with: script, derive, solid, layer } = readingOf(options);
  const parts = [
    stage && `stage ${labelOf(stage)}`,
    script && `with ${script.replace(/@(\d+)$/, " v$1")}`,
    derive &&
      `with ${formulasIn(derive)
        .map(({ name }) => name)
        .join(", ")}`,
    solid && `solid ${solid}`,
    layer && `layer ${layer}`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** The formulas of the option "derive". A semicolon between quotes is part of a name. */
export function formulasIn(derive: string | number = ""): { name: string; text: string }[] {
  const texts = String(derive).match(/(?:`[^`]*`|"[^"]*"|'[^']*'|[^;])+/g) ?? [];
  return texts.flatMap((text) => (text.trim() ? [{ name: text.replace(/=.*/s, "").trim(), text: text.trim() }] : []));
}

/** Starts a stored run of what the page says, and shows it. */
export async function startRun(request: JobRequest, as: "run" | "pin" = "run"): Promise<void> {
  commitFields();
  const { page, query } = address.value;
  const view = { page, query: { ...query, run: undefined, place: undefined } };
  changeView({ [as]: (await create("jobs", { ...request, view })).id, place: undefined });
}

/** The query that opens a stored run as it was left, on its sources as they ran. Those hold how they were read. */
export function queryOfRun(job: Job, page: Page): Query | undefined {
  const inferred = page.opens?.(job);
  if (!inferred || !job.view || (job.view.page || "explore") !== page.name) return inferred;
  const left = Object.entries(job.view.query).filter(([name]) => !name.startsWith(READING));
  const { source, others, run } = inferred;
  return { ...inferred, x: undefined, y: undefined, ...Object.fromEntries(left), source, others, run };
}
