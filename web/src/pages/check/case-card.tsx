import { Copy } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { nameOf, SamplePicture } from "../../content/picture";
import { formatNumber, formatSettings, labelOf } from "../../core/format";
import type { Case, Sample } from "../../core/types";
import { Segmented } from "../../ui/segmented";
import { copyAndSay } from "../../ui/toasts";
import { metricsNamedIn, stageName } from "./view";

interface CaseCardProps {
  found: Case;
  /** An error that stands above the card already. */
  said?: string;
  linksOf: (sample: Sample) => ComponentChildren;
  onOpen: (sample: Sample) => void;
}

const SIZES = [
  { value: "found", label: "Case" },
  { value: "smallest", label: "Smallest", help: "The same fault on the smallest map that shows it" },
];

/** One sample that breaks a requirement, and all that is needed to make it again. */
export function CaseCard({ found, said, linksOf, onOpen }: CaseCardProps) {
  const [size, setSize] = useState("found");
  const shown = (size === "smallest" ? found.smallest : undefined) ?? found;
  const measured = metricsNamedIn(found.requirement, shown);
  const facts = {
    Has: measured.map((name) => `${labelOf(name)} ${formatNumber(shown.metrics[name] ?? "undefined")}`).join(", "),
    Settings: Object.keys(shown.parameters).length > 0 && (formatSettings(shown.changed) || "the defaults"),
    "Breaks at": shown === found && found.stage && stageName(found.stage),
  };
  return (
    <article class="case" aria-label={nameOf(found)}>
      <div class="row">
        <h3>{nameOf(shown)}</h3>
        {found.is_known && <span class="tag">known</span>}
        {found.smallest && <Segmented label="Size" value={size} options={SIZES} onChange={setSize} />}
      </div>
      {shown.picture && !shown.error && (
        <button
          class="sample-card"
          title="Enlarge"
          aria-label={`Enlarge ${nameOf(shown)}`}
          onClick={() => onOpen(shown)}
        >
          <SamplePicture sample={shown} />
        </button>
      )}
      {shown.error && shown.error !== said && <pre class="notice error">{shown.error}</pre>}
      <dl>
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      <div class="command">
        <code>{shown.command}</code>
        <button
          class="icon"
          title="Copy"
          aria-label="Copy the command"
          onClick={() => copyAndSay(shown.command, "the command that makes this sample")}
        >
          <Copy />
        </button>
      </div>
      <div class="row links">{linksOf(shown)}</div>
    </article>
  );
}
