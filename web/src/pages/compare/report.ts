// A report: one HTML file with a view's plots, figures, samples, settings and seeds, and the command that repeats it.
// It is built as a document and then serialised, so that users' text cannot become markup.
import { address, linkTo, listIn } from "../../core/address";
import { api } from "../../core/api";
import { commandOf } from "../../core/command";
import { countOf, formatCount, formatSetting } from "../../core/format";
import { download } from "../../core/transfer";
import type { Filter, Job, JobRequest } from "../../core/types";
import { originOf, READING } from "../../core/view";
import { linkToShare } from "../../core/workspace";
import { standaloneSvg } from "../../plot/export";
import { readingToQuery } from "../../source/use-source";
import type { OtherSource } from "./other-sources";
import { conditionsOf } from "./view";

interface Report {
  title: string;
  reading?: string;
  card: HTMLElement;
  /** What gives its figures. */
  requests: JobRequest[];
  job: Job;
  /** The conditions that all its rows meet. */
  filters: Filter[];
  samples: { table: number; whose: string; filters: Filter[]; request: JobRequest };
}

const STYLE = `body{max-width:900px;margin:40px auto;padding:0 16px;font:14px/1.5 system-ui,sans-serif;color:#1b1c22}
svg,img{max-width:100%;height:auto}table{border-collapse:collapse;margin:16px 0;font-variant-numeric:tabular-nums}
th,td{padding:4px 16px 4px 0;border-top:1px solid #e4e4ea;text-align:left;font-weight:400}tr:first-child>*{font-weight:600;border:0}
a{overflow-wrap:anywhere}pre{padding:12px;background:#efeff3;white-space:pre-wrap;overflow-wrap:anywhere}figcaption{color:#5f6272;font-size:12px}
figure{display:inline-block;margin:0 12px 12px 0;vertical-align:top}figure img{height:120px;object-fit:contain;image-rendering:pixelated}`;

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function tableOf(rows: string[][]): HTMLElement {
  return element("table", ...rows.map((cells) => element("tr", ...cells.map((cell) => element("td", cell)))));
}

function drawingOf(svg: SVGSVGElement): Node {
  return document.importNode(
    new DOMParser().parseFromString(standaloneSvg(svg), "image/svg+xml").documentElement,
    true,
  );
}

function sampleOf(card: HTMLElement): HTMLElement[] {
  const canvas = card.querySelector("canvas");
  if (!canvas) return [];
  const image = Object.assign(new Image(), { src: canvas.toDataURL(), alt: card.title });
  return [element("figure", image, element("figcaption", card.title.replaceAll("\n", " · ")))];
}

async function countRows({ id }: Job, table: number, filters: Filter[]): Promise<number> {
  return (await api("POST", `jobs/${id}/rows`, { table, filters, limit: 1 })).matching;
}

async function settingsOf({ job, filters }: Report): Promise<HTMLElement[]> {
  const each = job.options.each as { seed?: number }[] | undefined;
  const tables = job.tables ?? [];
  const used = await Promise.all(
    tables.map(({ rows }, place) => (filters.length > 0 ? countRows(job, place, filters) : Promise.resolve(rows))),
  );
  return tables.map(({ name, rows, parameters, varied }, place) =>
    tableOf([
      [name, job.sources[place]?.version ? `version ${job.sources[place].version}` : ""],
      ["source hash", job.sources[place]?.hash ?? ""],
      ...Object.entries(originOf(job, place)).slice(1),
      ["rows", formatCount(used[place] ?? rows)],
      ...(filters.length > 0
        ? [["chosen from", `${formatCount(rows)}, where ${conditionsOf(filters).join(" and ")}`]]
        : []),
      ["seed", String(each?.[place]?.seed ?? job.options.seed ?? 1)],
      ...Object.entries(parameters).map(([key, value]) => [key, formatSetting(value)]),
      ...(varied.length > 0 ? [["varied", varied.join(", ")]] : []),
    ]),
  );
}

async function describeSamples({ job, samples: { table, whose, filters } }: Report): Promise<string> {
  const where = filters.length > 0 ? ` where ${conditionsOf(filters).join(" and ")}` : "";
  return `Some of the ${countOf(await countRows(job, table, filters), "sample")} of ${whose}${where}.`;
}

/** The present view, on the versions that it shows now. */
function linkToView(job: Job): string {
  const { page, query } = address.value;
  const exact = (reference: string | undefined, place: number) =>
    job.sources[place]?.version && !reference?.startsWith("run:") ? originOf(job, place).source : reference;
  const others = listIn<OtherSource>(query.with).map((other, at) => ({
    ...other,
    source: exact(other.source, at + 1),
  }));
  const script = query[`${READING}with`] && readingToQuery("with", originOf(job).with);
  const source = exact(query.source, 0);
  return linkToShare(linkTo(page, { ...query, ...script, source, with: query.with && JSON.stringify(others) }));
}

export async function saveReport(report: Report): Promise<void> {
  const { title, reading = "", card, requests, job, samples } = report;
  const link = linkToView(job);
  const [settings, selected] = await Promise.all([settingsOf(report), describeSamples(report)]);
  const textsOf = (cells: Iterable<Element>) => [...cells].map(({ textContent }) => textContent ?? "");
  const page = document.implementation.createHTMLDocument(title);
  const charset = element("meta");
  charset.setAttribute("charset", "utf-8");
  page.head.prepend(charset);
  page.documentElement.lang = "en";
  page.body.append(
    element("h1", title),
    element("p", reading),
    ...[...card.querySelectorAll<SVGSVGElement>(".plot > svg")].map(drawingOf),
    ...[...card.querySelectorAll("table")].map(({ rows }) => tableOf([...rows].map(({ cells }) => textsOf(cells)))),
    ...[...textsOf(card.querySelectorAll(".reported")), ...job.remarks].map((text) => element("p", text)),
    element("h2", "Samples"),
    element("p", selected),
    ...[...document.querySelectorAll<HTMLElement>("aside .sample-card")].flatMap(sampleOf),
    element("h2", "Settings and seeds"),
    ...settings,
    element("h2", "To repeat it"),
    element("pre", requests.map(commandOf).join("\n")),
    element("p", "To save those samples:"),
    element("pre", commandOf({ ...samples.request, out: "samples.zip" })),
    element("p", "To open this view: ", Object.assign(element("a", link), { href: link })),
    element("p", `Made by Rangefinder on ${new Date().toISOString().slice(0, 10)}.`),
  );
  // eslint-disable-next-line no-restricted-syntax -- this reads HTML out of elements, and puts none in
  const markup = page.documentElement.outerHTML;
  // The style is added as text, because this page's own policy forbids making such an element.
  const styled = markup.replace("</head>", `<style>${STYLE}</style></head>`);
  download(`${title}.html`, new Blob([`<!doctype html>\n${styled}`], { type: "text/html" }));
}
