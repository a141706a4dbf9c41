// A world from above, with north at the top. A click opens a place, and a drag chooses the area.
import { useMemo, useRef, useState } from "preact/hooks";
import { formatNumber, labelOf } from "../../core/format";
import type { MapFrame, Range, Terrain, TopPlace } from "../../core/types";
import { useSize, type Size } from "../../core/use-size";
import { PlotFrame, USUAL_MARGINS, type Area } from "../../plot/frame";
import { KeyLegend, RampLegend } from "../../plot/legend";
import { HaloedPath } from "../../plot/marks";
import { APPEARED_COLOUR, colourScaleOf, paintMap, VANISHED_COLOUR, type Places } from "./map-image";
import { RankMark } from "./rank-mark";

const MARGINS = { ...USUAL_MARGINS, top: 48, right: 8 };
const RAMP_WIDTH = 130;
const SHORTEST_DRAG = 6;
const SWATCH = "M-3,-3H3V3H-3ZM-3,-1H3M-3,0H3M-3,1H3";

type Corners = [number, number, number, number];
type Spot = [x: number, z: number];

interface WorldMapProps {
  title: string;
  frame: MapFrame;
  terrain?: Terrain;
  places?: Places;
  top: TopPlace[];
  chosenArea?: Corners;
  onOpen: (row: number) => void;
  onChooseArea: (corners: Corners) => void;
}

/** Ranges that hold the frame, with a block as wide as it is tall. */
function rangesOf({ box, step, width, height }: MapFrame, size: Size): { x: Range; z: Range } {
  const across = Math.max(1, size.width - MARGINS.left - MARGINS.right);
  const down = Math.max(1, size.height - MARGINS.top - MARGINS.bottom);
  const half = (step * Math.max(width / across, height / down)) / 2;
  const [x, z] = [box.low[0] + (width * step) / 2, box.low[2] + (height * step) / 2];
  return { x: [x - half * across, x + half * across], z: [z + half * down, z - half * down] };
}

function placeAt(places: Places | undefined, [x, z]: Spot) {
  if (!places) return undefined;
  const { box, step, width } = places.frame;
  const column = Math.floor((x - box.low[0]) / step);
  const pixel =
    column < 0 || column >= width ? -1 : places.nearest[Math.floor((z - box.low[2]) / step) * width + column];
  if (pixel === undefined || pixel < 0) return undefined;
  const fate = ["appeared", "vanished"].find((name) => places.columns[name]?.[pixel]);
  const value = places.columns[places.column]?.[pixel] ?? NaN;
  return {
    row: places.rows[pixel] ?? 0,
    x: box.low[0] + (pixel % width) * step,
    y: places.heights[pixel],
    z: box.low[2] + Math.floor(pixel / width) * step,
    text: Number.isNaN(value) ? (fate ?? "undefined here") : `${labelOf(places.column)} ${formatNumber(value)}`,
  };
}

function outline(area: Area, [x0, z0, x1, z1]: Corners): string {
  return `M${area.x(x0)},${area.y(z0)}H${area.x(x1 + 1)}V${area.y(z1 + 1)}H${area.x(x0)}Z`;
}

function Legend({ places, width }: { places: Places; width: number }) {
  const [low, high] = places.range;
  const keys = [
    { label: "appeared", colour: APPEARED_COLOUR, symbol: SWATCH },
    { label: "vanished", colour: VANISHED_COLOUR, symbol: SWATCH },
    { label: "not measured", colour: "#a0a0a0", symbol: SWATCH },
  ].slice(places.columns.appeared ? 0 : -1);
  return (
    <g transform={`translate(0,${4 - MARGINS.top})`}>
      <RampLegend
        label={labelOf(places.column)}
        colour={colourScaleOf(places.column)}
        ticks={[0, 0.5, 1].map((share) => ({ share, label: formatNumber(low + share * (high - low)) }))}
        width={RAMP_WIDTH}
      />
      <g transform={`translate(${RAMP_WIDTH + 20},13)`}>
        <KeyLegend keys={keys} width={width - RAMP_WIDTH - 20} />
      </g>
    </g>
  );
}

