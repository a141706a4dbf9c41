import { Bookmark, PenLine, Terminal } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { commandOf } from "../core/command";
import { create } from "../core/create";
import { formatNumber, formatSetting, labelOf } from "../core/format";
import { token } from "../core/theme";
import type { Picture, Sample } from "../core/types";
import type { Origin } from "../core/view";
import { useIsMember } from "../core/workspace";
import { createMap } from "../pages/map/create";
import { Dialog } from "../ui/dialog";
import { attempt, copyAndSay } from "../ui/toasts";
import { marksOf } from "./graph-picture";
import { isWide, nameOf } from "./picture";
import { tileColour } from "./tile-colours";
import { ZoomedPicture } from "./zoomed-picture";

interface SampleDialogProps {
  sample: Sample;
  origin: Origin;
  isKept?: boolean;
  onClose: () => void;
  /** More buttons. */
  children?: ComponentChildren;
}

function Facts({ title, facts }: { title: string; facts: [string, string][] }) {
  if (facts.length === 0) return null;
  return (
    <table class="data">
      <thead>
        <tr>
          <th colSpan={2}>{title}</th>
        </tr>
      </thead>
      <tbody>
        {facts.map(([name, value]) => (
          <tr key={name}>
            <th scope="row">{labelOf(name)}</th>
            <td>{value}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function keyOf(picture: Picture | undefined): [name: string, colour: string][] {
  if (picture?.kind !== "grid" && picture?.kind !== "graph") return [];
  const isGrid = picture.kind === "grid";
  const key = isGrid ? picture.legend.map((tile): [string, string] => [tile.name, tileColour(tile)]) : marksOf(picture);
  if (isGrid && picture.differing?.length) return [...key, ["differs", token("map-differing")]];
  if (picture.solution?.length) key.push(["shortest way", token(isGrid ? "map-path" : "map-solution")]);
  if (isGrid ? picture.unreachable?.length : picture.nodes.some((node) => node.is_unreachable))
    key.push(["cannot be reached", token("map-unreachable")]);
  return key;
}

export function PictureKey({ picture }: { picture?: Picture }) {
  const key = keyOf(picture);
  if (key.length === 0) return null;
  return (
    <div class="row">
      {key.map(([name, colour]) => (
        <span key={name} class="inline-field">
          <span class="swatch" style={{ backgroundColor: colour }} />
          {name}
        </span>
      ))}
    </div>
  );
}

export function SampleDialog({ sample, origin, isKept, onClose, children }: SampleDialogProps) {
  const { picture, seed, parameters } = sample;
  const source = origin.source.replace(/@\d+$/, "");
  const canSave = useIsMember();
  const [justKept, setKept] = useState<Sample>();
  const keep = async () => {
    await create("kept", { source, sample: { ...sample, origin } });
    setKept(sample);
  };
  const command = commandOf({ kind: "generate", seed, ...origin, set: parameters });
  return (
    <Dialog title={`${nameOf(sample)} of ${source}`} isWide onClose={onClose}>
      <div class={isWide(picture) ? "sample-view wide" : "sample-view"}>
        <div class="stack">
          <ZoomedPicture sample={sample} />
          <PictureKey picture={picture} />
          {picture?.output && (
            <pre class="listing sample-output" tabIndex={0} aria-label="What it printed">
              {picture.output}
            </pre>
          )}
        </div>
        <div class="stack facts">
          <Facts
            title="Metrics"
            facts={Object.entries(sample.metrics).map(([name, value]) => [name, formatNumber(value)])}
          />
          <Facts
            title="Parameters"
            facts={Object.entries(sample.parameters).map(([name, value]) => [name, formatSetting(value)])}
          />
        </div>
      </div>
      <div class="row sample-actions">
        {children}
        {canSave && !isKept && (
          <button disabled={justKept === sample} onClick={() => attempt(keep(), "Kept. It is in the Library.")}>
            <Bookmark /> {justKept === sample ? "Kept" : "Keep"}
          </button>
        )}
        {canSave && picture?.kind === "grid" && (
          <button onClick={() => attempt(createMap({ picture, name: `${nameOf(sample)} of ${source}` }))}>
            <PenLine /> Edit as a map
          </button>
        )}
        <button onClick={() => copyAndSay(command, "the command that makes this sample")}>
          <Terminal /> Copy command
        </button>
      </div>
    </Dialog>
  );
}
