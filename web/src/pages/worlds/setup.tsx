// The left-hand panel: which worlds, and where to stand in them.
import { Blocks, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { LIMITS } from "../../core/limits";
import type { Description, Library, Terrain } from "../../core/types";
import { SourcePanel } from "../../source/source-panel";
import { SourceSelect } from "../../source/source-picker";
import type { ChosenSource } from "../../source/use-source";
import { NumberInput } from "../../ui/number-input";
import { BlocksDialog } from "./blocks-dialog";
import { changeStudy, type View } from "./view";

function Stages({ known, view }: { known: string[]; view: View }) {
  const toggle = (toggled: string) =>
    changeStudy({ stages: known.filter((stage) => view.stages.includes(stage) !== (stage === toggled)).join(",") });
  return (
    <section class="stack tight">
      <h2>Stages</h2>
      <div class="row stage-toggles" role="group" aria-label="Stages">
        {known.map((stage) => (
          <button key={stage} aria-pressed={view.stages.includes(stage)} onClick={() => toggle(stage)}>
            {stage}
          </button>
        ))}
      </div>
    </section>
  );
}

function OtherWorlds({ library, view }: { library?: Library; view: View }) {
  const change = (others: string[]) =>
    changeStudy({ others: others.length > 0 ? JSON.stringify(others) : undefined, stages: undefined });
  return (
    <section class="stack tight other-worlds">
      <h2>{view.kind === "shift" ? "Changed worlds" : "More worlds"}</h2>
      {view.others.map((reference, index) => (
        <div key={index} class="row">
          <SourceSelect
            label={`World ${index + 2}`}
            library={library}
            value={reference}
            otherName={reference.startsWith("run:") ? `World ${index + 2}, as it ran` : reference}
            onChange={(chosen) => change(view.others.map((other, at) => (at === index ? chosen : other)))}
          />
          <button
            class="icon"
            aria-label={`Remove world ${index + 2}`}
            onClick={() => change(view.others.filter((_, at) => at !== index))}
          >
            <X />
          </button>
        </div>
      ))}
      <SourceSelect
        key={view.others.length}
        label="Add a world"
        library={library}
        value=""
        otherName="Add a world…"
        onChange={(chosen) => change([...view.others, chosen])}
      />
    </section>
  );
}

function WholeField({ name, value, min, max }: { name: string; value: number; min: number; max: number }) {
  const onChange = (changed: number) => changeStudy({ [name]: String(changed) });
  return (
    <label>
      {name}
      <NumberInput label={name} value={value} min={min} max={max} isWhole onChange={onChange} />
    </label>
  );
}

function TextField({ name, value, hint }: { name: string; value?: string; hint: string }) {
  return (
    <label>
      {name}
      <input
        key={value}
        defaultValue={value}
        placeholder={hint}
        onChange={(event) => changeStudy({ [name]: event.currentTarget.value.trim() || undefined })}
      />
    </label>
  );
}

function Viewpoints({ about, view, terrain }: { about: Description; view: View; terrain?: Terrain }) {
  const [showsBlocks, setShowsBlocks] = useState(false);
  const levels = (about as { items?: unknown[] }).items?.length ?? 0;
  const changed = Object.keys(view.blocks).length;
  const chooseBlocks = (blocks: object) =>
    changeStudy({ blocks: Object.keys(blocks).length > 0 ? JSON.stringify(blocks) : undefined });
  return (
    <section class="stack tight viewpoints">
      <h2>Viewpoints</h2>
      {!about.rows && <WholeField name="seed" value={view.seed} min={0} max={LIMITS.MAX_SEED} />}
      {levels > 1 && about.content !== "table" && <WholeField name="level" value={view.level} min={1} max={levels} />}
      {about.content !== "table" && <WholeField name="radius" value={view.radius} min={1} max={LIMITS.MAX_RADIUS} />}
      <TextField name="area" value={view.area} hint="drag on the map" />
      <TextField name="heights" value={view.heights} hint="all, or 60, 90" />
      {terrain && (
        <button onClick={() => setShowsBlocks(true)}>
          <Blocks /> Blocks{changed > 0 && ` (${changed} changed)`}
        </button>
      )}
      {terrain && showsBlocks && (
        <BlocksDialog
          blocks={terrain.blocks}
          chosen={view.blocks}
          onChange={chooseBlocks}
          onClose={() => setShowsBlocks(false)}
        />
      )}
    </section>
  );
}

export function Setup({ source, view, terrain }: { source: ChosenSource; view: View; terrain?: Terrain }) {
  const { about } = source;
  // Several stages are chosen here, in place of the panel's one.
  const withoutStages = { ...source, about: about && { ...about, stages: undefined } };
  return (
    <aside aria-label="The worlds">
      <SourcePanel source={withoutStages} />
      {!!about?.stages?.length && <Stages known={about.stages} view={view} />}
      <OtherWorlds library={source.library} view={view} />
      {about && <Viewpoints about={about} view={view} terrain={terrain} />}
    </aside>
  );
}
