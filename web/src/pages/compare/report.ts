// A report: one HTML file with a view's plots, figures, samples, settings and seeds, and the command that repeats it.
// It is built as a document and then serialised, so that users' text cannot become markup.
import { formatSetting } from "../../core/format";
import { download, shellWord } from "../../core/transfer";
import type { Job, JobRequest, Setting } from "../../core/types";
import { standaloneSvg } from "../../plot/export";

interface Report {
  title: string;
  reading?: string;
  card: HTMLElement;
  request: JobRequest;
  job: Job;
}

const STYLE = `body{max-width:900px;margin:40px auto;padding:0 16px;font:14px/1.5 system-ui,sans-serif;color:#1b1c22}
svg,img{max-width:100%;height:auto}table{border-collapse:collapse;margin:16px 0;font-variant-numeric:tabular-nums}
th,td{padding:4px 16px 4px 0;border-top:1px solid #e4e4ea;text-align:left;font-weight:400}tr:first-child>*{font-weight:600;border:0}
pre{padding:12px;background:#efeff3;white-space:pre-wrap;overflow-wrap:anywhere}figcaption{color:#5f6272;font-size:12px}
figure{display:inline-block;margin:0 12px 12px 0;vertical-align:top}figure img{height:120px;object-fit:contain;image-rendering:pixelated}`;

function wordsFor(name: string, value: unknown): string[] {
  const flag = `--${name.replaceAll("_", "-")}`;
  if (value === undefined || value === "" || (Array.isArray(value) && value.length === 0)) return [];
  if (Array.isArray(value))
    return [flag, value.every((item) => typeof item === "string") ? value.join(",") : JSON.stringify(value)];
  if (typeof value !== "object") return [flag, `${value as Setting}`];
  return Object.entries(value as Record<string, Setting>).flatMap(([key, each]) => [flag, `${key}=${each}`]);
}

/** What is saved on the server is known only there, so a command that names any is sent to it. */
function commandFor({ kind, source, sources = [source ?? ""], ...options }: JobRequest, job: Job): string {
  const isSaved = job.sources.some(({ version }) => version) || sources.some((name) => name.startsWith("run:"));
  const server = isSaved ? new URL(".", location.href).href : undefined;
  const words = Object.entries({ ...options, server }).flatMap(([name, value]) => wordsFor(name, value));
  return ["rangefinder", kind, ...sources, ...words].map(shellWord).join(" ");
}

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

function settingsOf({ job, request }: Report): HTMLElement[] {
  const each = request.each as { seed?: number }[] | undefined;
  return (job.tables ?? []).map(({ name, total, parameters, varied }, place) =>
    tableOf([
      [name, job.sources[place]?.version ? `version ${job.sources[place].version}` : ""],
      ["source hash", job.sources[place]?.hash ?? ""],
      ["rows", String(total)],
      ["seed", String(each?.[place]?.seed ?? job.options.seed ?? 1)],
      ...Object.entries(parameters).map(([key, value]) => [key, formatSetting(value)]),
      ...(varied.length > 0 ? [["varied", varied.join(", ")]] : []),
    ]),
  );
}

export function saveReport(report: Report): void {
  const { title, reading = "", card, request, job } = report;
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
    ...[...document.querySelectorAll<HTMLElement>("aside .sample-card")].flatMap(sampleOf),
    element("h2", "Settings and seeds"),
    ...settingsOf(report),
    element("h2", "To repeat it"),
    element("pre", commandFor(request, job)),
    element("p", `Made by Rangefinder on ${new Date().toISOString().slice(0, 10)}.`),
  );
  // eslint-disable-next-line no-restricted-syntax -- this reads HTML out of elements, and puts none in
  const markup = page.documentElement.outerHTML;
  // The style is added as text, because this page's own policy forbids making such an element.
  const styled = markup.replace("</head>", `<style>${STYLE}</style></head>`);
  download(`${title}.html`, new Blob([`<!doctype html>\n${styled}`], { type: "text/html" }));
}
