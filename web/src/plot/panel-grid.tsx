// Several small plots in one drawing, with one colour scale, so that they are read and exported together.
import type { ComponentChildren } from "preact";
import { useId, useMemo, useRef, useState } from "preact/hooks";
import type { Axis, Plot } from "../core/types";
import { useSize } from "../core/use-size";
import { binSize, binsOf, drawnRanges, shapesOf, type Bin } from "./bins";
import { countScale, sequentialColour } from "./colours";
import { Footnotes, heightOfFootnotes } from "./footnotes";
import { Axes, ExportButtons, TipBox, USUAL_MARGINS, type Area } from "./frame";
import { COUNT_LEGEND_WIDTH, CountLegend, KeyLegend, type Key } from "./legend";
import { FilledBins, histogramPath } from "./marks";
import { BinPointer, type Brush } from "./pointer";
import { frameAxisOf, scaleOf, shortened, ticksOf, type FrameAxis } from "./scales";

export interface Panel {
  column: number;
  row: number;
  heading?: string;
  /** A range, or one column's histogram. */
  shows: Plot | Axis;
  /** Drawn in grey beneath: all the rows, where `shows` has only the brushed ones. */
  behind?: Plot;
  brush?: Brush;
  onBrush?: (brush?: Brush) => void;
  marks?: (area: Area) => ComponentChildren;
}

interface PanelGridProps {
  title: string;
  panels: Panel[];
  isLog?: boolean;
  keys?: Key[];
  /** Sentences on what is not drawn. */
  notes?: (string | undefined)[];
  tipFor: (plot: Plot, bin: Bin) => ComponentChildren;
  onPick: (bin: Bin) => void;
}

const MARGINS = { ...USUAL_MARGINS, top: 48, right: 10 };
const GAP = 14;
const HEADING = 18;
const TALLEST = 1.15;
const KEYS_LEFT = COUNT_LEGEND_WIDTH + 24;
const HISTOGRAM_SHARE = 0.92;
const CHARACTER_WIDTH = 6.4;

const isPlot = (shows: Plot | Axis): shows is Plot => "cells" in shows;

const fitted = (text: string, length: number) => shortened(text, length / CHARACTER_WIDTH);

const LABEL_ROOM = 26;

/** Only the panels at the edges are labelled. A tick at the far end would run into the next panel's first. */
function axisOf(axis: Axis, isLabelled: boolean, length: number): FrameAxis {
  const whole = frameAxisOf(axis);
  const scale = scaleOf(axis, [0, length]);
  const count = Math.max(3, length / 55);
  const round = ticksOf(whole, count);
  const stride = Math.ceil((round.length * LABEL_ROOM) / Math.max(length, 1));
  const ticks = round.map(({ value, label }, place) => ({
    value,
    label: isLabelled && place % stride === 0 && scale(value) < length - 8 ? label : "",
  }));
  return { label: isLabelled ? fitted(whole.label, length + GAP) : "", range: axis.range, ticks };
}

