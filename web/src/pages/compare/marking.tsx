// A metric from examples: marking samples good and bad, and the fit to those marks.
import { ThumbsDown, ThumbsUp } from "lucide-preact";
import { useState } from "preact/hooks";
import { nameOf } from "../../content/picture";
import { changeView } from "../../core/address";
import { formatHundredths, formatShare, labelOf } from "../../core/format";
import { SharedValue, useShared } from "../../core/shared-value";
import type { Fit, Sample } from "../../core/types";
import { useResult, useReading } from "../../core/use-job";
import { formulasIn } from "../../core/view";
import { personalKey } from "../../core/workspace";
import { readingToQuery } from "../../source/use-source";
import { Notice } from "../../ui/notice";
import { Remarks } from "../../ui/remarks";
import { showToast } from "../../ui/toasts";
import { MOST_METRICS, type CompareView } from "./view";

type Mark = Pick<Sample, "seed" | "parameters"> & { good: boolean };

const FEWEST_OF_A_KIND = 2;
const STORED_AS = "rangefinder-marks";

/** By person and the source's code, so that they do not pass to another source of its name. They last as long as the tab, through reloads. */
const allMarks = new SharedValue(JSON.parse(sessionStorage.getItem(STORED_AS) ?? "{}") as Record<string, Mark[]>);
allMarks.listen((marks) => sessionStorage.setItem(STORED_AS, JSON.stringify(marks)));

function useMarks({ about, source }: CompareView): [Mark[], (marks: Mark[]) => void] {
  const saved = source.library?.saved.find(({ name }) => name === source.reference);
  const key = personalKey(
    saved ? `${saved.hash} ${saved.saved}` : source.reference === about.name ? about.name : about.hash,
  );
  return [useShared(allMarks)[key] ?? [], (marks) => (allMarks.value = { ...allMarks.value, [key]: marks })];
}

export function MarkButtons({ compareView, sample }: { compareView: CompareView; sample: Sample }) {
  const [marks, setMarks] = useMarks(compareView);
  const { seed, parameters } = sample;
  const own = marks.find(
    (mark) => mark.seed === seed && JSON.stringify(mark.parameters) === JSON.stringify(parameters),
  );
  const toggle = (good: boolean) =>
    setMarks([...marks.filter((mark) => mark !== own), ...(own?.good === good ? [] : [{ seed, parameters, good }])]);
  return [true, false].map((good) => (
    <button
      key={String(good)}
      class="icon"
      aria-label={`Mark ${nameOf(sample)} ${good ? "good" : "bad"}`}
      aria-pressed={own?.good === good}
      onClick={() => toggle(good)}
    >
      {good ? <ThumbsUp /> : <ThumbsDown />}
    </button>
  ));
}

export function FittedMetric({ compareView }: { compareView: CompareView }) {
  const [marks, setMarks] = useMarks(compareView);
  const [typed, setTyped] = useState(formulasIn(compareView.source.reading.derive).at(-1)?.name ?? "quality");
  const name = typed.trim().replace(/\s+/g, "_");
  const reading = useReading("fit");
  const good = marks.filter((mark) => mark.good).length;
  const bad = marks.length - good;
  // A new fit takes the place of the one of its name, and cannot lean on that or on what was worked out after it.
  const formulas = formulasIn(compareView.source.reading.derive);
  const place = formulas.findIndex((formula) => formula.name.toLowerCase() === name.toLowerCase());
  const before = place < 0 ? formulas : formulas.slice(0, place);
  const after = place < 0 ? [] : formulas.slice(place);
  const metrics = compareView.metrics.filter((metric) => !after.some((formula) => formula.name === metric));
  const textsOf = (list: typeof formulas) => list.map(({ text }) => text);
  const request = {
    ...compareView.source.request,
    derive: textsOf(before).join("; "),
    kind: "fit",
    as: name,
    examples: marks,
    metrics,
  };
  const { job, error, isStale } = useResult(["fit"], Math.min(good, bad) >= FEWEST_OF_A_KIND ? request : undefined);
  const fit = job?.result;
  const adopt = ({ derive }: Fit) => {
    changeView({
      ...readingToQuery("derive", [...textsOf(before), derive, ...textsOf(after.slice(1))].join("; ")),
      metrics: JSON.stringify([...metrics.slice(0, MOST_METRICS - 1), name]),
      y: name,
      run: undefined,
    });
    showToast(`"${name}" is now an axis, a filter and a target, here and on the other pages.`);
  };
  return (
    <section class="stack fitted-metric">
      <div class="panel-heading">
        <h2>A metric from examples</h2>
        {marks.length > 0 && (
          <button class="quiet push" onClick={() => setMarks([])}>
            Clear the marks
          </button>
        )}
      </div>
      <p class="muted">
        {marks.length > 0 && `${good} good and ${bad} bad. `}
        {fit ? reading : "Give at least two samples a thumb up, and two a thumb down, to fit a metric to your taste."}
      </p>
      {error && <Notice tone="error">{error}</Notice>}
      <Remarks job={job} about={compareView.about} />
      {fit && (
        <table class="data">
          <tbody>
            <tr>
              <th scope="row">cross-validated accuracy</th>
              <td>{formatShare(fit.accuracy)}</td>
            </tr>
            {Object.entries(fit.influence).map(([metric, weight]) => (
              <tr key={metric} class="muted">
                <th scope="row">weight of {labelOf(metric)}</th>
                <td>{formatHundredths(weight)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {(fit ?? error) && (
        <div class="row">
          <input
            aria-label="The metric's name"
            size={10}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button class="primary" disabled={!fit || isStale} onClick={() => fit && adopt(fit)}>
            Use as a metric
          </button>
        </div>
      )}
    </section>
  );
}
