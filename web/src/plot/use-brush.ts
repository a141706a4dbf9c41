// The brushed area, which is part of the view.
import { useCallback, useMemo } from "preact/hooks";
import { changeList, listIn, useAddress } from "../core/address";
import type { Filter } from "../core/types";
import type { Brush } from "./pointer";

export interface Brushed extends Brush {
  columns: [string, string];
  /** Which panel it is in. */
  panel?: number;
}

/** A brush goes when what it was drawn on, such as the names of its axes, changes. */
export function useBrush(...drawnOn: string[]): [Brushed | undefined, (brushed?: Brushed) => void] {
  const text = useAddress().query.brush;
  const on = drawnOn.join();
  const brushed = useMemo(
    () => listIn<Brushed & { on: string }>(text).find((each) => each?.on === on && each.x && each.y && each.columns),
    [text, on],
  );
  return [brushed, useCallback((next) => changeList("brush", next ? [{ ...next, on }] : []), [on])];
}

export function filtersOf(brushed: Brushed | undefined): Filter[] {
  if (!brushed) return [];
  return [brushed.x, brushed.y].map(([min, max], index) => ({ column: brushed.columns[index] ?? "", min, max }));
}
