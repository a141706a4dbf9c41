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
  compile_time: "Needed by the compiler, as for the size of an array",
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
  /** What is accepted for this very code, whose names and bounds take the place of the search's. */
  accepted: Exposed[];
  /** What was accepted before an edit. Its names are kept, but its bounds may no longer hold. */
  earlier: Exposed[];
  declined: string[];
  /** Absent while nothing can be accepted. */
  onAccept?: (parameters: Exposed[], declined: string[]) => void;
}

export function Findings({ discovery, accepted, earlier, declined, onAccept }: FindingsProps) {
  const { parameters = [], left_out = [], picture } = discovery;
  const [edits, setEdits] = useState<Record<string, Exposed>>({});
  const [unticked, setUnticked] = useState<Record<string, boolean>>({});
  const editedOf = ({ variable, name, type, min, max, kept }: Found): Exposed => {
    const isThis = (each: Exposed) => each.variable === variable;
    const found = { variable, name: [...accepted, ...earlier].find(isThis)?.name ?? name, type, min, max, kept };
    const usual = type === "choice" || type === "bool" ? found : (accepted.find(isThis) ?? found);
    return edits[`.${variable}`] ?? usual;
  };
  const isTicked = ({ variable }: Found) => !(unticked[`.${variable}`] ?? declined.includes(variable));
  const turnedDown = parameters.filter((found) => !isTicked(found)).map(({ variable }) => variable);
  const ticked = parameters.filter(isTicked).map(editedOf);
  const untried = accepted.filter(
    ({ variable }) =>
      !parameters.some((each) => each.variable === variable) && !left_out.some(({ name }) => name === variable),
  );
  return (
    <>
      {parameters.length === 0 && (
        <Empty title="Nothing that was tried changes the output">
          A number that is written straight into an expression or a call is not looked at. Give it a name first.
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
          <button
            class="primary push"
            disabled={!onAccept}
            onClick={() => onAccept?.([...untried, ...ticked], turnedDown)}
          >
            <Check /> Accept {countOf(ticked.length, "parameter")}
          </button>
        </div>
      )}
    </>
  );
}
