// A map that can be dragged across, by mouse, touch or keyboard. What a drag means is the caller's business.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTheme } from "../../core/theme";
import type { Cell } from "../../core/types";
import { useSize } from "../../core/use-size";
import { glyphAt, isFloor, widthOf } from "./cells";
import { paint, type Scene } from "./paint";

export interface Drag {
  /** Where the pointer has been, in order. */
  cells: [Cell, ...Cell[]];
  /** With the right button, or Alt. */
  isReversed: boolean;
}

interface BoardProps {
  label: string;
  scene: Scene;
  zoom: number;
  /** A key press is then a whole drag, and not its beginning or its end. */
  isStamping?: boolean;
  /** Without it, dragging scrolls. */
  onDrop?: (drag: Drag) => void;
  onDrag: (drag: Drag | undefined) => void;
  /** Lies over the middle of the map. */
  hint?: string;
}

const ARROWS: Record<string, Cell> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LARGEST_CANVAS_PIXELS = 4096;
const RIGHT_BUTTON = 2;

export const endOf = ({ cells }: Drag) => cells.at(-1) ?? cells[0];

export function Board({ label, scene, zoom, isStamping, hint, onDrag, onDrop }: BoardProps) {
  const [frame, size] = useSize<HTMLDivElement>();
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [cursor, setCursor] = useState<Cell>([1, 1]);
  const theme = useTheme();
  // Events can come faster than renders.
  const present = useRef<Drag>();
  const [width, height] = [widthOf(scene.rows), scene.rows.length];
  const fitted = size ? Math.min(size.width / width, size.height / height) : 0;
  const pixels = Math.min(zoom * fitted, LARGEST_CANVAS_PIXELS / Math.max(width, height));
  useLayoutEffect(() => {
    if (canvas.current && pixels > 0) paint(canvas.current, scene, pixels);
  }, [scene, pixels, theme]);

  const clamp = ([x, y]: Cell): Cell => [Math.max(0, Math.min(width - 1, x)), Math.max(0, Math.min(height - 1, y))];
  const setDrag = (next: Drag | undefined) => onDrag((present.current = next));
  const moveTo = (cell: Cell) => {
    if (String(cell) !== String(cursor)) setCursor(cell);
    const going = present.current;
    if (going && String(endOf(going)) !== String(cell)) setDrag({ ...going, cells: [...going.cells, cell] });
  };
  const drop = () => {
    if (present.current) onDrop?.(present.current);
    setDrag(undefined);
  };
  const cellUnder = ({ offsetX, offsetY }: PointerEvent) =>
    clamp([Math.floor(offsetX / pixels), Math.floor(offsetY / pixels)]);
  const press = (event: PointerEvent) => {
    // A second finger makes it a pinch.
    if (!event.isPrimary) return setDrag(undefined);
    if (!onDrop || event.button === 1) return;
    canvas.current?.setPointerCapture(event.pointerId);
    setCursor(cellUnder(event));
    setDrag({ cells: [cellUnder(event)], isReversed: event.button === RIGHT_BUTTON || event.altKey });
  };
  const move = (event: PointerEvent) => {
    if (!event.isPrimary) return;
    if (!present.current && event.buttons && event.pointerType === "mouse")
      scroller.current?.scrollBy(-event.movementX, -event.movementY);
    moveTo(cellUnder(event));
  };
  const pressKey = (event: KeyboardEvent) => {
    const arrow = ARROWS[event.key];
    const isPress = event.key === " " || event.key === "Enter";
    if (arrow || isPress) event.preventDefault();
    if (event.key === "Escape") setDrag(undefined);
    if (isPress && present.current) return drop();
    if (onDrop && !present.current && (isPress || (arrow && event.shiftKey)))
      setDrag({ cells: [cursor], isReversed: event.altKey });
    if (isPress && isStamping) drop();
    if (!arrow) return;
    moveTo(clamp([cursor[0] + arrow[0], cursor[1] + arrow[1]]));
    canvas.current?.nextElementSibling?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  const under =
    { S: "start", E: "exit" }[glyphAt(scene.rows, cursor)] ?? (isFloor(scene.rows, cursor) ? "floor" : "wall");
  return (
    <div ref={frame} class="board">
      <div ref={scroller} class={zoom > 1 ? "board-scroller zoomed" : "board-scroller"}>
        <div class="board-sheet" style={{ width: width * pixels, height: height * pixels }}>
          <canvas
            ref={canvas}
            class={onDrop ? "drawable" : undefined}
            role="application"
            tabIndex={0}
            aria-label={`${label}. The arrow keys move; Space or Shift draws.`}
            onPointerDown={press}
            onPointerMove={move}
            onPointerUp={drop}
            onPointerCancel={() => setDrag(undefined)}
            onContextMenu={(event) => event.preventDefault()}
            onKeyDown={pressKey}
            onKeyUp={(event) => event.key === "Shift" && drop()}
          />
          <div
            class="board-cursor"
            style={{ left: cursor[0] * pixels, top: cursor[1] * pixels, width: pixels, height: pixels }}
          />
          <span class="unseen" aria-live="polite">{`${cursor.join(", ")}: ${under}`}</span>
        </div>
      </div>
      {hint && <p class="board-hint">{hint}</p>}
    </div>
  );
}
