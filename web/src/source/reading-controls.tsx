// How the chosen source is read: at which stage, and with which metrics added.
import { X } from "lucide-preact";
import type { Query } from "../core/address";
import { labelOf } from "../core/format";
import { formulasIn } from "../core/view";
import { RoleControls } from "./role-controls";
import { readingToQuery, type ChosenSource } from "./use-source";

interface OptionalProps {
  label: string;
  /** What having none is called. */
  none: string;
  value?: string;
  choices: string[];
  onChange: (value?: string) => void;
}

function OptionalSelect({ label, none, value, choices, onChange }: OptionalProps) {
  if (choices.length === 0 && !value) return null;
  return (
    <label class="slider">
      {label}
      <select value={value ?? ""} onChange={(event) => onChange(event.currentTarget.value || undefined)}>
        <option value="">{none}</option>
        {[...new Set([...choices, ...(value ? [value] : [])])].map((choice) => (
          <option key={choice} value={choice}>
            {labelOf(choice)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function ReadingControls({ source, onChange }: { source: ChosenSource; onChange: (changes: Query) => void }) {
  const { about, library, reference, reading } = source;
  const scripts =
    library?.saved.map(({ name }) => name).filter((name) => about && name.endsWith(".lua") && name !== reference) ?? [];
  const none = about?.version || reference.startsWith("run:") ? "" : undefined;
  const formulas = formulasIn(reading.derive);
  const remove = (name: string) => {
    const left = formulas.filter((formula) => formula.name !== name).map(({ text }) => text);
    onChange({ ...readingToQuery("derive", left.join("; ") || none), [`target.${name}`]: undefined });
  };
  return (
    <>
      <OptionalSelect
        label="Stage"
        none="finished"
        value={reading.stage}
        choices={about?.stages ?? []}
        onChange={(stage) => onChange(readingToQuery("stage", stage ?? none))}
      />
      <OptionalSelect
        label="Added metrics"
        none="none"
        value={reading.with}
        choices={scripts}
        onChange={(script) => onChange(readingToQuery("with", script ?? none))}
      />
      <RoleControls
        about={about}
        value={reading.roles}
        onChange={(roles) => onChange(readingToQuery("roles", roles || none))}
      />
      {formulas.length > 0 && (
        <div class="row formulas" role="group" aria-label="Your own metrics">
          {formulas.map(({ name, text }) => (
            <span key={name} class="chip" title={text}>
              {labelOf(name)}
              <button class="icon" aria-label={`Remove the metric ${labelOf(name)}`} onClick={() => remove(name)}>
                <X />
              </button>
            </span>
          ))}
        </div>
      )}
    </>
  );
}
