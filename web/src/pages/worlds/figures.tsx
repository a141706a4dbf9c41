// The two cards in the middle of the page: the map, and the plot of the same places.
import { useMemo, useState } from "preact/hooks";
import { changeView } from "../../core/address";
import { useRequest } from "../../core/api";
import { formatShare, labelOf } from "../../core/format";
import { Empty } from "../../ui/notice";
import { Segmented } from "../../ui/segmented";
import { FlowPlot } from "./flow-plot";
import { placesOf } from "./map-image";
import { PlacesRange, type Plotted } from "./places-range";
import { DIMENSIONS, isShift, METRICS } from "./types";
import { cornersOf, type Study } from "./use-study";
import { changeStudy, type View } from "./view";
import { WorldMap } from "./world-map";

const TERRAIN = "terrain";
/** A table does not say what share of its world it holds, so its places are drawn a little large. */
const TABLE_DENSITY = 0.4;
const USUAL_HEIGHTS = [-64, 320];

interface CardProps {
  view: View;
  study: Study;
  onOpen: (row: number) => void;
}

interface ChoiceProps {
  label: string;
  value: string;
  options: string[];
  onChange: (value: string) => void;
}

function Choice({ label, value, options, onChange }: ChoiceProps) {
  return (
    <label class="inline-field">
      {label}
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map((option) => (
          <option key={option} value={option}>
            {labelOf(option)}
          </option>
        ))}
      </select>
    </label>
  );
}

function coloursOf(view: View, { result }: Study): string[] {
  if (view.kind === "isovists") return [...(result?.pca ? DIMENSIONS : METRICS), "y", TERRAIN];
  return ["shift", ...DIMENSIONS.flatMap((name) => [`${name}_before`, `${name}_after`]), TERRAIN];
}

function HeightCut({ view, study: { terrain } }: Omit<CardProps, "onOpen">) {
  const [low = 0, high = 0] = terrain ? [terrain.bounds.low[1], terrain.bounds.high[1] + 2] : USUAL_HEIGHTS;
  const cut = Math.min(view.cut ?? terrain?.box.high[1] ?? high, high);
  return (
    <label class="inline-field height-cut" title="Take away all that is above this height, to see into caves and rooms">
      cut
      <input
        type="range"
        aria-label="Height cut"
        min={low}
        max={high}
        value={cut}
        style={{ "--along": (cut - low) / (high - low) }}
        onInput={(event) => changeView({ cut: event.currentTarget.value })}
      />
      <span class="number">{cut}</span>
    </label>
  );
}

export function MapCard({ view, study, onOpen }: CardProps) {
  const { job, table, terrain, box, result, fraction } = study;
  const colours = coloursOf(view, study);
  const colour = colours.find((name) => name === view.colour) ?? colours[0] ?? TERRAIN;
  const columns = view.kind === "shift" ? [colour, "appeared", "vanished"] : [colour];
  const path =
    job && table !== undefined && box && colour !== TERRAIN ? (`jobs/${job.id}/overlay` as const) : undefined;
  const overlay = useRequest(path, { table, box, columns }, study.revision).data;
  const density = terrain ? fraction : fraction * TABLE_DENSITY;
  const places = useMemo(() => overlay && placesOf(overlay, density), [overlay, density]);
  const frame = terrain ?? overlay;
  const top = isShift(result) ? (result.worlds[study.world - 1]?.top ?? []) : [];
  return (
    <div class="card world-card">
      <div class="row">
        <Choice label="colour" value={colour} options={colours} onChange={(colour) => changeView({ colour })} />
        <HeightCut view={view} study={study} />
        {view.area && <button onClick={() => changeStudy({ area: undefined })}>Whole world</button>}
      </div>
      {frame ? (
        <WorldMap
          title={`Map of ${labelOf(colour)}`}
          frame={frame}
          terrain={terrain}
          places={places}
          top={top.filter(({ y }) => y <= frame.box.high[1])}
          chosenArea={cornersOf(view.area)}
          onOpen={onOpen}
          onChooseArea={(corners) => changeStudy({ area: corners.join(", ") })}
        />
      ) : (
        <Empty title={study.error ? "No map" : "Reading the world…"} />
      )}
    </div>
  );
}

function rangesOf(view: View, { job, result, table, world }: Study): [Plotted, Plotted?] | undefined {
  const name = table === undefined ? undefined : job?.tables?.[table]?.name;
  if (table === undefined || name === undefined) return undefined;
  const [x, y] = view.axes;
  if (isShift(result))
    return [
      { name, table, x: `${x}_after`, y: `${y}_after` },
      { ...result.base, x, y },
    ];
  const measured = (column: string, standIn: string) => (result?.pca || METRICS.includes(column) ? column : standIn);
  const axes = { x: measured(x, "area"), y: measured(y, "perimeter") };
  const other = result && result.worlds.length > 1 ? result.worlds[world === 0 ? 1 : 0] : undefined;
  return [{ name, table, ...axes }, other && { ...other, ...axes }];
}

export function PlotCard({ view, study, onOpen }: CardProps) {
  const { job, result } = study;
  const [figure, setFigure] = useState<"flow" | "range">("flow");
  const changed = isShift(result) ? result.worlds[study.world - 1] : undefined;
  const ranges = rangesOf(view, study);
  const [x, y] = view.axes;
  const setAxes = (...axes: string[]) => (view.kind === "shift" ? changeStudy : changeView)({ axes: axes.join(",") });
  const labelled = (axis: string) => {
    const share = result?.pca?.explained[Number(/^pc(\d)$/.exec(axis)?.[1]) - 1];
    return share === undefined ? axis : `${axis} (${formatShare(share)} of the variance)`;
  };
  return (
    <div class="card world-card">
      <div class="row">
        {view.kind === "shift" && (
          <Segmented
            label="Plot"
            value={figure}
            options={[
              { value: "flow", label: "Flow" },
              { value: "range", label: "Range" },
            ]}
            onChange={setFigure}
          />
        )}
        <Choice label="x" value={x} options={DIMENSIONS} onChange={(next) => setAxes(next, next === y ? x : y)} />
        <Choice label="y" value={y} options={DIMENSIONS} onChange={(next) => setAxes(next === x ? y : x, next)} />
      </div>
      {changed && figure === "flow" ? (
        <FlowPlot world={changed} labels={[labelled(x), labelled(y)]} onOpen={onOpen} />
      ) : job && ranges ? (
        <PlacesRange job={job.id} revision={study.revision} filled={ranges[0]} outlined={ranges[1]} onOpen={onOpen} />
      ) : view.kind === "shift" && study.worldCount < 2 ? (
        <Empty title="Nothing to compare yet">Add a changed world on the left, or choose two stages.</Empty>
      ) : study.error || job?.state === "cancelled" ? (
        <Empty title="Nothing to plot" />
      ) : (
        <Empty title="Measuring…">
          {view.kind === "shift" && "The shifts come once the places are measured. A shorter radius is quicker."}
        </Empty>
      )}
    </div>
  );
}