export function PanelGrid({ title, panels, isLog, keys = [], notes = [], tipFor, onPick }: PanelGridProps) {
  const [figure, size] = useSize<HTMLElement>();
  const svg = useRef<SVGSVGElement>(null);
  const clipId = useId();
  const [hovered, setHovered] = useState<{ index: number; bin: Bin }>();
  const bins = useMemo(() => panels.map(({ shows }) => (isPlot(shows) ? binsOf(shows) : [])), [panels]);
  const most = bins.flat().reduce((most, { count }) => Math.max(most, count), 2);
  const scale = isLog ? "log" : "linear";
  const shareOf = countScale(most, scale);

  const columns = Math.max(0, ...panels.map(({ column }) => column)) + 1;
  const rows = Math.max(0, ...panels.map(({ row }) => row)) + 1;
  const above = panels.some(({ heading }) => heading) ? HEADING : 0;
  const width = Math.max(1, ((size?.width ?? 0) - MARGINS.left - MARGINS.right + GAP) / columns - GAP);
  const below = above > 0 && panels.length < columns * rows ? MARGINS.bottom - GAP : 0;
  const notesWidth = (size?.width ?? 0) - MARGINS.left;
  const footroom = heightOfFootnotes(notes, notesWidth);
  const room = ((size?.height ?? 0) - MARGINS.top - MARGINS.bottom - footroom + GAP) / rows - GAP - above - below;
  const height = Math.max(1, Math.min(room, width * TALLEST));
  const cornerOf = ({ column, row }: Panel) => ({
    left: MARGINS.left + column * (width + GAP),
    top: MARGINS.top + above + row * (height + GAP + above + below),
  });
  const areaOf = ({ shows }: Panel): Area => ({
    width,
    height,
    x: scaleOf(isPlot(shows) ? { ...shows.x, range: drawnRanges(shows).x } : shows, [0, width]),
    y: scaleOf(isPlot(shows) ? { ...shows.y, range: drawnRanges(shows).y } : { range: [0, 1] }, [height, 0]),
    clip: `url(#${clipId})`,
  });

  const draw = (panel: Panel, index: number) => {
    const { shows, behind } = panel;
    const area = areaOf(panel);
    const isLowest = !panels.some(({ column, row }) => column === panel.column && row > panel.row);
    const x = axisOf(isPlot(shows) ? shows.x : shows, isLowest, width);
    const y = isPlot(shows) ? axisOf(shows.y, panel.column === 0, height) : { label: "", range: x.range, ticks: [] };
    const own = bins[index] ?? [];
    return (
      <g key={index} class="panel" transform={`translate(${cornerOf(panel).left},${cornerOf(panel).top})`}>
        <Axes x={x} y={y} area={area} margins={MARGINS} />
        <text class="axis-label" y={-6}>
          {fitted(panel.heading ?? "", width)}
        </text>
        {behind && <path class="marginal" clip-path={area.clip} d={shapesOf(binsOf(behind), behind, area)} />}
        {isPlot(shows) ? (
          <>
            <FilledBins
              plot={shows}
              bins={own}
              area={area}
              shareOf={({ count }) => shareOf(count)}
              colour={sequentialColour}
            />
            {panel.marks?.(area)}
            <BinPointer
              area={area}
              bins={own}
              binSize={binSize(shows, area)}
              hovered={hovered?.index === index ? hovered.bin : undefined}
              brush={panel.brush}
              onHover={(bin) => setHovered(bin && { index, bin })}
              onPick={(bin) => bin && onPick(bin)}
              onBrush={panel.onBrush}
            />
          </>
        ) : (
          <path
            class="marginal"
            transform={`translate(0,${height})`}
            d={histogramPath(shows, area.x, height * HISTOGRAM_SHARE)}
          />
        )}
      </g>
    );
  };

  const pointed = hovered && panels[hovered.index];
  const used = MARGINS.top + MARGINS.bottom + rows * (height + GAP + above + below) - GAP - below;
  return (
    <figure class="plot" ref={figure}>
      {size && (
        <svg ref={svg} width={size.width} height={used + footroom} role="group" aria-label={title}>
          <clipPath id={clipId}>
            <rect width={width + 1} height={height + 1} />
          </clipPath>
          <g transform={`translate(${MARGINS.left},4)`}>
            <CountLegend most={most} scale={scale} />
            <g transform={`translate(${KEYS_LEFT},13)`}>
              <KeyLegend keys={keys} width={size.width - MARGINS.left - KEYS_LEFT} />
            </g>
          </g>
          {panels.map(draw)}
          <g transform={`translate(${MARGINS.left},0)`}>
            <Footnotes notes={notes} width={notesWidth} top={used} />
          </g>
        </svg>
      )}
      <ExportButtons title={title} drawing={() => svg.current} />
      {pointed && isPlot(pointed.shows) && (
        <TipBox
          tip={{ ...hovered.bin, content: tipFor(pointed.shows, hovered.bin) }}
          area={areaOf(pointed)}
          margins={{ ...MARGINS, ...cornerOf(pointed) }}
          opensLeft={pointed.column >= columns / 2}
        />
      )}
    </figure>
  );
}
