// Conditions or a formula, typed as lines, with the names that may be used in them a click away.
import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { formatNumber } from "../../core/format";
import type { Description, Metric } from "../../core/types";
import { usualMetrics } from "../../source/usual-metrics";
import { linesOf } from "./view";

const MOST_SUGGESTED = 8;
const LAST_WORD = /\b[a-z_]\w*$/i;
const WHOLE_CONDITION = /[<=>].*[\d"')%] *$/;

interface ConditionsFieldProps {
  label: string;
  value: string | undefined;
  placeholder: string;
  about: Description;
  /** Shown between the field and the metrics. */
  children?: ComponentChildren;
  onChange: (text: string | undefined) => void;
}

function valuesOf({ min, max, choices }: Metric): string {
  if (choices) return choices.map((choice) => `"${choice}"`).join(", ");
  return min === null || max === null ? "" : `${formatNumber(min)} to ${formatNumber(max)}`;
}

/** A name that is more than one plain word goes between backticks. */
const spelled = (name: string) => (/^[a-z_]\w*$/i.test(name) ? name : `\`${name}\``);

/** A condition that this source can be asked, to show the form. */
export function exampleOf(about: Description): string {
  const has = (wanted: string) => about.metrics.some(({ name }) => name === wanted);
  const whole = ["solvable", "connectedness"].find(has);
  return whole ? `${whole} = 1` : `${spelled(usualMetrics(about)[0] ?? "seed")} > 0`;
}

/** Its text takes effect at each new line, and on leaving it. */
export function ConditionsField({ label, value = "", placeholder, about, children, onChange }: ConditionsFieldProps) {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [typed, setTyped] = useState<{ over: string; text: string; word?: string }>();
  const [listsAll, setListsAll] = useState(false);
  const draft = typed?.over === value ? typed : undefined;
  const text = draft?.text ?? value;

  const commit = (text: string) => {
    const lines = linesOf(text).join("\n");
    setTyped({ over: lines, text });
    if (lines !== value) onChange(lines || undefined);
  };
  const type = ({ currentTarget, inputType }: InputEvent & { currentTarget: HTMLTextAreaElement }) => {
    const word = LAST_WORD.exec(currentTarget.value.slice(0, currentTarget.selectionStart))?.[0];
    if (inputType === "insertLineBreak") commit(currentTarget.value);
    else setTyped({ over: value, text: currentTarget.value, word });
  };
  const insert = (name: string) => {
    const area = field.current;
    if (!area) return;
    const end = document.activeElement === area ? area.selectionEnd : text.length;
    const before = text.slice(0, end).replace(LAST_WORD, "");
    area.focus();
    area.setRangeText(`${WHOLE_CONDITION.test(before) ? "\n" : ""}${spelled(name)} `, before.length, end, "end");
    setTyped({ over: value, text: area.value });
  };
  // The field keeps the focus, or its half-typed line would be asked.
  const keepFocus = (event: Event) => event.preventDefault();
  const nameButton = ({ name, help }: Metric) => (
    <button key={name} class="metric-name" title={help} onMouseDown={keepFocus} onClick={() => insert(name)}>
      {name}
    </button>
  );

  const usual = usualMetrics(about);
  const word = draft?.word?.toLowerCase();
  const matching = about.metrics.filter(({ name }) => word && name.toLowerCase().includes(word));
  const suggested = matching.length > 0 ? matching : about.metrics.filter(({ name }) => usual.includes(name));
  return (
    <div class="conditions">
      <label for={id}>{label}</label>
      <textarea
        ref={field}
        id={id}
        rows={Math.max(2, text.split("\n").length)}
        value={text}
        placeholder={placeholder}
        spellcheck={false}
        autocapitalize="off"
        onInput={type}
        onBlur={(event) => commit(event.currentTarget.value)}
      />
      {children}
      <div class="row metric-names">
        {!listsAll && suggested.slice(0, MOST_SUGGESTED).map(nameButton)}
        <button class="link" aria-expanded={listsAll} onMouseDown={keepFocus} onClick={() => setListsAll(!listsAll)}>
          {listsAll ? "Hide the metrics" : `All ${about.metrics.length} metrics`}
        </button>
      </div>
      {listsAll && (
        <dl class="metric-list">
          {about.metrics.map((metric) => (
            <div key={metric.name}>
              <dt>{nameButton(metric)}</dt>
              <dd class="muted">
                {metric.help} {valuesOf(metric) && `(${valuesOf(metric)})`}
              </dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
