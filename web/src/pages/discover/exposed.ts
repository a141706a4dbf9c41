import type { Exposed } from "../../core/types";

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
