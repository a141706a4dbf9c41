// An expressive range: filled bins, their marginals, and the outlines of other runs on the same axes.
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Plot, Shape } from "../core/types";
import type { Size } from "../core/use-size";
import { binCounts, binSize, binsOf, drawnRanges, shapesOf, type Bin } from "./bins";
import { countScale, sequentialColour, type ColourScale } from "./colours";
import { PlotFrame, USUAL_MARGINS, type Area } from "./frame";
import { COUNT_LEGEND_WIDTH, CountLegend, heightOfKeys, KeyLegend, type Key } from "./legend";
import { FilledBins, HaloedPath, Marginals, MARGINAL_SIZE, meanAndSpread, Outline, OUTLINED_SHARE } from "./marks";
import { describeMeansBeyond, describeTails, describeUnpaired, tailsOf } from "./omissions";
import { BinPointer, type Brush } from "./pointer";
import { frameAxisOf } from "./scales";

export interface Overlay {
  label: string;
  colour: string;
  plot: Plot;
}

interface RangePlotProps {
  title: string;
  plot: Plot;
  scale?: ColourScale;
  overlays?: Overlay[];
  brush?: Brush;
  /** What the tip shows for a bin. */
  tipFor?: (bin: Bin) => ComponentChildren;
  onPick?: (bin: Bin | undefined, at: { x: number; y: number }) => void;
  onBrush?: (brush?: Brush) => void;
  /** More marks, drawn on top, and their keys. */
  children?: (area: Area) => ComponentChildren;
  keys?: Key[];
  /** The range is only the ground for other marks, so it is drawn faintly. */
  isBackdrop?: boolean;
  /** A search chose the rows, so their counts are not drawn: only where they reach, beside where random ones do. */
  reach?: { random?: Plot };
}

const LEGEND_HEIGHT = 46;
const BACKDROP_OPACITY = 0.3;
const KEYS_LEFT = COUNT_LEGEND_WIDTH + 24;
const KEYS_TOP = 13;
const NARROW = 320;
const ONE_KEY = 64;
const MARGINS = { ...USUAL_MARGINS, top: LEGEND_HEIGHT + MARGINAL_SIZE + 8, right: MARGINAL_SIZE + 10 };
const CROSS = "M-5,0H5M0,-5V5";
const [SEARCHED, RANDOM] = [sequentialColour(0.85), sequentialColour(0.3)];
const RING = "M0,-6L5,-3V3L0,6L-5,3V-3Z";

/** The bins to ask for, for a RangePlot of this size. Few samples get larger bins, so that a shape shows. */
export function binsToFill({ width, height }: Size, shape: Shape, samples: number) {
  const [across, up] = [width - MARGINS.left - MARGINS.right, height - MARGINS.top - MARGINS.bottom];
  const size = Math.min(30, Math.max(10, Math.sqrt((across * up) / Math.sqrt(samples)) / 5));
  return binCounts(across, up, shape, size);
}

/** Keys go beside the colour scale if they fit there whole, and otherwise below it. */
function placeOfKeys(keys: Key[], width: number) {
  const beside = heightOfKeys(keys, width - KEYS_LEFT);
  if (beside <= LEGEND_HEIGHT && width >= (keys.length === 1 ? KEYS_LEFT + ONE_KEY : NARROW))
    return { left: KEYS_LEFT, top: Math.min(KEYS_TOP, LEGEND_HEIGHT - beside), headroom: 0 };
  return { left: 0, top: LEGEND_HEIGHT, headroom: heightOfKeys(keys, width) };
}

function Legend({ most, scale, keys, width }: { most?: number; scale: ColourScale; keys: Key[]; width: number }) {
  const { left, top, headroom } = placeOfKeys(keys, width);
  return (
    <g transform={`translate(0,${4 - MARGINS.top - headroom})`}>
      {most === undefined ? <text y={21}>Not frequencies</text> : <CountLegend most={most} scale={scale} />}
      <g transform={`translate(${left},${top})`}>
        <KeyLegend keys={keys} width={width - left} />
      </g>
    </g>
  );
}

