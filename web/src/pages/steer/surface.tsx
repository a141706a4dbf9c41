// A metric over two parameters, as a surface that can be turned. It is drawn as SVG, far tiles first, so that it needs
// no graphics card and exports like any plot.
import { useRef, useState } from "preact/hooks";
import { formatNumber, labelOf } from "../../core/format";
import type { Pair, Range, Setting } from "../../core/types";
import { useSize } from "../../core/use-size";
import { sequentialColour } from "../../plot/colours";
import { ExportButtons } from "../../plot/frame";
import { spreadOf, tickOf } from "./axes";

/** Each coordinate runs from -1 to 1, and z is up. */
type Place = [x: number, y: number, z: number];
type Project = (place: Place) => { left: number; top: number; depth: number };

const HEIGHT = 0.65;
const RADIANS_A_PIXEL = 0.01;
const KEY_TURNS: Record<string, Range> = {
  ArrowLeft: [-12, 0],
  ArrowRight: [12, 0],
  ArrowUp: [0, -12],
  ArrowDown: [0, 12],
};
const CORNERS: Range[] = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

const spanning = (index: number, count: number) => (2 * index) / (count - 1) - 1;

function pathThrough(places: Place[], project: Project): string {
  return `M${places
    .map(project)
    .map(({ left, top }) => `${left.toFixed(1)},${top.toFixed(1)}`)
    .join("L")}`;
}

function placeOn({ means, x_values }: Pair, [low, high]: Range, [column, line]: Range): Place {
  return [
    spanning(column, x_values.length),
    spanning(line, means.length),
    (2 * ((means[line]?.[column] ?? NaN) - low)) / (high - low) - 1,
  ];
}

function tilesOf(pair: Pair, range: Range) {
  const { means, x_values } = pair;
  const placeOf = (...cell: Range) => placeOn(pair, range, cell);
  return means
    .slice(1)
    .flatMap((_, line) =>
      x_values.slice(1).map((_, column) => CORNERS.map(([x, y]) => placeOf(column + (x + 1) / 2, line + (y + 1) / 2))),
    )
    .filter((corners) => corners.every(([, , z]) => !Number.isNaN(z)));
}

/** The cells whose mean is of a few samples. */
export function sparseCellsOf({ mostly_undefined = [], means }: Pair): Range[] {
  return mostly_undefined.filter(([column, line]) => means[line]?.[column] !== null);
}

function Scaffold({ pair, range: [low, high], project }: { pair: Pair; range: Range; project: Project }) {
  const nearer = (one: Place, other: Place) => (project(one).depth < project(other).depth ? 1 : -1);
  const [frontX, frontY] = [nearer([1, 0, 0], [-1, 0, 0]), nearer([0, 1, 0], [0, -1, 0])];
  const [postX, postY] =
    project([frontX, -frontY, 0]).left < project([-frontX, frontY, 0]).left ? [frontX, -frontY] : [-frontX, frontY];
  const label = (place: Place, text: string, look = {}) => (
    <text key={place.join()} x={project(place).left} y={project(place).top} dy="0.32em" text-anchor="middle" {...look}>
      {text}
    </text>
  );
  const ticks = (values: Setting[], placeOf: (along: number) => Place) =>
    spreadOf([...values.entries()], 3).map(([index, value]) =>
      // They lean outward, so that the two axes' labels do not meet at the near corner.
      label(placeOf(spanning(index, values.length)), tickOf(value), {
        "text-anchor": project(placeOf(0)).left < project([0, 0, 0]).left ? "end" : "start",
      }),
    );
  const back: Range[] = [
    [frontX, -frontY],
    [-frontX, -frontY],
    [-frontX, frontY],
  ];
  const walls = [-1, 0, 1].map((z) => back.map(([x, y]): Place => [x, y, z]));
  const posts = back.map(([x, y]) => [-1, 1].map((z): Place => [x, y, z]));
  const floor = [...CORNERS, ...CORNERS.slice(0, 1)].map(([x, y]): Place => [x, y, -1]);
  return (
    <g>
      <path class="border" d={[floor, ...walls, ...posts].map((line) => pathThrough(line, project)).join("")} />
      {ticks(pair.x_values, (x) => [x, frontY * 1.12, -1])}
      {ticks(pair.y_values, (y) => [frontX * 1.12, y, -1])}
      {[0, 1].map((z) =>
        label([postX, postY, z], formatNumber(low + ((z + 1) / 2) * (high - low)), { "text-anchor": "end", dx: -6 }),
      )}
      {label([0, frontY * 1.75, -1], labelOf(pair.x), { class: "axis-label" })}
      {label([frontX * 1.75, 0, -1], labelOf(pair.y), { class: "axis-label" })}
      {label([postX, postY, 1.3], labelOf(pair.metric), { class: "axis-label" })}
    </g>
  );
}

