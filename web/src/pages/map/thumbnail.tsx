import { useLayoutEffect, useRef } from "preact/hooks";
import { useTheme } from "../../core/theme";
import type { Cell } from "../../core/types";
import { widthOf } from "./cells";
import { paint } from "./paint";

const PIXELS = 192;

export function Thumbnail({ rows, path, label }: { rows: string[]; path?: Cell[]; label: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, { rows, path }, Math.ceil(PIXELS / Math.max(widthOf(rows), rows.length)));
  }, [rows, path, theme]);
  return <canvas ref={canvas} class="map-thumbnail" role={label ? "img" : undefined} aria-label={label || undefined} />;
}
