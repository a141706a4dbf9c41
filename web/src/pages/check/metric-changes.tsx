// Each metric's paired change in a diff, and the change in time.
import { formatCount, formatList, formatNumber, formatResolved, formatShare, labelOf } from "../../core/format";
import type { DiffResult, PairedChange } from "../../core/types";

const signed = (value: number | null) => (value !== null && value > 0 ? "+" : "") + formatNumber(value);

/** Whether its interval leaves out "no change". */
const isClear = ({ low, high }: PairedChange) => low !== null && high !== null && (low > 0 || high < 0);

function formatSeconds(seconds: number): string {
  if (seconds < 1e-3) return `${formatNumber(seconds * 1e6)} µs`;
  return seconds < 1 ? `${formatNumber(seconds * 1e3)} ms` : `${formatNumber(seconds)} s`;
}

function describeTime(time: PairedChange): string {
  const { before, after, change, low, high } = time;
  if (!before || after === null || change === null) return "";
  const took = `A sample took ${formatSeconds(before)} before and ${formatSeconds(after)} after`;
  if (low === null || high === null || !isClear(time)) return `${took}, which is no clear change.`;
  const ends = [low, high].map((end) => Math.abs(end) / before).sort((one, other) => one - other);
  return `${took}: ${formatShare(Math.abs(change) / before)} ${change > 0 ? "more" : "less"} time (${ends.map(formatShare).join(" to ")}).`;
}

/** The interval against zero, on a scale of its own. */
function IntervalMark({ low, high, change }: PairedChange) {
  if (low === null || high === null || change === null) return null;
  const at = (value: number) => 50 + (44 * value) / (Math.max(-low, high) || 1);
  return (
    <svg class="interval" viewBox="0 0 100 14" aria-hidden="true">
      <path class="zero" d="M50,0V14" />
      <path d={`M${at(low)},7H${at(high)}`} />
      <circle cx={at(change)} cy={7} r={3} />
    </svg>
  );
}

export function MetricChanges({ result }: { result: DiffResult }) {
  const metrics = Object.entries(result.metrics);
  const moved = metrics.filter(([, { changed }]) => changed > 0);
  const same = metrics.filter(([, { changed }]) => changed === 0).map(([name]) => labelOf(name));
  return (
    <div class="part">
      <h2>Metrics and time</h2>
      {moved.length > 0 && (
        <div class="table-scroller" tabIndex={0} role="group" aria-label="Each metric’s change">
          <table class="data metric-changes">
            <thead>
              <tr>
                <th>Metric</th>
                <th>Before</th>
                <th>After</th>
                <th>Change</th>
                <th colSpan={2}>95% interval</th>
                <th>Seeds changed</th>
              </tr>
            </thead>
            <tbody>
              {moved.map(([name, each]) => (
                <tr key={name} class={isClear(each) ? "clear" : undefined}>
                  <th scope="row">{labelOf(name)}</th>
                  <td>{formatResolved(each.before, Math.abs(each.change ?? 0))}</td>
                  <td>{formatResolved(each.after, Math.abs(each.change ?? 0))}</td>
                  <td class="change">{signed(each.change)}</td>
                  <td>{each.low === null ? "–" : `${signed(each.low)} to ${signed(each.high)}`}</td>
                  <td>
                    <IntervalMark {...each} />
                  </td>
                  <td>
                    {formatCount(each.changed)} of {formatCount(each.count)}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {same.length > 0 && <p class="muted">The same in every seed: {formatList(same)}.</p>}
      {result.seconds && <p>{describeTime(result.seconds)}</p>}
    </div>
  );
}
