// Shapes of cells, and edits to a drawing.
import type { Cell, Drawing, Edit, Ink } from "../../core/types";

const GLYPHS: Record<Ink, string> = { floor: ".", wall: "#", start: "S", exit: "E", lock: "x", unlock: "." };
const INKS: Record<string, Ink> = { ".": "floor", "#": "wall", S: "start", E: "exit" };

export const widthOf = (rows: string[]) => rows[0]?.length ?? 0;
export const glyphAt = (rows: string[], cell: Cell) => rows[cell[1]]?.[cell[0]] ?? "";
export const isFloor = (rows: string[], cell: Cell) => glyphAt(rows, cell) !== "#";
export const isMarked = (marks: string[], cell: Cell) => glyphAt(marks, cell) === "x";
export const hasMarks = (marks: string[]) => marks.some((row) => row.includes("x"));
export const isEnd = (rows: string[], cell: Cell) => glyphAt(rows, cell) === "S" || glyphAt(rows, cell) === "E";
export const inked = (cells: Cell[], ink: Ink) => cells.map(([x, y]): Edit => [x, y, ink]);

/** Rows of the same shape, with a glyph for each cell. */
export function spell(like: string[], glyphOf: (cell: Cell) => string): string[] {
  return like.map((row, y) => {
    let text = "";
    for (let x = 0; x < row.length; x++) text += glyphOf([x, y]);
    return text;
  });
}

export const marksWhere = (like: string[], test: (cell: Cell) => boolean) =>
  spell(like, (cell) => (test(cell) ? "x" : "."));

export const cellsWhere = (like: string[], test: (cell: Cell) => boolean) =>
  marksWhere(like, test).flatMap((row, y) => Array.from(row.matchAll(/x/g), ({ index }): Cell => [index, y]));

export function applyEdits(drawing: Drawing, edits: Edit[]): Drawing {
  const [rows, locks] = [[...drawing.rows], [...drawing.locks]];
  for (const [x, y, ink] of edits) {
    if (ink === "start" || ink === "exit")
      for (const [y, row] of rows.entries()) rows[y] = row.replace(GLYPHS[ink], ".");
    const layer = ink === "lock" || ink === "unlock" ? locks : rows;
    const row = layer[y];
    if (row?.[x]) layer[y] = row.slice(0, x) + GLYPHS[ink] + row.slice(x + 1);
  }
  return { rows, locks };
}

/** A locked cell keeps its wall or floor. A start or an exit may still stand on locked floor, as on a level's stairs. */
export function withoutLocked({ rows, locks }: Drawing, edits: Edit[]): Edit[] {
  return edits.filter(
    ([x, y, ink]) =>
      ink === "lock" || ink === "unlock" || !isMarked(locks, [x, y]) || (ink !== "wall") === isFloor(rows, [x, y]),
  );
}

export function editsBetween(from: Drawing, to: Drawing): Edit[] {
  const changedIn = (layer: keyof Drawing) =>
    to[layer].flatMap((row, y) =>
      row === from[layer][y]
        ? []
        : [...row].flatMap((glyph, x): Cell[] => (glyph === from[layer][y]?.[x] ? [] : [[x, y]])),
    );
  return [
    ...changedIn("rows").map((cell): Edit => [...cell, INKS[glyphAt(to.rows, cell)] ?? "wall"]),
    ...changedIn("locks").map((cell): Edit => [...cell, isMarked(to.locks, cell) ? "lock" : "unlock"]),
  ];
}

/** It moves one way at a time, so that a corridor drawn with it can be walked. */
export function line([x, y]: Cell, [toX, toY]: Cell): Cell[] {
  const [across, down] = [Math.abs(toX - x), Math.abs(toY - y)];
  const cells: Cell[] = [[x, y]];
  for (let [gone, dropped] = [0, 0]; gone < across || dropped < down;) {
    if ((gone + 0.5) * down < (dropped + 0.5) * across) gone++;
    else dropped++;
    cells.push([x + gone * Math.sign(toX - x), y + dropped * Math.sign(toY - y)]);
  }
  return cells;
}

export function rectangle([x, y]: Cell, [toX, toY]: Cell): Cell[] {
  const between = (a: number, b: number) => Array.from({ length: Math.abs(a - b) + 1 }, (_, i) => Math.min(a, b) + i);
  return between(y, toY).flatMap((row) => between(x, toX).map((column): Cell => [column, row]));
}

/** The floor, or the rock, that is joined to the cell. */
export function region(rows: string[], first: Cell): Cell[] {
  const found = new Map([[String(first), first]]);
  for (const [x, y] of found.values())
    for (const step of [-1, 1])
      for (const next of [
        [x + step, y],
        [x, y + step],
      ] as Cell[])
        if (glyphAt(rows, next) && isFloor(rows, next) === isFloor(rows, first)) found.set(String(next), next);
  return [...found.values()];
}
