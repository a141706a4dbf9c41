// A suggestion set against the designer's map: what it would change, and how that is shown.
import type { Cell, Drawing, Edit, Suggestion } from "../../core/types";
import { cellsWhere, glyphAt, hasMarks, isEnd, isFloor, isMarked, spell } from "./cells";
import type { Scene, Tint } from "./paint";

/** For a change that has been on offer for 0, 1, 2 or more turns. */
const OPACITIES = [0.85, 0.7, 0.55, 0.4, 0.3];
const GLYPHS = { added: "abcde", removed: "rstuv" };

export type Highlights = Record<keyof typeof GLYPHS, boolean>;

/** An older suggestion may not know of the newest locks and ends, so they are heeded here too. */
function differs(map: Drawing, suggestion: Suggestion, cell: Cell): boolean {
  return (
    isFloor(map.rows, cell) !== isFloor(suggestion.rows, cell) && !isMarked(map.locks, cell) && !isEnd(map.rows, cell)
  );
}

/** What takes the selected part of a suggestion or, with no selection, all of it. */
export function editsToApply(map: Drawing, suggestion: Suggestion, selection: string[]): Edit[] {
  const takesAll = !hasMarks(selection);
  return cellsWhere(map.rows, (cell) => (takesAll || isMarked(selection, cell)) && differs(map, suggestion, cell)).map(
    (cell) => [...cell, isFloor(suggestion.rows, cell) ? "floor" : "wall"],
  );
}

function legendOf(highlights: Highlights): Record<string, Tint> {
  const kinds = (["added", "removed"] as const).filter((kind) => highlights[kind]);
  return Object.fromEntries(
    kinds.flatMap((kind) =>
      OPACITIES.map((opacity, age) => [GLYPHS[kind].charAt(age), { colour: `map-${kind}`, opacity }]),
    ),
  );
}

interface Showing {
  selection: string[];
  isPeeking: boolean;
  highlights: Highlights;
}

/** `earlier` has the suggestions before this one, oldest first. */
export function sceneOf(map: Drawing, suggestion: Suggestion, earlier: Suggestion[], showing: Showing): Scene {
  const { selection, isPeeking, highlights } = showing;
  const recent = earlier.slice(1 - OPACITIES.length);
  const isShown = (cell: Cell) => isPeeking || isMarked(selection, cell);
  const glyphOf = (cell: Cell) => glyphAt((isShown(cell) && !isMarked(map.locks, cell) ? suggestion : map).rows, cell);
  const tintOf = (cell: Cell) => {
    if (!isShown(cell) || !differs(map, suggestion, cell)) return " ";
    const isAdded = isFloor(suggestion.rows, cell);
    const age = recent.length - 1 - recent.findLastIndex(({ rows }) => isFloor(rows, cell) !== isAdded);
    return GLYPHS[isAdded ? "added" : "removed"].charAt(age);
  };
  return {
    rows: spell(map.rows, glyphOf),
    path: suggestion.path.every(isShown) ? suggestion.path : [],
    selection,
    isVeiled: hasMarks(selection) || !isPeeking,
    tints: { rows: spell(map.rows, tintOf), legend: legendOf(highlights) },
  };
}
