import "./source.css";
import type { ComponentChildren } from "preact";
import { formatSetting, labelOf } from "../core/format";
import type { Parameter, Setting, Settings } from "../core/types";
import { NumberInput } from "../ui/number-input";

interface ControlProps {
  parameter: Parameter;
  value: Setting;
  onChange: (value: Setting) => void;
}

/** A power of ten that gives a real slider some hundreds of stops. */
function stepOf({ type, min, max }: Parameter): number {
  return type === "int" || max === min ? 1 : 10 ** Math.floor(Math.log10((max - min) / 200));
}

export function Control({ parameter, value, onChange }: ControlProps) {
  const { min, max, choices } = parameter;
  const label = labelOf(parameter.name);
  if (typeof value === "boolean")
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    );
  if (typeof value === "string")
    return (
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {choices?.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  return (
    <>
      <NumberInput
        label={`The value of ${label}`}
        value={value}
        min={min}
        max={max}
        isWhole={parameter.type === "int"}
        format={formatSetting}
        onChange={onChange}
      />
      <input
        type="range"
        aria-label={label}
        min={min}
        max={max}
        step={stepOf(parameter)}
        value={value}
        style={{ "--along": (value - min) / (max - min || 1) }}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </>
  );
}

interface SlidersProps {
  parameters: Parameter[];
  settings: Settings;
  onChange: (changes: Settings) => void;
  /** Something to show beside a parameter's name. */
  beside?: (parameter: Parameter) => ComponentChildren;
}

export function Sliders({ parameters, settings, onChange, beside }: SlidersProps) {
  return (
    <div class="sliders">
      {parameters.map((parameter) => (
        <div key={parameter.name} class="slider">
          <span class="slider-name">
            {labelOf(parameter.name)}
            {beside?.(parameter)}
          </span>
          <Control
            parameter={parameter}
            value={settings[parameter.name] ?? parameter.default}
            onChange={(value) => onChange({ [parameter.name]: value })}
          />
        </div>
      ))}
    </div>
  );
}
