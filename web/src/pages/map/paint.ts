// Drawing a map on a canvas. Everything is in units of one cell. A large map is painted several times a stroke, so
// cells are taken a run at a time.
import { token } from "../../core/theme";
import type { Cell } from "../../core/types";
import { widthOf } from "./cells";

export interface Tint {
  /** A design token. */
  colour: string;
  opacity: number;
}

export interface Scene {
  rows: string[];
  locks?: string[];
  unreachable?: string[];
  path?: Cell[];
  /** Is outlined. */
  selection?: string[];
  /** All but the selection is faded. */
  isVeiled?: boolean;
  /** Rows of glyphs, and what each lays over its cells. */
  tints?: { rows: string[]; legend: Record<string, Tint> };
}

type Brush = CanvasRenderingContext2D;
type Run = { x: number; y: number; text: string };

const SMALLEST_RULED_CELL = 7;
const VEIL: Tint = { colour: "surface", opacity: 0.55 };

/** The pattern must not match a line's end. */
function runsOf(rows: string[] = [], pattern: RegExp): Run[] {
  const stride = widthOf(rows) + 1;
  return Array.from(rows.join("\n").matchAll(pattern), (found) => ({
    x: found.index % stride,
    y: Math.floor(found.index / stride),
    text: found[0],
  }));
}

function fill(brush: Brush, runs: Run[], { colour, opacity = 1 }: { colour: string; opacity?: number }): void {
  if (runs.length > 0) Object.assign(brush, { fillStyle: token(colour), globalAlpha: opacity });
  for (const { x, y, text } of runs) brush.fillRect(x, y, text.length, 1);
}

function stroke(brush: Brush, parts: string[], colour: string, lineWidth: number): void {
  Object.assign(brush, { strokeStyle: token(colour), lineWidth, globalAlpha: 1 });
  brush.stroke(new Path2D(parts.join("")));
}

function outlineOf(marks: string[] = []): string[] {
  const edge = (x: number, y: number, beside: number) => (marks[beside]?.[x] === "x" ? "" : `M${x},${y}h1`);
  return runsOf(marks, /x+/g).flatMap(({ x, y, text }) => [
    `M${x},${y}v1M${x + text.length},${y}v1`,
    ...Array.from(text, (_, along) => edge(x + along, y, y - 1) + edge(x + along, y + 1, y + 1)),
  ]);
}

function paintEnd(brush: Brush, { x, y, text }: Run, pixel: number): void {
  const radius = Math.max(0.48, 5 * pixel);
  Object.assign(brush, { fillStyle: token(text === "S" ? "good" : "series-1"), globalAlpha: 1 });
  brush.beginPath();
  brush.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
  brush.fill();
  brush.save();
  brush.scale(pixel, pixel);
  const font = `700 ${(1.35 * radius) / pixel}px ${token("font")}`;
  Object.assign(brush, { fillStyle: token("on-accent"), font, textAlign: "center", textBaseline: "middle" });
  brush.fillText(text, (x + 0.5) / pixel, (y + 0.55) / pixel);
  brush.restore();
}

function paintCells(brush: Brush, { rows, unreachable, tints, selection = [], isVeiled }: Scene): void {
  fill(brush, runsOf(rows, /.+/g), { colour: "tile-solid" });
  fill(brush, runsOf(rows, /[.SE]+/g), { colour: "tile-open" });
  fill(brush, runsOf(unreachable, /x+/g), { colour: "map-unreachable" });
  // A stroke that the server has yet to answer may have walled up what it called unreachable.
  if (unreachable?.some((row) => row.includes("x"))) fill(brush, runsOf(rows, /#+/g), { colour: "tile-solid" });
  const tinted = runsOf(tints?.rows, /(\S)\1*/g);
  for (const [glyph, tint] of Object.entries(tints?.legend ?? {}))
    fill(
      brush,
      tinted.filter(({ text }) => text.startsWith(glyph)),
      tint,
    );
  if (isVeiled) fill(brush, runsOf(selection.length > 0 ? selection : rows, /[^x\n]+/g), VEIL);
}

export function paint(canvas: HTMLCanvasElement, scene: Scene, cellPixels: number): void {
  const { rows, locks, path = [], selection } = scene;
  const scale = Math.max(1, Math.round(cellPixels * devicePixelRatio));
  const [width, height, pixel] = [widthOf(rows), rows.length, 1 / cellPixels];
  const brush = Object.assign(canvas, { width: width * scale, height: height * scale }).getContext("2d");
  if (!brush) return;
  brush.scale(scale, scale);
  Object.assign(brush, { lineCap: "round", lineJoin: "round" });
  paintCells(brush, scene);
  if (cellPixels >= SMALLEST_RULED_CELL) {
    const uprights = Array.from({ length: width }, (_, x) => `M${x},0v${height}`);
    stroke(brush, [...uprights, ...rows.map((_, y) => `M0,${y}h${width}`)], "map-rule", pixel);
  }
  const hatching = runsOf(locks, /x/g).map(({ x, y }) => `M${x},${y + 0.5}l.5,-.5M${x + 0.5},${y + 1}l.5,-.5`);
  stroke(brush, hatching, "map-lock", 1.2 * pixel);
  const steps = path.map(([x, y], step) => `${step ? "L" : "M"}${x + 0.5},${y + 0.5}`);
  stroke(brush, steps, "map-path", Math.max(0.16, 1.5 * pixel));
  const outline = outlineOf(selection);
  stroke(brush, outline, "surface", 4 * pixel);
  stroke(brush, outline, "accent", 2 * pixel);
  for (const end of runsOf(rows, /[SE]/g)) paintEnd(brush, end, pixel);
}
