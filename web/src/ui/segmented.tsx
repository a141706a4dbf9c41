import type { ComponentChildren } from "preact";

interface SegmentedProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: string; icon?: ComponentChildren; help?: string }[];
  onChange: (value: Value) => void;
}

/** A choice between a few things, all in view. */
export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>) {
  return (
    <div class="segmented" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          aria-label={option.icon ? option.label : undefined}
          title={option.help ?? (option.icon ? option.label : undefined)}
          onClick={() => onChange(option.value)}
        >
          {option.icon ?? option.label}
        </button>
      ))}
    </div>
  );
}
