// Inside an engine's editor a probe has no process of its own, so the user says which fields are safe, and how far.
import { Search } from "lucide-preact";
import { useState } from "preact/hooks";
import { countOf } from "../../core/format";
import type { Exposed, Variable } from "../../core/types";
import { Notice } from "../../ui/notice";
import { BoundsFields } from "./bounds-fields";

function cautiousLimits({ name, type, default: initial }: Variable): Exposed {
  const ends = initial === 0 ? [0, 1] : [initial / 2, initial * 2];
  const [min, max] = [Math.min(...ends), Math.max(...ends)];
  return {
    variable: name,
    name,
    type,
    ...(type === "int" ? { min: Math.ceil(min), max: Math.floor(max) } : { min, max }),
  };
}

function valueOf({ type, default: initial, choices, values }: Variable): string {
  if (choices) return choices[values?.indexOf(initial) ?? initial] ?? "";
  return String(type === "bool" ? initial !== 0 : initial);
}

export function FieldChooser({ variables, onSearch }: { variables: Variable[]; onSearch: (only: Exposed[]) => void }) {
  const [ticked, setTicked] = useState<Exposed[]>([]);
  const without = (name: string) => ticked.filter(({ variable }) => variable !== name);
  return (
    <>
      <Notice tone="warning">
        This generator runs inside an editor, which a bad value could freeze. Save your scene, tick the fields to try,
        and give each limits that you know are safe. Every field is put back afterwards.
      </Notice>
      <div class="card field-chooser">
        {variables.map((field) => {
          const limits = ticked.find(({ variable }) => variable === field.name);
          return (
            <div class="row" key={field.name}>
              <label class="row">
                <input
                  type="checkbox"
                  checked={limits !== undefined}
                  onChange={() => setTicked(limits ? without(field.name) : [...ticked, cautiousLimits(field)])}
                />
                <code>{field.name}</code>
              </label>
              <span class="muted number">{valueOf(field)}</span>
              <span class="push" />
              {limits && (
                <BoundsFields
                  value={limits}
                  initial={field.default}
                  onChange={(changed) => setTicked([...without(field.name), changed])}
                />
              )}
            </div>
          );
        })}
      </div>
      <div class="row">
        <button class="primary" disabled={ticked.length === 0} onClick={() => onSearch(ticked)}>
          <Search /> Try {countOf(ticked.length, "field")} within these limits
        </button>
      </div>
    </>
  );
}
