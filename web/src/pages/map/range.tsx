// The designer's map, and the suggestion, as points on a generator's expressive range.
import { useState } from "preact/hooks";
import type { MapReport, Range } from "../../core/types";
import { useJob } from "../../core/use-job";
import { useSize } from "../../core/use-size";
import { HaloedPath } from "../../plot/marks";
import { binsToFill, RangePlot } from "../../plot/range-plot";
import { SourceSelect } from "../../source/source-picker";
import { FIRST_SOURCE, useSource } from "../../source/use-source";
import { Dialog } from "../../ui/dialog";
import { Notice } from "../../ui/notice";
import { previewSamples } from "../explore/view";
import { NameSelect } from "./variety";

const DIAMOND = "M0,-7L7,0L0,7L-7,0Z";
const SQUARE = "M-5,-5H5V5H-5Z";

export function RangeDialog({
  map,
  suggestion,
  onClose,
}: {
  map: MapReport;
  suggestion?: MapReport;
  onClose: () => void;
}) {
  const [view, setView] = useState({ source: FIRST_SOURCE, x: "density", y: "openness" });
  const source = useSource({ source: view.source });
  const [frame, size] = useSize<HTMLDivElement>();
  const points = [
    { label: "your map", colour: "var(--series-1)", symbol: DIAMOND, metrics: map.metrics },
    ...(suggestion
      ? [{ label: "the suggestion", colour: "var(--series-3)", symbol: SQUARE, metrics: suggestion.metrics }]
      : []),
  ].map((point) => ({ ...point, x: point.metrics[view.x] ?? NaN, y: point.metrics[view.y] ?? NaN }));
  const placed = points.filter(({ x, y }) => Number.isFinite(x + y));
  const cover = (values: number[]): Range | undefined =>
    values.length > 0 ? [Math.min(...values), Math.max(...values)] : undefined;
  const samples = source.about ? previewSamples(source.about) : 0;
  const { plot, error } = useJob(
    size && source.about && { kind: "era", ...source.request, samples, metrics: [...new Set([view.x, view.y])] },
    size && {
      x: view.x,
      y: view.y,
      x_cover: cover(placed.map(({ x }) => x)),
      y_cover: cover(placed.map(({ y }) => y)),
      ...binsToFill(size, "hexagon", samples),
    },
  );
  const names = source.about?.metrics.map(({ name }) => name).filter((name) => name in map.metrics) ?? [];
  return (
    <Dialog title="Your map on a generator’s range" isWide onClose={onClose}>
      <div class="row">
        <SourceSelect
          label="Generator"
          library={source.library}
          value={view.source}
          onChange={(name) => setView({ ...view, source: name })}
        />
        <NameSelect label="Across" names={names} value={view.x} onChange={(x) => setView({ ...view, x })} />
        <NameSelect label="Up" names={names} value={view.y} onChange={(y) => setView({ ...view, y })} />
      </div>
      <p class="muted">A map outside the cloud is one that the generator hardly makes at its default settings.</p>
      {(source.error ?? error) && <Notice tone="error">{source.error ?? error}</Notice>}
      <div ref={frame} class="map-range">
        {plot && (
          <RangePlot title={`Your map on the range of ${view.source}`} plot={plot} keys={placed}>
            {(area) =>
              placed.map(({ label, colour, symbol, x, y }) => (
                <g key={label} class="map-point" transform={`translate(${area.x(x)},${area.y(y)})`}>
                  <HaloedPath path={symbol} colour={colour} />
                </g>
              ))
            }
          </RangePlot>
        )}
      </div>
    </Dialog>
  );
}