export function Surface({ pair, range }: { pair: Pair; range: Range }) {
  const [figure, size] = useSize<HTMLElement>();
  const svg = useRef<SVGSVGElement>(null);
  const held = useRef<Range>();
  const [[turn, tilt], setAngles] = useState<Range>([0.65, 0.5]);
  const title = `${labelOf(pair.metric)} over ${labelOf(pair.x)} and ${labelOf(pair.y)}`;
  const { width = 0, height = 0 } = size ?? {};
  const scale = Math.min(width - 80, height - 20) / 3;
  const project: Project = ([x, y, z]) => {
    const depth = x * Math.sin(turn) + y * Math.cos(turn);
    return {
      left: width / 2 + scale * (x * Math.cos(turn) - y * Math.sin(turn)),
      top: height / 2 - scale * (depth * Math.sin(tilt) + HEIGHT * z * Math.cos(tilt)),
      depth,
    };
  };
  const rotate = ([across, down]: Range) =>
    setAngles(([turn, tilt]) => [
      turn + across * RADIANS_A_PIXEL,
      Math.min(1.4, Math.max(0.1, tilt + down * RADIANS_A_PIXEL)),
    ]);
  const drag = ({ clientX, clientY, buttons }: PointerEvent) => {
    if (held.current && buttons) rotate([clientX - held.current[0], clientY - held.current[1]]);
    held.current = buttons ? [clientX, clientY] : undefined;
  };
  const type = (event: KeyboardEvent) => {
    const move = KEY_TURNS[event.key];
    if (!move) return;
    event.preventDefault();
    rotate(move);
  };
  const meanOf = (corners: Place[], read: (place: Place) => number) =>
    corners.reduce((sum, place) => sum + read(place), 0) / corners.length;
  const depthOf = (corners: Place[]) => meanOf(corners, (place) => project(place).depth);
  return (
    <figure class="plot surface" ref={figure}>
      {size && (
        <svg
          ref={svg}
          {...size}
          role="application"
          tabindex={0}
          aria-label={`${title}. Drag, or use the arrow keys, to turn it.`}
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            held.current = [event.clientX, event.clientY];
          }}
          onPointerMove={drag}
          onKeyDown={type}
        >
          <Scaffold pair={pair} range={range} project={project} />
          {tilesOf(pair, range)
            .sort((one, other) => depthOf(other) - depthOf(one))
            .map((corners, order) => (
              <path
                key={order}
                class="tile"
                d={`${pathThrough(corners, project)}Z`}
                fill={sequentialColour(meanOf(corners, ([, , z]) => (z + 1) / 2))}
              />
            ))}
          {sparseCellsOf(pair).map((cell) => {
            const { left, top } = project(placeOn(pair, range, cell));
            return <circle key={cell.join()} class="sparse-cell" cx={left} cy={top} r={2} />;
          })}
        </svg>
      )}
      <ExportButtons title={title} drawing={() => svg.current} />
    </figure>
  );
}