export function RangePlot({
  title,
  plot,
  scale = "linear",
  overlays = [],
  brush,
  tipFor,
  onPick,
  onBrush,
  children,
  keys = [],
  isBackdrop = false,
  reach,
}: RangePlotProps) {
  const bins = useMemo(() => binsOf(plot), [plot]);
  const [pointed, setPointed] = useState<Bin>();
  const hovered = pointed && bins.find((bin) => bin.x === pointed.x && bin.y === pointed.y);
  const most = bins.reduce((most, bin) => Math.max(most, bin.count), 2);
  const shareOf = countScale(most, scale);
  const ranges = drawnRanges(plot);
  const meansBeyond = describeMeansBeyond(plot);
  const allKeys = [
    ...(reach
      ? [
          { label: "only the search reached", colour: SEARCHED, symbol: RING },
          { label: "random settings reached", colour: RANDOM, symbol: RING },
        ]
      : []),
    ...((reach ?? plot.x.choices ?? plot.y.choices ?? meansBeyond)
      ? []
      : [{ label: "mean ± sd", colour: "var(--text)", symbol: CROSS }]),
    ...overlays.map(({ label, colour }) => ({ label: `${OUTLINED_SHARE * 100}% of ${label}`, colour, symbol: RING })),
    ...keys,
  ];
  const notes = [
    describeTails([plot.x, plot.y]),
    isBackdrop || reach ? undefined : (meansBeyond ?? describeUnpaired(plot)),
    ...overlays.map(({ label, plot: { x, y, beyond } }) =>
      beyond > 0 ? `Of ${label}, beyond the axes: ${[x, y].flatMap(tailsOf).join("; ")}.` : undefined,
    ),
  ];
  return (
    <PlotFrame
      title={title}
      x={frameAxisOf(plot.x, ranges.x)}
      y={frameAxisOf(plot.y, ranges.y)}
      notes={notes}
      margins={MARGINS}
      headroom={(width) => placeOfKeys(allKeys, width).headroom}
      tip={hovered && tipFor && { ...hovered, content: tipFor(hovered) }}
    >
      {(area) => (
        <>
          <Legend most={reach ? undefined : most} scale={scale} keys={allKeys} width={area.width} />
          {!reach && <Marginals plot={plot} area={area} />}
          <g opacity={isBackdrop ? BACKDROP_OPACITY : 1}>
            <FilledBins
              plot={plot}
              bins={bins}
              area={area}
              shareOf={(bin) => shareOf(bin.count)}
              colour={reach ? () => SEARCHED : sequentialColour}
            />
            {reach?.random && (
              <FilledBins
                plot={reach.random}
                bins={binsOf(reach.random)}
                area={area}
                shareOf={() => 0}
                colour={() => RANDOM}
              />
            )}
          </g>
          {!isBackdrop && !reach && (
            <HaloedPath path={meanAndSpread(plot, area)} colour="var(--text)" clip={area.clip} />
          )}
          {overlays.map((overlay) => (
            <g key={overlay.colour} class="overlay">
              <Marginals plot={overlay.plot} area={area} colour={overlay.colour} />
              <Outline plot={overlay.plot} area={area} colour={overlay.colour} />
            </g>
          ))}
          {children?.(area)}
          {hovered && (
            <g class="screen-only">
              <HaloedPath path={shapesOf([hovered], plot, area, 1.1)} colour="var(--text)" />
            </g>
          )}
          <BinPointer
            area={area}
            bins={bins}
            binSize={binSize(plot, area)}
            hovered={hovered}
            brush={brush}
            onHover={setPointed}
            onPick={onPick}
            onBrush={onBrush}
          />
        </>
      )}
    </PlotFrame>
  );
}
