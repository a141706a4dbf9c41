// Which tiles or nodes are the start, the exit, keys and doors.
import { labelOf } from "../core/format";
import type { Description } from "../core/types";

const ROLES = ["start", "exit", "key", "door"];

interface RoleControlsProps {
  about?: Description;
  /** As the option has them: start=@,exit=> */
  value?: string;
  onChange: (value: string) => void;
}

export function RoleControls({ about, value = "", onChange }: RoleControlsProps) {
  const tiles = about?.tiles?.map(({ name }) => name);
  const hasChoice = about?.content === "graph" || (about?.content === "grid" && (tiles?.length ?? 0) > 2);
  if (!hasChoice && !value) return null;
  const given = new Map(Array.from(value.matchAll(/(\w+)=(.[^,]*)/g), ([, role = "", name = ""]) => [role, name]));
  const change = (role: string, name: string) => {
    const others = [...given].filter(([each, its]) => each !== role && its !== name);
    onChange([...others, ...(name ? [[role, name]] : [])].map((pair) => pair.join("=")).join());
  };
  return (
    <details class="roles" open={value !== ""}>
      <summary>Start, exit, keys and doors</summary>
      {ROLES.map((role) => (
        <label key={role} class="slider">
          {labelOf(role)}
          {tiles ? (
            <select value={given.get(role) ?? ""} onChange={(event) => change(role, event.currentTarget.value)}>
              <option value="">{tiles.includes(role) ? role : "none"}</option>
              {tiles
                .filter((name) => name !== role)
                .map((name) => (
                  <option key={name} value={name}>
                    {name === " " ? "space" : name}
                  </option>
                ))}
            </select>
          ) : (
            <input
              key={value}
              defaultValue={given.get(role)}
              placeholder={role}
              onBlur={(event) => change(role, event.currentTarget.value.trim())}
              onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
            />
          )}
        </label>
      ))}
    </details>
  );
}
