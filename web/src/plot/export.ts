// Saving a plot as a file that stands alone. It is always in the light theme, as a paper wants it.
import { download } from "../core/transfer";

const PNG_SCALE = 3;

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
  Object.entries({ width: "100%", height: "100%", fill: "white" }).forEach((pair) => paper.setAttribute(...pair));
  copy.prepend(paper);
  copy.setAttribute("viewBox", `0 0 ${drawing.clientWidth} ${drawing.clientHeight}`);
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
