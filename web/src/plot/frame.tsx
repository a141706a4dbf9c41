// The one plot frame: it sizes itself, draws the axes, places the tip, and exports what is drawn in it.
import "./plot.css";
import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { useSize } from "../core/use-size";
import { attempt } from "../ui/toasts";
import { exportPng, exportSvg } from "./export";
import { Footnotes, heightOfFootnotes } from "./footnotes";
import { scaleOf, ticksOf, type FrameAxis, type Scale } from "./scales";

export interface Margins {
  top: number;
  right: number;
  bottom: number;
  left: number;
}

/** The area inside the axes. Its top left is (0, 0). */
export interface Area {
  width: number;
  height: number;
  x: Scale;
  y: Scale;
  /** A clip-path that keeps marks inside it. */
  clip: string;
}

export interface Tip {
  /** In the axes' own units. */
  x: number;
  y: number;
  content: ComponentChildren;
}

interface FrameProps {
  /** Says what the plot shows to those who cannot see it, and names its exported file. */
  title: string;
  x: FrameAxis;
  y: FrameAxis;
  margins?: Partial<Margins>;
  /** Room to add at the top, for a legend that wraps at this width of the area. */
  headroom?: (width: number) => number;
  /** Sentences on what is not drawn. */
  notes?: (string | undefined)[];
  tip?: Tip;
  children: (area: Area) => ComponentChildren;
}

export const USUAL_MARGINS: Margins = { top: 24, right: 16, bottom: 42, left: 58 };
const TIP_GAP = 16;

export function Axes({ x, y, area, margins }: { x: FrameAxis; y: FrameAxis; area: Area; margins: Margins }) {
  const { width, height } = area;
  return (
    <g>
      {ticksOf(x, Math.max(3, width / 90), true).map(({ value, label }) => (
        <g key={value} transform={`translate(${Math.round(area.x(value)) + 0.5},0)`}>
          <line class="grid-line" y2={height} />
          <text y={height + 16} text-anchor="middle">
            {label}
          </text>
        </g>
      ))}
      {ticksOf(y, Math.max(3, height / 70)).map(({ value, label }) => (
        <g key={value} transform={`translate(0,${Math.round(area.y(value)) + 0.5})`}>
          <line class="grid-line" x2={width} />
          <text x={-8} dy="0.32em" text-anchor="end">
            {label}
          </text>
        </g>
      ))}
      <rect class="border" x={0.5} y={0.5} width={width} height={height} />
      <text class="axis-label" x={width / 2} y={height + 35} text-anchor="middle">
        {x.label}
      </text>
      <text
        class="axis-label"
        transform={`translate(${11 - margins.left},${height / 2}) rotate(-90)`}
        text-anchor="middle"
      >
        {y.label}
      </text>
    </g>
  );
}

interface TipBoxProps {
  tip: Tip;
  area: Area;
  margins: Margins;
  opensLeft?: boolean;
}

/** It opens toward the middle of the plot, so that it is never cut off. */
export function TipBox({ tip, area, margins, opensLeft }: TipBoxProps) {
  const [left, top] = [area.x(tip.x), area.y(tip.y)];
  const across = (opensLeft ?? left > area.width / 2) ? `calc(-100% - ${TIP_GAP}px)` : `${TIP_GAP}px`;
  const style = {
    left: `${margins.left + left}px`,
    top: `${margins.top + top}px`,
    transform: `translate(${across}, ${(-100 * top) / area.height}%)`,
  };
  return (
    <div class="plot-tip" role="tooltip" style={style}>
      {tip.content}
    </div>
  );
}

export function ExportButtons({ title, drawing }: { title: string; drawing: () => SVGSVGElement | null }) {
  const save = (as: (svg: SVGSVGElement, name: string) => Promise<void>) => {
    const svg = drawing();
    if (svg) attempt(as(svg, title));
  };
  return (
    <div class="plot-tools">
      <button class="quiet" aria-label={`Save as SVG: ${title}`} onClick={() => save(exportSvg)}>
        SVG
      </button>
      <button class="quiet" aria-label={`Save as PNG: ${title}`} onClick={() => save(exportPng)}>
        PNG
      </button>
    </div>
  );
}

export function PlotFrame({ title, x, y, tip, headroom, notes = [], children, ...props }: FrameProps) {
  const [figure, size] = useSize<HTMLElement>();
  const svg = useRef<SVGSVGElement>(null);
  const clipId = useId();
  const margins = { ...USUAL_MARGINS, ...props.margins };
  const width = Math.max(1, (size?.width ?? 0) - margins.left - margins.right);
  margins.top += headroom?.(width) ?? 0;
  const notesTop = margins.bottom;
  margins.bottom += heightOfFootnotes(notes, width + margins.right);
  const height = Math.max(1, (size?.height ?? 0) - margins.top - margins.bottom);
  const area: Area = {
    width,
    height,
    x: scaleOf(x, [0, width]),
    y: scaleOf(y, [height, 0]),
    clip: `url(#${clipId})`,
  };
  return (
    <figure class="plot" ref={figure}>
      {size && (
        <svg ref={svg} width={size.width} height={size.height} role="group" aria-label={title}>
          <clipPath id={clipId}>
            <rect x={-1} y={-1} width={width + 3} height={height + 3} />
          </clipPath>
          <g transform={`translate(${margins.left},${margins.top})`}>
            <Axes x={x} y={y} area={area} margins={margins} />
            <Footnotes notes={notes} width={width + margins.right} top={height + notesTop} />
            {children(area)}
          </g>
        </svg>
      )}
      <ExportButtons title={title} drawing={() => svg.current} />
      {tip && <TipBox tip={tip} area={area} margins={margins} />}
    </figure>
  );
}
