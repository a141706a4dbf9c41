// One place: the view from it, before and after if there is a shift, and its metrics.
import { useMemo, useState } from "preact/hooks";
import { useRequest } from "../../core/api";
import { formatHundredths, formatNumber, formatSetting, labelOf } from "../../core/format";
import type { Sample, ShiftResult } from "../../core/types";
import { Dialog } from "../../ui/dialog";
import { Notice } from "../../ui/notice";
import type { Gaze } from "../../content/voxel-views";
import { EyeView, gazeAtChange } from "./eye-view";
import { METRICS } from "./types";

type Metrics = Sample["metrics"];

const AHEAD: Gaze = { heading: 0, pitch: 0 };
const POINTS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
const MOVES_LISTED = 6;

function compassPoint({ heading }: Gaze): string | undefined {
  return POINTS.at(Math.round(heading / (Math.PI / 4)) % POINTS.length);
}

/** With more digits where the usual three would make a change look like none. */
function formatBeside(value: Metrics[string] | undefined, other: Metrics[string] | undefined): string {
  const isBlurred = typeof value === "number" && value !== other && formatNumber(value) === formatNumber(other);
  return isBlurred ? formatSetting(value) : formatNumber(value);
}

function Moves({ metrics, sd }: { metrics: Metrics; sd: ShiftResult["sd"] }) {
  const moves = METRICS.map((name) => {
    const [before, after] = [metrics[`${name}_before`], metrics[`${name}_after`]];
    const change = (Number(after ?? NaN) - Number(before ?? NaN)) / (sd[name] ?? 1);
    return { name, before, after, change, size: Math.abs(change) || 0 };
  }).sort((one, other) => other.size - one.size);
  const most = moves[0]?.size || 1;
  return (
    <table class="data moves">
      <thead>
        <tr>
          <th>Moved most</th>
          <th>before</th>
          <th>after</th>
          <th title="In standard deviations">change in sd</th>
          <td />
        </tr>
      </thead>
      <tbody>
        {moves.slice(0, MOVES_LISTED).map(({ name, before, after, change, size }) => (
          <tr key={name}>
            <th>{labelOf(name)}</th>
            <td>{formatBeside(before, after)}</td>
            <td>{formatBeside(after, before)}</td>
            <td>{Number.isNaN(change) ? "–" : `${change > 0 ? "+" : ""}${formatHundredths(change)}`}</td>
            <td class="bar">
              <span class={change < 0 ? "down" : "up"} style={{ width: `${(47 * size) / most}%` }} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function titleOf({ x, y, z, shift, appeared, vanished }: Metrics): string {
  const where = `x ${x}, y ${y}, z ${z}`;
  if (appeared || vanished) return `A place that ${appeared ? "appeared" : "vanished"}, at ${where}`;
  return typeof shift === "number" ? `A shift of ${formatNumber(shift)} at ${where}` : `The place at ${where}`;
}

interface PlaceDialogProps {
  job: string;
  table: number;
  row: number;
  name: string;
  shift?: ShiftResult;
  hasTerrain: boolean;
  onClose: () => void;
}

export function PlaceDialog({ job, table, row, name, shift, hasTerrain, onClose }: PlaceDialogProps) {
  const found = useRequest(`jobs/${job}/rows`, { table, rows: [row], pictures: false });
  const at = found.data?.rows[0]?.metrics;
  const path = at && hasTerrain ? (`jobs/${job}/view` as const) : undefined;
  const place = at && [at.x, at.y, at.z];
  const moved = at && [at.x_after ?? at.x, at.y_after ?? at.y, at.z_after ?? at.z];
  const before = useRequest(shift && path, { table: shift?.base.table, place });
  const after = useRequest(path, { table, place: moved });
  const opening = useMemo(
    () => (before.data && after.data ? gazeAtChange(before.data, after.data) : AHEAD),
    [before.data, after.data],
  );
  const [turned, setTurned] = useState<Gaze>();
  const gaze = turned ?? opening;
  const views = shift
    ? [
        { label: `Before · ${shift.base.name}`, ...before },
        { label: `After · ${name}`, ...after },
      ]
    : [{ label: name, ...after }];
  return (
    <Dialog title={at ? titleOf(at) : "A place"} isWide onClose={onClose}>
      {found.error && <Notice tone="error">{found.error}</Notice>}
      <div class="place-views">
        {hasTerrain &&
          views.map(({ label, data, error }) => (
            <figure key={label} class="stack">
              {data ? (
                <EyeView label={label} picture={data} gaze={gaze} onTurn={setTurned} />
              ) : (
                <div class="picture absent eye-view">{error ?? "Drawing…"}</div>
              )}
              <figcaption class="row">
                {label}
                <span class="muted push">facing {compassPoint(gaze)} · drag to turn</span>
              </figcaption>
            </figure>
          ))}
        {at && !shift && (
          <table class="data">
            <tbody>
              {METRICS.map((metric) => (
                <tr key={metric}>
                  <th>{labelOf(metric)}</th>
                  <td>{formatNumber(at[metric])}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
      {at && shift && <Moves metrics={at} sd={shift.sd} />}
    </Dialog>
  );
}
