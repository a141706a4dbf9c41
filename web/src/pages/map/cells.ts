// Shapes of cells, and edits to a drawing.
import type { Cell, Drawing, Edit, Ink } from "./types";

const GLYPHS: Record<Ink, string> = { floor: ".", wall: "#", start: "S", exit: "E", lock: "x", unlock: "." };
const INKS: Record<string, Ink> = { ".": "floor", "#": "wall", S: "start", E: "exit" };

export const widthOf = (rows: string[]) => rows[0]?.length ?? 0;
export const glyphAt = (rows: string[], [x, y]: Cell) => rows[y]?.[x];
export const isFloor = (rows: string[], cell: Cell) => (glyphAt(rows, cell) ?? "#") !== "#";
export const isMarked = (marks: string[] | undefined, cell: Cell) => !!marks && glyphAt(marks, cell) === "x";
export const hasMarks = (marks: string[]) => marks.some((row) => row.includes("x"));
export const isEnd = (rows: string[], cell: Cell) => "SE".includes(glyphAt(rows, cell) ?? "#");
export const cellsOf = (rows: string[]) => rows.flatMap((row, y) => [...row].map((_, x): Cell => [x, y]));
export const inked = (cells: Cell[], ink: Ink) => cells.map(([x, y]): Edit => [x, y, ink]);

export function marksWhere(like: string[], test: (cell: Cell) => boolean): string[] {
  return like.map((row, y) => [...row].map((_, x) => (test([x, y]) ? "x" : ".")).join(""));
}

export function applyEdits(drawing: Drawing, edits: Edit[]): Drawing {
  if (edits.length === 0) return drawing;
  const [rows, locks] = [drawing.rows.map((row) => [...row]), drawing.locks.map((row) => [...row])];
  for (const [x, y, ink] of edits) {
    if (ink === "start" || ink === "exit")
      for (const row of rows) if (row.includes(GLYPHS[ink])) row[row.indexOf(GLYPHS[ink])] = ".";
    const row = (ink === "lock" || ink === "unlock" ? locks : rows)[y];
    if (row?.[x]) row[x] = GLYPHS[ink];
  }
  return { rows: rows.map((row) => row.join("")), locks: locks.map((row) => row.join("")) };
}

export function editsBetween(from: Drawing, to: Drawing): Edit[] {
  return cellsOf(to.rows).flatMap((cell) => {
    const edits: Edit[] = [];
    const ink = INKS[glyphAt(to.rows, cell) ?? ""];
    if (ink && glyphAt(from.rows, cell) !== glyphAt(to.rows, cell)) edits.push([...cell, ink]);
    const isLocked = isMarked(to.locks, cell);
    if (isLocked !== isMarked(from.locks, cell)) edits.push([...cell, isLocked ? "lock" : "unlock"]);
    return edits;
  });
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
