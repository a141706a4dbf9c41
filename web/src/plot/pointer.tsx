// Pointing at bins, by mouse, touch or keyboard, and brushing an area.
import { useRef, useState } from "preact/hooks";
import type { Range } from "../core/types";
import { nearestBin, type Bin } from "./bins";
import type { Area } from "./frame";

export interface Brush {
  x: Range;
  y: Range;
}

type Place = [number, number];

interface PointerProps {
  area: Area;
  bins: Bin[];
  /** In pixels. */
  binSize: Place;
  hovered?: Bin;
  brush?: Brush;
  onHover: (bin?: Bin) => void;
  /** `at` is where the click was, in the axes' own units. There may be no bin there. */
  onPick?: (bin: Bin | undefined, at: { x: number; y: number }) => void;
  onBrush?: (brush?: Brush) => void;
}

const REACH = 22;
const SHORTEST_DRAG = 6;
const ARROWS: Record<string, Place> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** On a touch screen nothing can be looked at without choosing it. */
export const canHover = () => matchMedia("(hover: hover)").matches;

function brushBetween(area: Area, from: Place, to: Place): Brush {
  const ordered = (ends: Range): Range => [Math.min(...ends), Math.max(...ends)];
  return {
    x: ordered([area.x.invert(from[0]), area.x.invert(to[0])]),
    y: ordered([area.y.invert(from[1]), area.y.invert(to[1])]),
  };
}

function binToward(bins: Bin[], area: Area, from: Bin | undefined, [across, down]: Place): Bin | undefined {
  if (!from)
    return bins.reduce<Bin | undefined>((best, bin) => (best && best.count >= bin.count ? best : bin), undefined);
  const [left, top] = [area.x(from.x), area.y(from.y)];
  const ahead = bins.filter((bin) => (area.x(bin.x) - left) * across + (area.y(bin.y) - top) * down > 1);
  return nearestBin(ahead, area, [left + (across * REACH) / 2, top + (down * REACH) / 2], Infinity) ?? from;
}

export function BinPointer({ area, bins, binSize, hovered, brush, onHover, onPick, onBrush }: PointerProps) {
  const pressedAt = useRef<Place>();
  const [dragged, setDragged] = useState<Brush>();

  const reach = Math.max(REACH, Math.hypot(...binSize) / 2);
  const placeOf = (event: PointerEvent): Place => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const clamp = (value: number, most: number) => Math.min(most, Math.max(0, value));
    return [clamp(event.clientX - box.left, area.width), clamp(event.clientY - box.top, area.height)];
  };
  const press = (event: PointerEvent) => {
    pressedAt.current = placeOf(event);
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  };
  const move = (event: PointerEvent) => {
    const [from, to] = [pressedAt.current, placeOf(event)];
    const isDrag = from && onBrush && (dragged ?? Math.hypot(to[0] - from[0], to[1] - from[1]) > SHORTEST_DRAG);
    if (isDrag) setDragged(brushBetween(area, from, to));
    onHover(isDrag ? undefined : nearestBin(bins, area, to, reach));
  };
  const cancel = () => {
    pressedAt.current = undefined;
    setDragged(undefined);
  };
  const release = (event: PointerEvent) => {
    const place = placeOf(event);
    const bin = nearestBin(bins, area, place, reach);
    if (dragged) onBrush?.(dragged);
    else if (brush && !bin) onBrush?.(undefined);
    else if (pressedAt.current) onPick?.(bin, { x: area.x.invert(place[0]), y: area.y.invert(place[1]) });
    if (event.pointerType === "touch" && !dragged) onHover(bin);
    cancel();
  };
  const type = (event: KeyboardEvent) => {
    const direction = ARROWS[event.key];
    if (direction) onHover(binToward(bins, area, hovered, direction));
    else if (event.key === "Enter" && hovered) onPick?.(hovered, hovered);
    else if (event.key === "Escape") onBrush?.(undefined);
    else return;
    event.preventDefault();
  };

  const shown = dragged ?? brush;
  return (
    <g class="screen-only">
      {shown && (
        <path
          class="brush"
          clip-path={area.clip}
          d={`M${area.x(shown.x[0])},${area.y(shown.y[0])}H${area.x(shown.x[1])}V${area.y(shown.y[1])}H${area.x(shown.x[0])}Z`}
        />
      )}
      <rect
        class="pointer-area"
        width={area.width}
        height={area.height}
        tabindex={0}
        role="application"
        aria-label="The bins. The arrow keys move between them, and Enter opens a sample."
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={cancel}
        onPointerLeave={({ pointerType }) => pointerType !== "touch" && onHover(undefined)}
        onBlur={() => onHover(undefined)}
        onKeyDown={type}
      />
    </g>
  );
}
