import { X } from "lucide-preact";
import { changeView } from "../../core/address";
import { formatSetting, labelOf } from "../../core/format";
import type { Description, Metric } from "../../core/types";
import { NumberInput } from "../../ui/number-input";
import { Segmented } from "../../ui/segmented";
import { MetricAdder } from "./metric-toggles";
import { targetsToQuery, type Target, type Targets } from "./targets";

type Bounds = Pick<Metric, "min" | "max">;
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
        format={formatSetting}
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
      <button class="icon" aria-label={`Remove the target for ${label}`} onClick={() => change()}>
        <X />
      </button>
    </div>
  );
}

export function TargetList({ about, targets, method }: { about: Description; targets: Targets; method: string }) {
  const boundsOf = (name: string): Bounds => about.metrics.find((metric) => metric.name === name) ?? FAILED;
  const others = [...about.metrics.map(({ name }) => name), "failed"].filter((name) => !(name in targets));
  const add = (name: string) => {
    const { min, max } = boundsOf(name);
    const middle = min !== null && max !== null ? (min + max) / 2 : (min ?? max ?? 0);
    changeView(targetsToQuery({ [name]: { mean: name === "failed" ? 0 : middle } }));
  };
  return (
    <section class="stack">
      <h2>Targets</h2>
      {Object.entries(targets).map(([name, target]) => (
        <TargetRow key={name} name={name} target={target} bounds={boundsOf(name)} />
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
