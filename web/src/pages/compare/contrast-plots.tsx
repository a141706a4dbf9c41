// Two ways to draw ranges against each other: outlines laid over one another, and a map of their difference.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatList, formatShare } from "../../core/format";
import type { Plot } from "../../core/types";
import { binSize, binsOf, drawnRanges, outlineOf, shapesOf, type Bin } from "../../plot/bins";
import { seriesColour } from "../../plot/colours";
import { PlotFrame, type Area } from "../../plot/frame";
import { heightOfKeys, KeyLegend, RampLegend } from "../../plot/legend";
import { FilledBins, meanAndSpread, OUTLINED_SHARE } from "../../plot/marks";
import { describeTails, pooledAxes } from "../../plot/omissions";
import { BinPointer, type Brush } from "../../plot/pointer";
import { frameAxisOf } from "../../plot/scales";

/** A bin that knows whose example it holds. */
export interface OwnedBin extends Bin {
  table: number;
  /** The share of its owner's rows, less that of the other's in a difference map. */
  share: number;
}

export interface ContrastProps {
  plots: Plot[];
  labels: string[];
  brush?: Brush;
  onBrush: (brush?: Brush) => void;
  onPick: (bin: OwnedBin) => void;
  tipFor: (bin: OwnedBin) => ComponentChildren;
}

const TOP = 50;
const LINE_WIDTH = 1.5;
const WIDEST_NUDGE = 6;

function ownedBins(plot: Plot, table: number): OwnedBin[] {
  return binsOf(plot).map((bin) => ({ ...bin, table, share: bin.count / (plot.plotted + plot.beyond) }));
}

const keysOf = (labels: string[]) =>
  labels.map((label, place) => ({ label: `${OUTLINED_SHARE * 100}% of ${label}`, colour: seriesColour(place) }));

/** Both plots make room for the overlay's keys, so that their axes stay level. */
const headroomFor = (labels: string[], width: number) => Math.max(0, heightOfKeys(keysOf(labels), width) + 6 - TOP);

function Frame({
  title,
  bins,
  plots,
  labels,
  brush,
  onBrush,
  onPick,
  tipFor,
  children,
}: ContrastProps & { title: string; bins: OwnedBin[]; children: (area: Area) => ComponentChildren }) {
  const [hovered, setHovered] = useState<OwnedBin>();
  const [first] = plots;
  if (!first) return null;
  const ranges = drawnRanges(first);
  return (
    <PlotFrame
      title={title}
      x={frameAxisOf(first.x, ranges.x)}
      y={frameAxisOf(first.y, ranges.y)}
      notes={[describeTails(pooledAxes(plots))]}
      margins={{ top: TOP }}
      headroom={(width) => headroomFor(labels, width)}
      tip={hovered && { ...hovered, content: tipFor(hovered) }}
    >
      {(area) => (
        <>
          {children(area)}
          <BinPointer
            area={area}
            bins={bins}
            binSize={binSize(first, area)}
            hovered={hovered}
            brush={brush}
            onBrush={onBrush}
            onHover={(bin) => setHovered(bin as OwnedBin)}
            onPick={(bin) => bin && onPick(bin as OwnedBin)}
          />
        </>
      )}
    </PlotFrame>
  );
}

/** Outlines follow the same edges of bins, and would hide each other if they were not a line's width apart. */
function nudgeOf(place: number, count: number): string {
  const pixels = (place - (count - 1) / 2) * Math.min(LINE_WIDTH, WIDEST_NUDGE / count);
  return `translate(${pixels},${pixels / 2})`;
}

export function OverlayPlot(props: ContrastProps) {
  const { plots, labels } = props;
  const bins = plots.flatMap(ownedBins).sort((one, other) => other.share - one.share);
  return (
    <Frame {...props} title={`Overlay of ${formatList(labels)}`} bins={bins}>
      {(area) => (
        <>
          <g transform={`translate(0,${6 - TOP - headroomFor(labels, area.width)})`}>
            <KeyLegend keys={keysOf(labels)} width={area.width} />
          </g>
          {plots.map((plot, place) => (
            <path
              key={place}
              d={shapesOf(binsOf(plot), plot, area)}
              clip-path={area.clip}
              style={{ fill: seriesColour(place), fillOpacity: 0.13 }}
            />
          ))}
          {plots.map((plot, place) => (
            <g key={place} clip-path={area.clip} style={{ color: seriesColour(place) }}>
              <path
                class="mark outline"
                d={outlineOf(plot, area, OUTLINED_SHARE)}
                transform={nudgeOf(place, plots.length)}
              />
              <path class="mark" d={meanAndSpread(plot, area)} />
            </g>
          ))}
        </>
      )}
    </Frame>
  );
}

/** Shares, not counts, are subtracted, so that the two may have different numbers of rows. */
function differences(first: Plot, second: Plot, table: number): OwnedBin[] {
  const places = new Map(ownedBins(first, 0).map((bin) => [`${bin.across} ${bin.up}`, bin]));
  for (const bin of ownedBins(second, table)) {
    const other = places.get(`${bin.across} ${bin.up}`);
    const share = bin.share - (other?.share ?? 0);
    places.set(`${bin.across} ${bin.up}`, { ...(other && share < 0 ? other : bin), share: Math.abs(share) });
  }
  return [...places.values()];
}

/** Where the two agree, their colours fade into the page, light or dark. */
function differenceOpacity(share: number): number {
  return 0.14 + 1.72 * Math.abs(share - 0.5);
}

export function DifferencePlot({ against, ...props }: ContrastProps & { against: number }) {
  const [first, second] = [props.plots[0], props.plots[against]];
  if (!first || !second) return null;
  const bins = differences(first, second, against);
  const most = Math.max(1e-3, ...bins.map(({ share }) => share));
  const short = (label = "") => (label.length > 20 ? `${label.slice(0, 19)}…` : label);
  const ticks = [
    { share: 0, label: short(props.labels[0]) },
    { share: 1, label: short(props.labels[against]) },
  ];
  const colour = (share: number) => seriesColour(share < 0.5 ? 0 : against);
  const shareOf = (bin: Bin) => 0.5 + (((bin as OwnedBin).table === 0 ? -0.5 : 0.5) * (bin as OwnedBin).share) / most;
  return (
    <Frame {...props} title={`Difference between ${props.labels[0]} and ${props.labels[against]}`} bins={bins}>
      {(area) => (
        <>
          <g transform={`translate(0,${4 - TOP})`}>
            <RampLegend
              label={`which has more here, by up to ${formatShare(most)} of its rows`}
              colour={colour}
              opacity={differenceOpacity}
              ticks={ticks}
              width={Math.min(area.width, 260)}
            />
          </g>
          <FilledBins
            plot={first}
            bins={bins}
            area={area}
            shareOf={shareOf}
            colour={colour}
            opacity={differenceOpacity}
          />
        </>
      )}
    </Frame>
  );
}
