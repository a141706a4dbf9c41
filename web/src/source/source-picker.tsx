import type { Library } from "../core/types";
import "./source.css";

interface SourceSelectProps {
  label: string;
  library?: Library;
  value: string;
  /** What to call a value that is not in the library, such as a run's source. */
  otherName?: string;
  onChange: (reference: string) => void;
}

export function SourceSelect({ label, library, value, otherName = value, onChange }: SourceSelectProps) {
  const groups = { "Your library": library?.saved ?? [], Bundled: library?.bundled ?? [] };
  const isListed = Object.values(groups).some((group) => group.some(({ name }) => name === value));
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {!isListed && <option value={value}>{otherName}</option>}
      {Object.entries(groups).map(
        ([title, group]) =>
          group.length > 0 && (
            <optgroup key={title} label={title}>
              {group.map(({ name }) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </optgroup>
          ),
      )}
    </select>
  );
}