export function WorldMap({ title, frame, terrain, places, top, chosenArea, onOpen, onChooseArea }: WorldMapProps) {
  const [holder, size] = useSize<HTMLDivElement>();
  const image = useMemo(() => paintMap(terrain, places), [terrain, places]);
  const pressed = useRef<{ spot: Spot; left: number; top: number }>();
  const [dragged, setDragged] = useState<Corners>();
  const [pointed, setPointed] = useState<Spot>();
  const hovered = pointed && !dragged ? placeAt(places, pointed) : undefined;
  const ranges = size && rangesOf(frame, size);

  const pointer = (area: Area) => {
    const spotOf = (event: PointerEvent): Spot => {
      const box = (event.currentTarget as Element).getBoundingClientRect();
      return [Math.floor(area.x.invert(event.clientX - box.left)), Math.floor(area.y.invert(event.clientY - box.top))];
    };
    const end = () => {
      pressed.current = undefined;
      setDragged(undefined);
    };
    return {
      onPointerDown: (event: PointerEvent) => {
        pressed.current = { spot: spotOf(event), left: event.clientX, top: event.clientY };
        (event.currentTarget as Element).setPointerCapture(event.pointerId);
      },
      onPointerMove: (event: PointerEvent) => {
        const [from, [x, z]] = [pressed.current, spotOf(event)];
        setPointed([x, z]);
        if (!from || (!dragged && Math.hypot(event.clientX - from.left, event.clientY - from.top) < SHORTEST_DRAG))
          return;
        const [fromX, fromZ] = from.spot;
        setDragged([Math.min(x, fromX), Math.min(z, fromZ), Math.max(x, fromX), Math.max(z, fromZ)]);
      },
      onPointerUp: (event: PointerEvent) => {
        const place = pressed.current && placeAt(places, spotOf(event));
        if (dragged) onChooseArea(dragged);
        else if (place) onOpen(place.row);
        end();
      },
      onPointerCancel: end,
      onPointerLeave: () => setPointed(undefined),
    };
  };
  const tip = hovered && {
    x: hovered.x,
    y: hovered.z,
    content: (
      <>
        <strong>{hovered.text}</strong>
        <p class="muted number">{`x ${hovered.x}, y ${hovered.y}, z ${hovered.z}`}</p>
      </>
    ),
  };
  const shownArea = dragged ?? chosenArea;
  return (
    <div class="world-figure" ref={holder}>
      {ranges && (
        <PlotFrame
          title={title}
          x={{ label: "x", range: ranges.x }}
          y={{ label: "z", range: ranges.z }}
          margins={MARGINS}
          tip={tip}
        >
          {(area) => (
            <>
              {places && <Legend places={places} width={area.width} />}
              <image
                href={image}
                x={area.x(frame.box.low[0])}
                y={area.y(frame.box.low[2])}
                width={area.x(frame.width * frame.step) - area.x(0)}
                height={area.y(frame.height * frame.step) - area.y(0)}
                preserveAspectRatio="none"
                image-rendering={area.x(frame.step) - area.x(0) > 1.5 ? "pixelated" : "auto"}
              />
              {shownArea && <HaloedPath path={outline(area, shownArea)} colour="var(--accent)" clip={area.clip} />}
              <rect class="pointer-area screen-only" width={area.width} height={area.height} {...pointer(area)} />
              {top.map(({ x, z, row }, rank) => (
                <RankMark
                  key={row}
                  left={area.x(x + 0.5)}
                  top={area.y(z + 0.5)}
                  rank={rank}
                  onOpen={() => onOpen(row)}
                />
              ))}
            </>
          )}
        </PlotFrame>
      )}
    </div>
  );
}
