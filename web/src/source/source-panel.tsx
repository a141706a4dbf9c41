// The top of the left-hand panel on every page that works on one source: which it is, and its sliders.
import { RotateCcw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { address, changeView, goTo, linkTo, useAddress, type Query } from "../core/address";
import { api } from "../core/api";
import { countOf, labelOf, plainNote } from "../core/format";
import type { Description, Parameter } from "../core/types";
import { useIsMember } from "../core/workspace";
import { Notice } from "../ui/notice";
import { attempt } from "../ui/toasts";
import { ReadingControls } from "./reading-controls";
import { Sliders } from "./sliders";
import { SolidTiles } from "./solid-tiles";
import { SourceSelect } from "./source-picker";
import { useGuide } from "./use-guide";
import { isCode, readingToQuery, settingsToQuery, type ChosenSource } from "./use-source";

function summaryOf({ reference, library, about }: ChosenSource): string | undefined {
  if (about?.rows) return countOf(about.rows, { grid: "level", place: "place" }[about.content] ?? "row");
  if (about?.version) return `Version ${about.version}.`;
  return library?.bundled.find(({ name }) => name === (about?.name ?? reference))?.summary;
}

/** Whether it is a generator of the workspace's own, whose variables can be searched. */
export function canDiscover(about: Description | undefined): about is Description {
  return about !== undefined && about.version > 0 && ["c", "lua", "rules", "program"].includes(about.kind);
}

export function SourceNotes({ about }: { about?: Description }) {
  const notes = [...(about?.notes ?? []), ...(about?.unrepeatable ? [about.unrepeatable] : [])];
  return (
    <>
      {notes.map((note) => (
        <Notice key={note} tone="warning">
          {plainNote(note)}
        </Notice>
      ))}
      {about?.has_earlier_bounds && (
        <Notice>
          Its discovered parameters were accepted before the last edit.{" "}
          <a href={linkTo("discover", { source: about.name })}>Use them again</a>
        </Notice>
      )}
    </>
  );
}

export function SourceHeader({ source }: { source: ChosenSource }) {
  const { reference, about } = source;
  const isBundled = source.library?.bundled.some(({ name }) => name === reference);
  const isFolderOfCode = about ? ["c", "lua"].includes(about.kind) : /\.(c\w*|h\w*|lua):\d/.test(source.error ?? "");
  const isEditable = isBundled === true || isCode(reference.replace(/@\d+$/, "")) || isFolderOfCode;
  const isMember = useIsMember();
  const otherName = reference.startsWith("run:") ? `${about?.name ?? "…"}, as it ran` : reference;
  return (
    <div class="stack source-picker">
      <SourceSelect
        label="Source"
        library={source.library}
        value={reference}
        otherName={otherName}
        onChange={(source) => goTo(address.value.page, { source })}
      />
      <p class="muted">
        {summaryOf(source)}{" "}
        {isEditable && (
          <a href={linkTo("edit", { source: reference })}>{isBundled || !isMember ? "Read the code" : "Edit"}</a>
        )}
        {isMember && canDiscover(about) && (
          <>
            {isEditable && " · "}
            <a href={linkTo("discover", { source: reference })}>Find parameters</a>
          </>
        )}
      </p>
      <SourceNotes about={about} />
    </div>
  );
}

interface SourcePanelProps {
  source: ChosenSource;
  /** The parameters whose sliders a run does not use. Any other change is a new question, and leaves a stored run. */
  free?: string[];
  beside?: (parameter: Parameter) => ComponentChildren;
  /** False where the page shows the SourceHeader itself, with its own controls under it. */
  hasHeader?: boolean;
  /** The metric by which sliders are tinted when they are not smoothed by one. */
  tintedBy?: string;
}

function SmoothingSelect({ about, metric }: { about: Description; metric?: string }) {
  return (
    <label class="slider smoothing" title="On a smoothed slider, equal moves make equal changes in the metric">
      Smooth by
      <select value={metric ?? ""} onChange={(event) => changeView({ smooth: event.currentTarget.value || undefined })}>
        <option value="">nothing</option>
        {about.metrics.map(({ name }) => (
          <option key={name} value={name}>
            {labelOf(name)}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A generator that declares its tiles knows best, and needs no control for them. */
function hasAssumedSolidity({ about, reading }: ChosenSource): boolean {
  return (
    about?.kind === "levels" || "solid" in reading || !!about?.notes.some((note) => note.includes('option "solid"'))
  );
}

export function SourcePanel({ source, free = [], beside, hasHeader = true, tintedBy }: SourcePanelProps) {
  const { about, settings } = source;
  const parameters = about?.parameters ?? [];
  const { smooth } = useAddress().query;
  const smoothedBy = about?.metrics.find(({ name }) => name === smooth)?.name;
  const guide = useGuide(source, smoothedBy ?? tintedBy);
  const unused = settingsToQuery(Object.fromEntries(free.map((name) => [name, undefined])));
  const change = (changes: Query) =>
    changeView(
      Object.keys(changes).every((name) => name in unused) ? changes : { ...changes, run: undefined, place: undefined },
    );
  // Which tiles are solid is a fact about saved levels, and so is kept with them.
  const keepsTiles = useIsMember() && about?.kind === "levels" && about.version > 0 && source.reference === about.name;
  const chooseSolid = (solid: string) => {
    change(readingToQuery("solid", solid));
    if (keepsTiles) attempt(api("PATCH", `sources/${encodeURIComponent(about.name)}`, { solid }));
  };
  const reset = () => change(settingsToQuery(Object.fromEntries(parameters.map(({ name }) => [name, undefined]))));
  return (
    <>
      {hasHeader && <SourceHeader source={source} />}
      <ReadingControls source={source} onChange={change} />
      {about?.tiles && hasAssumedSolidity(source) && <SolidTiles tiles={about.tiles} onChange={chooseSolid} />}
      {parameters.length > 0 && (
        <section>
          <div class="panel-heading">
            <h2>Parameters</h2>
            <button
              class="icon push"
              title="Back to the defaults"
              aria-label="Back to the defaults"
              disabled={parameters.every((each) => settings[each.name] === each.default)}
              onClick={reset}
            >
              <RotateCcw />
            </button>
          </div>
          <Sliders
            parameters={parameters}
            settings={settings}
            beside={beside}
            curves={smoothedBy ? guide.curves : undefined}
            changes={guide.changes}
            onChange={(changes) => change(settingsToQuery(changes))}
          />
          {about && <SmoothingSelect about={about} metric={smoothedBy} />}
          {smoothedBy && guide.error && <Notice tone="warning">{guide.error}</Notice>}
        </section>
      )}
    </>
  );
}
