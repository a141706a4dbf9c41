// The Find tab: the first seeds that meet some conditions, the best by a formula, or a varied set.
import { formatCount } from "../../core/format";
import { LIMITS } from "../../core/limits";
import { affordable } from "../../source/curves";
import { usualMetrics } from "../../source/usual-metrics";
import { Empty } from "../../ui/notice";
import { NumberInput } from "../../ui/number-input";
import { Segmented } from "../../ui/segmented";
import { useTypedField } from "../../ui/typed-field";
import { StudyBar, useStudy, type TabProps } from "../steer/study";
import { Answer, ScopedSourcePanel, SCOPES, settingsOptions, takesAllSettings } from "./answer";
import { ConditionsField, exampleOf } from "./conditions-field";
import { Found } from "./found";
import { ask, linesOf } from "./view";

const USUAL_COUNT = 10;
const MOST_COUNT = 10_000;
const USUAL_MOST_SAMPLES = 1_000_000;
const USUAL_COMPARED = 10_000;
const MOST_PREVIEWED = 100_000;
const FEWEST_SAMPLES = 20;

const PICKS = [
  { value: "first", label: "The first", help: "Stop as soon as there are enough" },
  { value: "best", label: "The best", help: "Those for which a formula is highest" },
  { value: "varied", label: "A varied set", help: "As unlike each other as can be, by their metrics" },
];

function BestField({ value, names }: { value: string; names: string[] }) {
  const field = useTypedField(value, (text) =>
    text.trim() ? ask({ best: text.trim() }) : "The best needs a formula, such as a metric’s name.",
  );
  return (
    <label class="inline-field best" title="A formula of metrics. Put a minus sign before it for the lowest.">
      with the highest
      <input list="metric-names" spellcheck={false} autocapitalize="off" {...field} />
      <datalist id="metric-names">
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </label>
  );
}

export function FindTab(props: TabProps) {
  const { about, query, tabs } = props;
  const pick = PICKS.find(({ value }) => value === query.pick)?.value ?? "first";
  const count = Number(query.count ?? USUAL_COUNT);
  const best = query.best ?? usualMetrics(about)[0] ?? "seed";
  const where = linesOf(query.where);
  const isAsked = where.length > 0 || pick !== "first";
  const question = { where, count, ...(pick === "best" && { best }), ...(pick === "varied" && { varied: true }) };
  const usual = pick === "best" ? affordable(about, 1, USUAL_COMPARED, FEWEST_SAMPLES) : USUAL_MOST_SAMPLES;
  const study = useStudy("find", props, isAsked ? { ...question, ...settingsOptions(props) } : undefined, {
    option: "samples",
    unit: pick === "best" ? "Samples" : "Samples at most",
    usual: about.rows ?? usual,
    min: 1,
    max: about.rows ?? LIMITS.MAX_ROWS,
    rows: 1,
    // A search often ends early, so its beginning is worth a preview.
    mostPreviewed: pick === "best" ? undefined : affordable(about, 1, MOST_PREVIEWED, FEWEST_SAMPLES),
  });
  return (
    <>
      <aside aria-label="The source and its parameters">
        <ScopedSourcePanel {...props} />
      </aside>
      <section aria-label="Find">
        <div class="row">
          {tabs}
          {about.parameters.length > 0 && (
            <Segmented
              label="What to try"
              value={takesAllSettings(props) ? "all" : "sliders"}
              options={SCOPES}
              onChange={(scope) => ask({ scope })}
            />
          )}
        </div>
        <div class="card question">
          <ConditionsField
            label="Where, one condition a line"
            value={query.where}
            placeholder={`Such as: ${exampleOf(about)}`}
            about={about}
            onChange={(where) => ask({ where })}
          />
          <div class="row picking">
            <Segmented
              label="Which"
              value={pick}
              options={PICKS}
              onChange={(pick) => ask({ pick, effort: undefined })}
            />
            <span class="inline-field">
              <NumberInput
                label="Seeds to find"
                value={count}
                min={1}
                max={MOST_COUNT}
                isWhole
                format={formatCount}
                onChange={(count) => ask({ count: String(count) })}
              />
              seeds
            </span>
            {pick === "best" && <BestField value={best} names={about.metrics.map(({ name }) => name)} />}
          </div>
        </div>
        <StudyBar study={study} samples={study.job?.result?.samples} />
        <Answer
          title={`Seeds of ${about.name}`}
          study={study}
          unasked={
            isAsked ? undefined : (
              <Empty title="Say which seeds you want">Type a condition, or ask for the best or a varied set.</Empty>
            )
          }
        >
          {(result, job) => <Found result={result} job={job} study={study} />}
        </Answer>
      </section>
    </>
  );
}
