import { RotateCcw, X } from "lucide-preact";
import { changeView } from "../../core/address";
import { formatSetting, labelOf } from "../../core/format";
import type { Description, Metric, TuneResult } from "../../core/types";
import { NumberInput } from "../../ui/number-input";
import { Segmented } from "../../ui/segmented";
import { MetricAdder } from "./metric-toggles";
import { targetsToQuery, toleranceToQuery, type Target, type Targets } from "./targets";

type Bounds = Pick<Metric, "min" | "max"> & { help?: string };
const FAILED: Bounds = { min: 0, max: 1 };
const FIRST_SPREAD = 0.05;

function TargetRow({ name, target, bounds }: { name: string; target: Target; bounds: Bounds }) {
  const label = labelOf(name);
  const change = (next?: Target) => changeView(targetsToQuery({ [name]: next }));
  const { mean, sd } = target;
  return (
    <div class="target">
      <span>{label}</span>
      <NumberInput
        label={`The target for ${label}`}
        value={mean}
        min={bounds.min ?? -Infinity}
        max={bounds.max ?? Infinity}
        format={String}
        onChange={(mean) => change({ mean, sd })}
      />
      <button
        class="icon"
        aria-label={`Aim at a spread of ${label} too`}
        title="Aim at a spread too: a standard deviation"
        aria-pressed={sd !== undefined}
        onClick={() =>
          change({ mean, sd: sd === undefined ? Number(Math.abs(FIRST_SPREAD * mean).toPrecision(2)) : undefined })
        }
      >
        ±
      </button>
      {sd === undefined ? (
        <span class="muted">any</span>
      ) : (
        <NumberInput
          label={`The spread of ${label}`}
          value={sd}
          min={0}
          max={Infinity}
          format={formatSetting}
          onChange={(sd) => change({ mean, sd })}
        />
      )}
      <button
        class="icon"
        aria-label={`Remove the target for ${label}`}
        onClick={() => changeView({ ...targetsToQuery({ [name]: undefined }), ...toleranceToQuery(name) })}
      >
        <X />
      </button>
    </div>
  );
}

/** It shows the tolerance that the last search chose, until one is typed over it. */
function ToleranceRow({ name, typed, chosen }: { name: string; typed?: number; chosen?: number }) {
  const value = typed ?? chosen;
  if (value === undefined) return null;
  const change = (tolerance?: number) => changeView(toleranceToQuery(name, tolerance));
  return (
    <div class="target tolerance">
      <span class="muted">to within</span>
      <NumberInput
        label={`The tolerance for ${labelOf(name)}`}
        value={value}
        min={0}
        max={Infinity}
        format={(tolerance) => String(typed ?? Number(tolerance.toPrecision(2)))}
        onChange={(tolerance) => change(tolerance > 0 ? tolerance : undefined)}
      />
      {typed !== undefined && (
        <button
          class="icon"
          aria-label={`Use the usual tolerance for ${labelOf(name)}`}
          title="Use the usual tolerance"
          onClick={() => change()}
        >
          <RotateCcw />
        </button>
      )}
    </div>
  );
}

/** A score, such as a metric fitted from marks, starts at its good end. */
function firstTargetOf(name: string, { min, max, help }: Bounds): number {
  if (name === "failed") return 0;
  if (help?.startsWith(`${name} = logistic(`)) return 1;
  return min !== null && max !== null ? (min + max) / 2 : (min ?? max ?? 0);
}

interface TargetListProps {
  about: Description;
  targets: Targets;
  tolerances: Record<string, number>;
  result?: TuneResult;
  method: string;
}

export function TargetList({ about, targets, tolerances, result, method }: TargetListProps) {
  const boundsOf = (name: string): Bounds => about.metrics.find((metric) => metric.name === name) ?? FAILED;
  const others = [...about.metrics.map(({ name }) => name), "failed"].filter((name) => !(name in targets));
  const add = (name: string) => changeView(targetsToQuery({ [name]: { mean: firstTargetOf(name, boundsOf(name)) } }));
  return (
    <section class="stack">
      <h2>Targets</h2>
      {Object.entries(targets).map(([name, target]) => (
        <div
          key={name}
          style={{ "--mean-digits": `${target.mean}`.length, "--sd-digits": formatSetting(target.sd ?? 0).length }}
        >
          <TargetRow name={name} target={target} bounds={boundsOf(name)} />
          <ToleranceRow
            name={name}
            typed={tolerances[name]}
            chosen={result?.targets.find(({ metric }) => metric === name)?.tolerance}
          />
        </div>
      ))}
      <div class="row">
        <MetricAdder label="Add a target" names={others} onAdd={add} />
        <Segmented
          label="Method"
          value={method}
          onChange={(method) => changeView({ method, run: undefined })}
          options={[
            { value: "racing", label: "Racing", help: "Races many settings, and moves each by a local fit" },
            { value: "climbing", label: "Climbing", help: "Danesh's random search with hill climbing" },
          ]}
        />
      </div>
    </section>
  );
}
