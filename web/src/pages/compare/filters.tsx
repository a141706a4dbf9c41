// The left-hand controls that every view shares: which rows, which metrics, and filters on any column.
import { X } from "lucide-preact";
import { changeList, goTo } from "../../core/address";
import { formatCount, labelOf, titleOf } from "../../core/format";
import type { Filter } from "../../core/types";
import { LogButton } from "../../plot/axis-controls";
import { sourceOfJob } from "../../source/use-source";
import { MOST_METRICS, type CompareView } from "./view";
import { useStoredRanges } from "./other-sources";

export function RunSelect({ compareView: { query, about } }: { compareView: CompareView }) {
  const runs = useStoredRanges().filter(({ sources }) => sources[0]?.name === about.name);
  if (runs.length === 0) return null;
  const choose = (id: string) => {
    const run = runs.find((job) => job.id === id);
    goTo("compare", { view: query.view, ...(run ? { ...sourceOfJob(run), run: id } : { ...query, run: undefined }) });
  };
  return (
    <label class="field">
      Rows
      <select value={query.run ?? ""} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="">Live preview</option>
        {runs.map((job) => (
          <option key={job.id} value={job.id}>
            {titleOf(job)} · {formatCount(job.total)}
          </option>
        ))}
      </select>
    </label>
  );
}

function AddSelect({ label, names, onAdd }: { label: string; names: string[]; onAdd: (name: string) => void }) {
  const add = (select: HTMLSelectElement) => {
    onAdd(select.value);
    select.value = "";
  };
  return (
    <select aria-label={label} value="" disabled={names.length === 0} onChange={(event) => add(event.currentTarget)}>
      <option value="">{label}…</option>
      {names.map((name) => (
        <option key={name} value={name}>
          {labelOf(name)}
        </option>
      ))}
    </select>
  );
}

export function MetricChooser({ compareView: { about, available, metrics, logs } }: { compareView: CompareView }) {
  const others = metrics.length < MOST_METRICS ? available.filter((name) => !metrics.includes(name)) : [];
  return (
    <section class="stack chooser">
      <h2>Metrics</h2>
      <div class="row">
        {metrics.map((name) => (
          <span key={name} class="chip" title={about.metrics.find((each) => each.name === name)?.help}>
            {labelOf(name)}
            <LogButton column={name} logs={logs} />
            <button
              class="icon"
              aria-label={`Leave out ${labelOf(name)}`}
              disabled={metrics.length === 1}
              onClick={() =>
                changeList(
                  "metrics",
                  metrics.filter((other) => other !== name),
                )
              }
            >
              <X />
            </button>
          </span>
        ))}
      </div>
      <AddSelect label="Add a metric" names={others} onAdd={(name) => changeList("metrics", [...metrics, name])} />
    </section>
  );
}

export function Filters({ compareView: { about, available, filters, run } }: { compareView: CompareView }) {
  const replace = (old: Filter, ...added: Filter[]) =>
    changeList(
      "filters",
      filters.flatMap((each) => (each === old ? added : [each])),
    );
  const columns = [...available, ...(run?.tables?.[0]?.varied ?? []), "seed"];
  const bounds = (filter: Filter) => {
    const metric = about.metrics.find(({ name }) => name === filter.column);
    const choices = (metric ?? about.parameters.find(({ name }) => name === filter.column))?.choices;
    const first = metric?.min ?? 0;
    const choose = (place: number) =>
      replace(filter, { column: filter.column, ...(place >= 0 && { min: first + place, max: first + place }) });
    if (choices)
      return (
        <select
          aria-label={labelOf(filter.column)}
          value={filter.min === undefined ? -1 : filter.min - first}
          onChange={(event) => choose(Number(event.currentTarget.value))}
        >
          {["all", ...choices].map((choice, place) => (
            <option key={place} value={place - 1}>
              {choice}
            </option>
          ))}
        </select>
      );
    return (["min", "max"] as const).map((end) => (
      <input
        key={end}
        type="number"
        step="any"
        placeholder={end}
        aria-label={`${end === "min" ? "Least" : "Most"} ${labelOf(filter.column)}`}
        value={filter[end] ?? ""}
        onChange={({ currentTarget: { valueAsNumber } }) =>
          replace(filter, { ...filter, [end]: Number.isNaN(valueAsNumber) ? undefined : valueAsNumber })
        }
      />
    ));
  };
  return (
    <section class="stack chooser">
      <h2>Filters</h2>
      {filters.map((filter) => (
        <div key={filter.column} class="filter">
          <span>{labelOf(filter.column)}</span>
          {bounds(filter)}
          <button
            class="icon"
            aria-label={`Remove the filter on ${labelOf(filter.column)}`}
            onClick={() => replace(filter)}
          >
            <X />
          </button>
        </div>
      ))}
      <AddSelect
        label="Add a filter"
        names={columns.filter((name) => !filters.some(({ column }) => column === name))}
        onAdd={(column) => changeList("filters", [...filters, { column }])}
      />
    </section>
  );
}
