// What a search found, to be ticked, renamed, edited and accepted.
import { Check } from "lucide-preact";
import { useState } from "preact/hooks";
import { countOf } from "../../core/format";
import type { Discovery, Exposed, Found } from "../../core/types";
import { Empty } from "../../ui/notice";
import { FoundCard } from "./found-card";

const REASONS = {
  no_effect: "No effect on the output",
  written: "Written by the generator, as counters and scratch values are",
  derived: "Worked out from another variable",
  unsafe: "No other value is safe",
  too_large: "Too large to step through",
};

function LeftOut({ variables }: { variables: Discovery["left_out"] }) {
  const namesFor = (reason: string) => variables.filter((each) => each.reason === reason).map(({ name }) => name);
  const groups = Object.entries(REASONS).filter(([reason]) => namesFor(reason).length > 0);
  if (groups.length === 0) return null;
  return (
    <section class="stack left-out">
      <h2>Left out</h2>
      <dl>
        {groups.map(([reason, words]) => (
          <div key={reason}>
            <dt class="muted">{words}</dt>
            <dd>
              <code>{namesFor(reason).join(", ")}</code>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

interface FindingsProps {
  discovery: Partial<Discovery>;
  /** What was accepted before, whose names and bounds take the place of the search's. */
  chosen: Exposed[];
  /** Absent while nothing can be accepted. */
  onAccept?: (parameters: Exposed[]) => void;
}

export function Findings({ discovery: { parameters = [], left_out = [], picture }, chosen, onAccept }: FindingsProps) {
  const [edits, setEdits] = useState<Record<string, Exposed>>({});
  const [unticked, setUnticked] = useState<Record<string, boolean>>({});
  const editedOf = ({ variable, name, type, min, max, kept }: Found): Exposed => {
    const before = chosen.find((each) => each.variable === variable);
    const usual =
      type === "choice" || type === "bool" || !before
        ? { variable, name: before?.name ?? name, type, min, max, kept }
        : before;
    return edits[`.${variable}`] ?? usual;
  };
  const isTicked = ({ variable }: Found) => !unticked[`.${variable}`];
  const ticked = parameters.filter(isTicked).map(editedOf);
  const untried = chosen.filter(
    ({ variable }) =>
      !parameters.some((each) => each.variable === variable) && !left_out.some(({ name }) => name === variable),
  );
  return (
    <>
      {parameters.length === 0 && (
        <Empty title="No unannotated variable changes the output">
          A number that is written into the code, or marked constant, cannot be found. Give it a variable first.
        </Empty>
      )}
      <div class="found-list">
        {parameters.map((found) => (
          <FoundCard
            key={found.variable}
            found={found}
            usual={picture}
            edited={editedOf(found)}
            isTicked={isTicked(found)}
            onEdit={(edited) => setEdits({ ...edits, [`.${found.variable}`]: edited })}
            onTick={(isOn) => setUnticked({ ...unticked, [`.${found.variable}`]: !isOn })}
          />
        ))}
      </div>
      <LeftOut variables={left_out} />
      {parameters.length > 0 && (
        <div class="row card accept-bar">
          <span class="muted">Each bound is tried once more as you accept it. The code is not changed.</span>
          <button class="primary push" disabled={!onAccept} onClick={() => onAccept?.([...untried, ...ticked])}>
            <Check /> Accept {countOf(ticked.length, "parameter")}
          </button>
        </div>
      )}
    </>
  );
}
