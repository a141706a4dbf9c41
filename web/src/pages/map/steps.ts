// The steps that this window has taken on a map, for Undo, Redo and Revert.
import type { Cell, Drawing, Edit } from "../../core/types";
import { isEnd, isFloor, isMarked } from "./cells";

export interface Step {
  /** What takes it back. */
  back: Edit[];
  /** All that was drawn in it, or after it to no effect. A cell that is drawn over is the designer's, changed or not. */
  drawn: Edit[];
  /** A suggestion was applied, or the last such step was reverted. */
  kind?: "apply" | "revert";
}

/**
 * What takes back the last suggestion that is still applied, and nothing else: not a cell that a later step touched, or
 * that is locked, an end, or has been changed from elsewhere.
 */
export function editsToRevert(map: Drawing, steps: Step[]): Edit[] {
  const touched = new Set<string>();
  let reverted = 0;
  for (const { back, drawn, kind } of steps.toReversed()) {
    for (const [x, y, ink] of drawn) if (ink !== "lock" && ink !== "unlock") touched.add(String([x, y]));
    reverted += kind === "revert" ? 1 : kind === "apply" ? -1 : 0;
    if (reverted < 0)
      return back.filter(([x, y, ink]) => {
        const cell: Cell = [x, y];
        const isAsApplied = isFloor(map.rows, cell) === (ink === "wall");
        return isAsApplied && !touched.has(String(cell)) && !isMarked(map.locks, cell) && !isEnd(map.rows, cell);
      });
  }
  return [];
}
