import type { Exposed } from "../../core/types";
import { NumberInput } from "../../ui/number-input";

const WIDEST = 1e15;

interface BoundsFieldsProps {
  value: Exposed;
  /** The default, which must stay between the bounds. */
  initial: number;
  onChange: (changed: Exposed) => void;
}

export function BoundsFields({ value, initial, onChange }: BoundsFieldsProps) {
  if (value.type === "bool") return <span class="muted">On or off</span>;
  if (value.type === "choice") return <span class="muted">A choice</span>;
  const isWhole = value.type === "int";
  return (
    <span class="row bounds-fields">
      <NumberInput
        label={`The lowest ${value.variable}`}
        value={value.min}
        min={-WIDEST}
        max={initial}
        isWhole={isWhole}
        onChange={(min) => onChange({ ...value, min })}
      />
      to
      <NumberInput
        label={`The highest ${value.variable}`}
        value={value.max}
        min={initial}
        max={WIDEST}
        isWhole={isWhole}
        onChange={(max) => onChange({ ...value, max })}
      />
    </span>
  );
}
