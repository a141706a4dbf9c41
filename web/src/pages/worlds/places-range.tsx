// The expressive range of a world's places, with the outline of one other world on the same axes.
import { useRequest } from "../../core/api";
import { countOf } from "../../core/format";
import type { PlotOptions } from "../../core/types";
import { useSize } from "../../core/use-size";
import { seriesColour } from "../../plot/colours";
import { binsToFill, RangePlot } from "../../plot/range-plot";
import { sameAxesAs } from "../../plot/scales";

export interface Plotted {
  name: string;
  table: number;
  x: string;
  y: string;
}

interface PlacesRangeProps {
  job: string;
  revision: string;
  filled: Plotted;
  outlined?: Plotted;
  onOpen: (row: number) => void;
}

const USUAL_PLACES = 10000;

function columnsOf({ table, x, y }: Plotted): PlotOptions {
  return { table, x, y };
}

export function PlacesRange({ job, revision, filled, outlined, onOpen }: PlacesRangeProps) {
  const [holder, size] = useSize<HTMLDivElement>();
  const path = size && (`jobs/${job}/plot` as const);
  const bins = size && binsToFill(size, "hexagon", USUAL_PLACES);
  const other = useRequest(outlined && path, outlined && columnsOf(outlined)).data;
  const cover = other && { x_cover: other.x.extent ?? undefined, y_cover: other.y.extent ?? undefined };
  const plot = useRequest(path, { ...columnsOf(filled), ...bins, ...cover, fit: true }, revision).data;
  const outline = useRequest(
    outlined && plot && path,
    outlined && plot && { ...sameAxesAs(plot), ...columnsOf(outlined) },
  );
  const overlays =
    outlined && outline.data && !outline.isLoading
      ? [{ label: outlined.name, colour: seriesColour(0), plot: outline.data }]
      : [];
  return (
    <div class="world-figure" ref={holder}>
      {plot && (
        <RangePlot
          title={`Expressive range of ${filled.name}`}
          plot={plot}
          scale="log"
          overlays={overlays}
          tipFor={({ count }) => `${countOf(Math.ceil(count), "place")}. Click to stand in one.`}
          onPick={(bin) => bin && onOpen(bin.example)}
        />
      )}
    </div>
  );
}
