import { countOf, formatCount, formatResolved, formatSettings, labelOf } from "../../core/format";
import type { Distribution, RangeResult } from "../../core/types";
import { Notice } from "../../ui/notice";

function Figures({ name, figures }: { name: string; figures: Distribution }) {
  const { mean, sd, min, max, count, median, p05, p95, counts } = figures;
  const tally =
    counts &&
    Object.entries(counts)
      .map(([value, rows]) => `${value}\u00a0${formatCount(rows)}`)
      .join(" · ");
  const show = (figure?: number | null) => formatResolved(figure, sd);
  const spread = typeof median === "number" && `middle 90%: ${show(p05)} to ${show(p95)}`;
  const extremes = `From ${show(min)} to ${show(max)}, over ${countOf(count, "sample")}`;
  return (
    <tbody title={counts ? undefined : extremes}>
      <tr>
        <th scope="row">{labelOf(name)}</th>
        {[mean, sd, median].map((figure, place) => (
          <td key={place}>{!counts && show(figure)}</td>
        ))}
      </tr>
      {(tally ?? spread) && (
        <tr class="detail">
          <td colSpan={4}>{tally ?? spread}</td>
        </tr>
      )}
    </tbody>
  );
}

export function Statistics({ result, isStale }: { result: RangeResult; isStale?: boolean }) {
  return (
    <table class="data statistics" aria-busy={isStale}>
      <thead>
        <tr>
          <th>Metric</th>
          <th>mean</th>
          <th>sd</th>
          <th>median</th>
        </tr>
      </thead>
      {Object.entries(result.metrics).map(([name, figures]) => (
        <Figures key={name} name={name} figures={figures} />
      ))}
    </table>
  );
}

export function Failures({ result }: { result: RangeResult }) {
  return (
    <>
      {result.failures.map(({ error, count, seed, parameters }) => (
        <Notice key={error} tone="warning">
          <strong>
            {countOf(count, "sample")} failed: {error}
          </strong>
          <p>The first had {formatSettings({ seed, ...parameters })}.</p>
        </Notice>
      ))}
    </>
  );
}
