// Saving a plot as a file that stands alone. It is always in the light theme, as a paper wants it.
import { download } from "../core/transfer";

const PNG_SCALE = 3;
const PADDING = 12;

const PRESENTATION = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-opacity",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "opacity",
];
const TYPOGRAPHY = ["font-size", "font-weight"];

/** On the page, text may run past the drawing's edge. A file has room for all of it, also in a wider font. */
function boxOf(drawing: SVGSVGElement) {
  const own = drawing.getBoundingClientRect();
  const all = [own, ...[...drawing.querySelectorAll("text")].map((text) => text.getBoundingClientRect())].filter(
    ({ width }) => width > 0,
  );
  const x = Math.floor(Math.min(...all.map(({ left }) => left)) - own.left) - PADDING;
  const y = Math.floor(Math.min(...all.map(({ top }) => top)) - own.top) - PADDING;
  const width = Math.ceil(Math.max(...all.map(({ right }) => right)) - own.left) - x + PADDING;
  const height = Math.ceil(Math.max(...all.map(({ bottom }) => bottom)) - own.top) - y + PADDING;
  return { x, y, width, height };
}

/** The drawing as text, with its styles written into it. Marks with the class "screen-only" are left out. */
export function standaloneSvg(drawing: SVGSVGElement): string {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const originals = drawing.querySelectorAll("*");
  const theme = document.documentElement.dataset.theme;
  document.documentElement.dataset.theme = "light";
  copy.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(originals.item(index));
    const properties = element.tagName === "text" ? ["fill", ...TYPOGRAPHY] : PRESENTATION;
    for (const property of properties) element.setAttribute(property, style.getPropertyValue(property));
  });
  document.documentElement.dataset.theme = theme;
  for (const element of copy.querySelectorAll(".screen-only")) element.remove();
  for (const element of copy.querySelectorAll("*")) ["class", "style"].forEach((name) => element.removeAttribute(name));

  const paper = document.createElementNS(copy.namespaceURI, "rect");
  const box = boxOf(drawing);
  Object.entries({ ...box, fill: "white" }).forEach(([name, value]) => paper.setAttribute(name, `${value}`));
  copy.prepend(paper);
  Object.entries({ viewBox: Object.values(box).join(" "), width: box.width, height: box.height }).forEach(
    ([name, value]) => copy.setAttribute(name, `${value}`),
  );
  copy.setAttribute("font-family", "Inter, Helvetica, Arial, sans-serif");
  return new XMLSerializer().serializeToString(copy);
}

export function exportSvg(drawing: SVGSVGElement, name: string): Promise<void> {
  download(`${name}.svg`, new Blob([standaloneSvg(drawing)], { type: "image/svg+xml" }));
  return Promise.resolve();
}

export async function exportPng(drawing: SVGSVGElement, name: string): Promise<void> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(standaloneSvg(drawing))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(`${name}.png`, await canvas.convertToBlob());
}
