// The colleague's controls. Any change starts its populations afresh.
import { changeView, useAddress } from "../../core/address";
import { LIMITS } from "../../core/limits";
import type { Preferences, Preset } from "../../core/types";
import { Segmented } from "../../ui/segmented";
import type { OpenMap } from "./use-map";

const PRESETS: Record<Preset, [label: string, help: string]> = {
  balanced: ["Balanced", "Builds on your map, and adds ideas of its own."],
  sketch: ["Sketching", "Whole new layouts, quickly, to start from."],
  refine: ["Refining", "Small changes in your own patterns, off the main path."],
  classic: ["Classic", "The Editor Buddy thesis's algorithm, for comparison."],
};
const GOALS = [
  { value: "rooms", label: "Rooms", help: "Chambers, joined by short passages." },
  { value: "halls", label: "Narrow halls", help: "Winding corridors, one cell wide." },
] as const;
const INFLUENCES = [
  ["innovation", "Innovation", "Seeks layouts that are unlike your map."],
  ["objective", "Objective", "Pursues the goal: rooms, or narrow halls."],
  ["user_map", "User map", "Builds on what you have drawn, and keeps most of it."],
] as const;
const SHAPES = [
  ["size", "Size", "How much of the map should be floor.", "Sparse", "Dense"],
  ["complexity", "Complexity", "A few large features, or many small ones.", "Plain", "Intricate"],
] as const;
const RULES = [
  ["patterns", "Use my patterns", "Reuses the shapes that you have drawn."],
  ["keep_path", "Keep the main path", "Leaves the floor along the path from start to exit."],
  [
    "keep_regions",
    "Keep regions separate",
    "Neither joins nor fills separate regions, such as those that teleporters link.",
  ],
] as const;

interface Labelled {
  label: string;
  help: string;
}

interface DialProps extends Labelled {
  value: number;
  /** What the two ends mean. Without them, the value is shown. */
  ends?: string[];
  range?: [min: number, max: number, step: number];
  onChange: (value: number) => void;
}

function Dial({ label, help, value, ends, range: [min, max, step] = [0, 1, 0.05], onChange }: DialProps) {
  return (
    <label class="dial" title={help}>
      <span>{label}</span>
      <span class="muted number">{ends?.join(" – ") ?? value.toFixed(2)}</span>
      <input
        type="range"
        aria-label={label}
        {...{ min, max, step, value }}
        style={{ "--along": (value - min) / (max - min) }}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

function Switch({ label, help, isOn, onChange }: Labelled & { isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <label class="switch" title={help}>
      {label}
      <input type="checkbox" role="switch" checked={isOn} onChange={() => onChange(!isOn)} />
    </label>
  );
}

export function Controls({ open }: { open: OpenMap }) {
  const preferences = open.map.settings;
  const isExpert = useAddress().query.expert === "on";
  const prefer = (changes: Partial<Preferences>) => open.change({ settings: { ...preferences, ...changes } });
  const choose = (preset: Preset) => {
    const { goal, size, complexity, keep_regions, seed } = preferences;
    open.change({ settings: { preset, goal, size, complexity, keep_regions, seed } });
  };
  return (
    <fieldset class="stack map-controls" disabled={open.isWatching}>
      <label class="field">
        Colleague
        <select value={preferences.preset} onChange={(event) => choose(event.currentTarget.value as Preset)}>
          {Object.entries(PRESETS).map(([value, [label]]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <p class="muted">{PRESETS[preferences.preset][1]}</p>
      <Segmented<Preferences["goal"]>
        label="Goal"
        value={preferences.goal}
        options={[...GOALS]}
        onChange={(goal) => prefer({ goal })}
      />
      <div class="control-group">
        {INFLUENCES.map(([name, label, help]) =>
          isExpert ? (
            <Dial
              key={name}
              {...{ label, help }}
              value={preferences[name]}
              onChange={(value) => prefer({ [name]: value })}
            />
          ) : (
            <Switch
              key={name}
              {...{ label, help }}
              isOn={preferences[name] > 0}
              onChange={(isOn) => prefer({ [name]: Number(isOn) })}
            />
          ),
        )}
        <label class="inline-field" title="Sliders in place of the three switches.">
          <input
            type="checkbox"
            checked={isExpert}
            onChange={() => changeView({ expert: isExpert ? undefined : "on" })}
          />
          Expert mode
        </label>
      </div>
      <div class="control-group">
        {preferences.preset !== "classic" &&
          SHAPES.map(([name, label, help, ...ends]) => (
            <Dial
              key={name}
              {...{ label, help, ends }}
              value={preferences[name]}
              onChange={(value) => prefer({ [name]: value })}
            />
          ))}
        <Dial
          label="Effort"
          help="Quality against time: each step doubles the generations in a turn."
          ends={["Quick", "Thorough"]}
          range={[1, LIMITS.MAX_EFFORT, 1]}
          value={preferences.effort}
          onChange={(effort) => prefer({ effort })}
        />
      </div>
      <div class="control-group">
        {RULES.filter(([name]) => name !== "patterns" || preferences.preset !== "classic").map(
          ([name, label, help]) => (
            <Switch
              key={name}
              {...{ label, help }}
              isOn={preferences[name]}
              onChange={(isOn) => prefer({ [name]: isOn })}
            />
          ),
        )}
      </div>
    </fieldset>
  );
}
