import type { Curve, Parameter, Setting, Settings } from "../core/types";
import "./source.css";
import type { ComponentChildren } from "preact";
import { formatSetting, formatShare, labelOf } from "../core/format";
import { NumberInput } from "../ui/number-input";
import { along } from "./curves";
import { VectorControl } from "./vector-control";

interface ControlProps {
  parameter: Parameter;
  value: Setting;
  onChange: (value: Setting) => void;
  /** The curve to smooth the slider by. */
  curve?: Curve;
}

const SMOOTHED_STOPS = 400;

/** A change of shape this large, as a share of the metric's span, gets the full tint. */
const FULL_TINT = 0.3;
const FAINTEST_TINT = 0.005;

/** A power of ten that gives a real slider some hundreds of stops. */
function stepOf({ type, min, max }: Parameter): number {
  return type === "int" || max === min ? 1 : 10 ** Math.floor(Math.log10((max - min) / 200));
}

/** Equal moves make equal changes in the curve's metric. A notch marks each place where the metric turns back. */
function SmoothedSlider({ parameter, value, onChange, curve }: Required<ControlProps> & { value: number }) {
  const share = along(curve.slider, "value", value);
  const step = parameter.type === "int" ? 1 : stepOf(parameter) / 100;
  const move = (event: { currentTarget: HTMLInputElement }) => {
    const wanted = along(curve.slider, "share", event.currentTarget.valueAsNumber);
    const rounded = Number((Math.round(wanted / step) * step).toPrecision(12));
    onChange(Math.min(parameter.max, Math.max(parameter.min, rounded)));
  };
  // A whole number's next stop may be far along the track, where one small step would never arrive.
  const type = (event: KeyboardEvent) => {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!direction || parameter.type !== "int") return;
    event.preventDefault();
    onChange(Math.min(parameter.max, Math.max(parameter.min, value + direction)));
  };
  return (
    <div class="smoothed">
      <input
        type="range"
        aria-label={`${labelOf(parameter.name)}, smoothed by ${labelOf(curve.metric)}`}
        aria-valuetext={formatSetting(value)}
        min={0}
        max={1}
        step={1 / SMOOTHED_STOPS}
        value={share}
        style={{ "--along": share }}
        onInput={move}
        onKeyDown={type}
      />
      {curve.segments.slice(1).map(({ from }) => (
        <i key={from} style={{ "--along": along(curve.slider, "value", from) }} />
      ))}
    </div>
  );
}

function Control({ parameter, value, onChange, curve }: ControlProps) {
  const { min, max, choices } = parameter;
  const label = labelOf(parameter.name);
  if (parameter.type === "vector" || Array.isArray(value))
    return <VectorControl parameter={parameter} value={value} onChange={onChange} />;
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
      {curve?.slider.length ? (
        <SmoothedSlider parameter={parameter} value={value} onChange={onChange} curve={curve} />
      ) : (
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
      )}
    </>
  );
}

interface SlidersProps {
  parameters: Parameter[];
  settings: Settings;
  onChange: (changes: Settings) => void;
  /** Something to show beside a parameter's name. */
  beside?: (parameter: Parameter) => ComponentChildren;
  /** The curves to smooth sliders by. */
  curves?: Curve[];
  /** How much each parameter's behaviour has just changed. */
  changes?: Record<string, number>;
}

function tintOf(change = 0) {
  if (change < FAINTEST_TINT) return {};
  return {
    "data-tinted": true,
    style: { "--tint": Math.min(1, change / FULL_TINT) },
    title: `The last move changed what this does by ${formatShare(change)} of the metric's span.`,
  };
}

export function Sliders({ parameters, settings, onChange, beside, curves, changes }: SlidersProps) {
  return (
    <div class="sliders">
      {parameters.map((parameter) => (
        <div key={parameter.name} class="slider" {...tintOf(changes?.[parameter.name])}>
          <span class="slider-name">
            {labelOf(parameter.name)}
            {beside?.(parameter)}
          </span>
          <Control
            parameter={parameter}
            curve={curves?.find((curve) => curve.parameter === parameter.name)}
            value={settings[parameter.name] ?? parameter.default}
            onChange={(value) => onChange({ [parameter.name]: value })}
          />
        </div>
      ))}
    </div>
  );
}
