// How columns are scaled, which the address holds, and the buttons that change it.
import { changeView, listIn, changeList, type Query } from "../core/address";
import { labelOf } from "../core/format";

export interface AxisChoices {
  /** The columns that have logarithmic axes. */
  logs: string[];
  /** Long tails are drawn whole. */
  tails: boolean;
}

export function readAxisChoices(query: Query): AxisChoices {
  return { logs: listIn<string>(query.log), tails: query.tails === "1" };
}

export function LogButton({ column, logs }: { column: string; logs: string[] }) {
  const isLog = logs.includes(column);
  return (
    <button
      class="quiet log-button"
      aria-pressed={isLog}
      aria-label={`A log axis for ${labelOf(column)}`}
      title={`A logarithmic axis for ${labelOf(column)}`}
      onClick={() => changeList("log", isLog ? logs.filter((other) => other !== column) : [...logs, column])}
    >
      log
    </button>
  );
}

/** It is there only while it has something to change. */
export function TailsButton({ tails, isCut }: { tails: boolean; isCut: boolean }) {
  if (!tails && !isCut) return null;
  return (
    <button class="link push" onClick={() => changeView({ tails: tails ? undefined : "1" })}>
      {tails ? "Cut long tails" : "Show the whole tail"}
    </button>
  );
}
