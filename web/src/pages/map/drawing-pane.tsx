// The designer's half of the editor: the tools and the map.
import { Brush, Flag, Hand, Lock, LockOpen, MapPin, PaintBucket, Redo2, Slash, Square, Undo2 } from "lucide-preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Cell, Edit, Ink } from "../../core/types";
import { Segmented } from "../../ui/segmented";
import { Board, endOf, type Drag } from "./board";
import { applyEdits, inked, isEnd, line, rectangle, region, withoutLocked } from "./cells";
import { Key, Measures } from "./measures";
import type { OpenMap } from "./use-map";
import { isTyping } from "./use-zoom";

const TOOLS = [
  { value: "brush", label: "Brush", key: "b", icon: <Brush /> },
  { value: "line", label: "Line", key: "l", icon: <Slash /> },
  { value: "rectangle", label: "Rectangle", key: "r", icon: <Square /> },
  { value: "fill", label: "Fill", key: "f", icon: <PaintBucket /> },
  { value: "start", label: "Place the start", key: "s", icon: <MapPin /> },
  { value: "exit", label: "Place the exit", key: "e", icon: <Flag /> },
  { value: "pan", label: "Move the view", key: "h", icon: <Hand /> },
] as const;
type Tool = (typeof TOOLS)[number]["value"];

const OPPOSITES = { floor: "wall", wall: "floor", lock: "unlock", unlock: "lock" } satisfies Partial<Record<Ink, Ink>>;
type Paint = keyof typeof OPPOSITES;

const PAINTS = [
  { value: "floor", label: "Floor", help: "Dig floor. X swaps it with wall, and the right button draws the other." },
  { value: "wall", label: "Wall", help: "Build wall." },
  { value: "lock", label: "Lock", icon: <Lock />, help: "Lock cells: the colleague never changes them (K)." },
  { value: "unlock", label: "Unlock", icon: <LockOpen />, help: "Unlock cells." },
] as const;

function shapeOf(tool: Tool, drag: Drag, rows: string[]): Cell[] {
  const [first] = drag.cells;
  if (tool === "line") return line(first, endOf(drag));
  if (tool === "rectangle") return rectangle(first, endOf(drag));
  if (tool === "fill") return region(rows, first);
  return drag.cells.flatMap((cell, index) => line(drag.cells[index - 1] ?? cell, cell));
}

function editsOf(tool: Tool, paint: Paint, drag: Drag, rows: string[]): Edit[] {
  if (tool === "start" || tool === "exit") return inked([endOf(drag)], tool);
  const ink = drag.isReversed ? OPPOSITES[paint] : paint;
  const cells = shapeOf(tool, drag, rows);
  return inked(ink === "floor" ? cells.filter((cell) => !isEnd(rows, cell)) : cells, ink);
}

export function DrawingPane({ open, zoom }: { open: OpenMap; zoom: number }) {
  const { map, isWatching, undo, redo } = open;
  const [tool, setTool] = useState<Tool>("brush");
  const [paint, setPaint] = useState<Paint>("floor");
  const [drag, setDrag] = useState<Drag>();
  // A later effect would let a quick Ctrl+Z act on the map as it was before the last stroke.
  useLayoutEffect(() => {
    const act = (event: KeyboardEvent) => {
      if (isWatching || isTyping(event)) return;
      const key = event.key.toLowerCase();
      const isCommand = event.ctrlKey || event.metaKey;
      if (isCommand && (key === "z" || key === "y")) (event.shiftKey || key === "y" ? redo : undo)?.();
      if (isCommand) return;
      setTool(TOOLS.find((each) => each.key === key)?.value ?? tool);
      if (key === "x" || key === "k") setPaint(key === "k" ? "lock" : paint === "floor" ? "wall" : "floor");
    };
    addEventListener("keydown", act);
    return () => removeEventListener("keydown", act);
  });
  const scene = useMemo(
    () => ({
      ...applyEdits(map, drag ? withoutLocked(map, editsOf(tool, paint, drag, map.rows)) : []),
      path: map.path,
      unreachable: map.unreachable,
      selection: map.area,
    }),
    [map, drag, tool, paint],
  );
  const isBlank = !map.rows.some((row) => row.includes("."));
  const missing = (["start", "exit"] as const).filter(
    (end) => !map.rows.join("").includes(end.charAt(0).toUpperCase()),
  );
  return (
    <div class="map-pane card">
      <div class="row">
        <h2>Your map</h2>
        <button class="icon push" aria-label="Undo" title="Undo (Ctrl+Z)" disabled={!undo || isWatching} onClick={undo}>
          <Undo2 />
        </button>
        <button
          class="icon"
          aria-label="Redo"
          title="Redo (Ctrl+Shift+Z)"
          disabled={!redo || isWatching}
          onClick={redo}
        >
          <Redo2 />
        </button>
      </div>
      <div class="row">
        <Segmented<Tool>
          label="Tool"
          value={tool}
          options={TOOLS.map((each) => ({ ...each, help: `${each.label} (${each.key.toUpperCase()})` }))}
          onChange={setTool}
        />
        <Segmented<Paint> label="Paint" value={paint} options={[...PAINTS]} onChange={setPaint} />
      </div>
      <Board
        label="Your map"
        scene={scene}
        zoom={zoom}
        isStamping={tool !== "line" && tool !== "rectangle"}
        hint={isBlank && !drag && !isWatching ? "Drag to dig floor." : undefined}
        onDrag={setDrag}
        onDrop={isWatching || tool === "pan" ? undefined : (done) => open.draw(editsOf(tool, paint, done, map.rows))}
      />
      <div class="stack pane-foot">
        <div class="row">
          <Key colour="map-path" label="path" />
          <Key colour="map-unreachable" label="unreachable" />
          <Key colour="map-lock" label="locked" />
        </div>
        <Measures report={map} />
        {missing.length > 0 && (
          <div class="row muted">
            No {missing.join(" or ")} yet, so the colleague assumes {missing.length > 1 ? "them" : "one"}.
            {missing.map((end) => (
              <button key={end} onClick={() => setTool(end)}>
                Add {end}
              </button>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
