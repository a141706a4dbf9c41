// What discovery sends. docs/discovery.md describes each.
import type { Picture } from "../../core/types";

export interface Variable {
  name: string;
  type: "int" | "float" | "bool" | "choice";
  default: number;
  choices?: string[];
  /** What it holds for each choice, unless that is 0, 1, 2... */
  values?: number[];
}

/** A variable as a parameter. The bounds of a flag or a choice mean nothing. */
export interface Exposed {
  variable: string;
  name: string;
  type: Variable["type"];
  min: number;
  max: number;
  /** Of a choice, where some of its choices fail: the rest. */
  kept?: string[];
}

export interface Bounds {
  variables: Variable[];
  in_editor: boolean;
  accepted: Exposed[];
  earlier: Exposed[];
}

export interface End {
  value: number;
  stop: "no_effect" | "error" | "crash" | "hang" | "too_slow" | "reach" | "limit" | "type" | "zero" | "size" | "chance";
  /** The nearest value that went wrong, and what it said. */
  beyond?: number;
  detail?: string;
  /** Only some seeds go wrong there, so the bound keeps its distance. */
  has_margin?: boolean;
  picture?: Picture | null;
}

export interface Found extends Exposed {
  default: number | boolean | string;
  choices?: string[];
  /** The other values without which it does nothing. */
  needs: Record<string, number>;
  low: End;
  high: End;
}

export interface Discovery {
  parameters: Found[];
  left_out: { name: string; reason: "no_effect" | "written" | "derived" | "unsafe" | "too_large" }[];
  picture?: Picture;
}

/** The text of the option "only". A real bound keeps its point, which is how a loose language's type is told. */
export function toText(parameters: Exposed[]): string {
  const spell = (bound: number, type: string) =>
    type === "float" && Number.isInteger(bound) ? bound.toFixed(1) : bound;
  return parameters
    .map(({ variable, type, min, max }) =>
      type === "bool" || type === "choice" ? variable : [variable, spell(min, type), spell(max, type)].join(":"),
    )
    .join(", ");
}
