// Drawing a map on a canvas. Everything is in units of one cell.
import { token } from "../../core/theme";
import { cellsOf, glyphAt, isFloor, isMarked, widthOf } from "./cells";
import type { Cell } from "./types";

export interface Scene {
  rows: string[];
  locks?: string[];
  unreachable?: string[];
  path?: Cell[];
  /** Is outlined. */
  selection?: string[];
  /** A design token and an opacity to lay over a cell. */
  tint?: (cell: Cell) => [token: string, opacity: number] | undefined;
}

type Brush = CanvasRenderingContext2D;

const SMALLEST_RULED_CELL = 7;

function fillCells(brush: Brush, cells: Cell[], colour: string, opacity = 1): void {
  Object.assign(brush, { fillStyle: colour, globalAlpha: opacity });
  for (const [x, y] of cells) brush.fillRect(x, y, 1, 1);
}

function stroke(brush: Brush, path: string, colour: string, lineWidth: number, opacity = 1): void {
  Object.assign(brush, { strokeStyle: token(colour), lineWidth, globalAlpha: opacity });
  brush.stroke(new Path2D(path));
}

function outlineOf(cells: Cell[], isInside: (cell: Cell) => boolean): string {
  const edgesOf = ([x, y]: Cell) =>
    (isInside([x, y - 1]) ? "" : `M${x},${y}h1`) +
    (isInside([x, y + 1]) ? "" : `M${x},${y + 1}h1`) +
    (isInside([x - 1, y]) ? "" : `M${x},${y}v1`) +
    (isInside([x + 1, y]) ? "" : `M${x + 1},${y}v1`);
  return cells.filter(isInside).map(edgesOf).join("");
}

function paintEnd(brush: Brush, [x, y]: Cell, letter: string, pixel: number): void {
  const radius = Math.max(0.48, 5 * pixel);
  Object.assign(brush, { fillStyle: token(letter === "S" ? "good" : "series-1"), globalAlpha: 1 });
  brush.beginPath();
  brush.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
  brush.fill();
  brush.save();
  brush.scale(pixel, pixel);
  const font = `700 ${(1.35 * radius) / pixel}px ${token("font")}`;
  Object.assign(brush, { fillStyle: token("on-accent"), font, textAlign: "center", textBaseline: "middle" });
  brush.fillText(letter, (x + 0.5) / pixel, (y + 0.55) / pixel);
  brush.restore();
}

function paintTints(brush: Brush, cells: Cell[], tint: NonNullable<Scene["tint"]>): void {
  const colours = new Map<string, string>();
  for (const cell of cells) {
    const [name, opacity] = tint(cell) ?? [];
    if (!name) continue;
    if (!colours.has(name)) colours.set(name, token(name));
    fillCells(brush, [cell], colours.get(name) ?? "", opacity);
  }
}

export function paint(canvas: HTMLCanvasElement, scene: Scene, cellPixels: number): void {
  const { rows, locks, unreachable, path = [], selection, tint } = scene;
  const scale = Math.max(1, Math.round(cellPixels * devicePixelRatio));
  const [width, height, pixel] = [widthOf(rows), rows.length, 1 / cellPixels];
  const brush = Object.assign(canvas, { width: width * scale, height: height * scale }).getContext("2d");
  if (!brush) return;
  const cells = cellsOf(rows);
  const floor = cells.filter((cell) => isFloor(rows, cell));
  brush.scale(scale, scale);
  Object.assign(brush, { fillStyle: token("tile-solid"), lineCap: "round", lineJoin: "round" });
  brush.fillRect(0, 0, width, height);
  fillCells(brush, floor, token("tile-open"));
  const cutOff = floor.filter((cell) => isMarked(unreachable, cell));
  fillCells(brush, cutOff, token("map-unreachable"));
  if (tint) paintTints(brush, cells, tint);
  if (cellPixels >= SMALLEST_RULED_CELL) {
    const uprights = Array.from({ length: width }, (_, x) => `M${x},0v${height}`);
    stroke(brush, [...uprights, ...rows.map((_, y) => `M0,${y}h${width}`)].join(""), "map-rule", pixel);
  }
  const hatching = cells
    .filter((cell) => isMarked(locks, cell))
    .map(([x, y]) => `M${x},${y + 0.5}l.5,-.5M${x + 0.5},${y + 1}l.5,-.5`);
  stroke(brush, hatching.join(""), "map-lock", 1.2 * pixel);
  if (path.length > 1)
    stroke(
      brush,
      `M${path.map(([x, y]) => `${x + 0.5},${y + 0.5}`).join("L")}`,
      "map-path",
      Math.max(0.16, 1.5 * pixel),
    );
  const outline = outlineOf(cells, (cell) => isMarked(selection, cell));
  stroke(brush, outline, "surface", 4 * pixel);
  stroke(brush, outline, "accent", 2 * pixel);
  for (const cell of floor) if (glyphAt(rows, cell) !== ".") paintEnd(brush, cell, glyphAt(rows, cell) ?? "", pixel);
}
