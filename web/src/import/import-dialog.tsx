// The preview of an import. Only the server can read the files, so it holds them, outside the library, while this is open.
import { useEffect, useRef, useState } from "preact/hooks";
import { Gallery } from "../content/gallery";
import { goTo } from "../core/address";
import { api, apiLink, messageOf, useRequest } from "../core/api";
import { countOf, plainNote } from "../core/format";
import { LIMITS } from "../core/limits";
import type { Description, Library, Sample } from "../core/types";
import { useResult } from "../core/use-job";
import { SolidTiles } from "../source/solid-tiles";
import { Dialog } from "../ui/dialog";
import { Notice } from "../ui/notice";
import { NumberInput } from "../ui/number-input";
import type { Picked } from "./files";
import { upload, type Upload } from "./upload";

export interface Draft {
  /** A name that is free. */
  name: string;
  fileNames: string[];
  upload: Upload;
  library: Library;
}

interface Reading {
  solid?: string;
  layer?: string;
  tile_size?: number;
  decimal?: string;
  header?: string;
  read_as?: string;
}

const SAMPLES_SHOWN = 6;
/** With room for a number, if the name is taken. */
const LONGEST_NAME = LIMITS.LONGEST_SOURCE_NAME - 20;

const pathOf = (name: string) => `sources/${encodeURIComponent(name)}` as const;

export async function beginDraft(picked: Picked, onProgress: (share: number) => void): Promise<Draft> {
  const [library, held] = await Promise.all([api("GET", "sources"), upload(picked.files, onProgress)]);
  const taken = [...library.saved, ...library.bundled].map(({ name }) => name);
  const plain = picked.name.slice(0, LONGEST_NAME).replace(/^run:|@(?=\d+$)/, "_");
  let name = plain;
  for (let number = 2; taken.includes(name); number++) name = `${plain} (${number})`;
  return { name, fileNames: picked.files.map((file) => file.name), upload: held, library };
}

/** What is wrong with a name, if anything. The server has the last word, but these would never reach its check. */
function problemWith(name: string, { bundled }: Library): string | undefined {
  if (!name) return "Give it a name.";
  if (name.includes("/")) return "A name cannot have a / in it.";
  if (/^\.\.?$/.test(name)) return "A name cannot be only dots.";
  if (bundled.some((each) => each.name === name)) return `A bundled generator is called ${name}. Choose another name.`;
}

function Choice({
  label,
  value,
  choices,
  onChange,
}: {
  label: string;
  value?: string;
  choices: string[];
  onChange: (value?: string) => void;
}) {
  return (
    <label class="inline-field">
      {label}
      <select value={value ?? ""} onChange={(event) => onChange(event.currentTarget.value || undefined)}>
        <option value="">automatic</option>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    </label>
  );
}

function summaryOf({ rows, content, metrics, parameters }: Description): string {
  if (!rows) return `A generator with ${countOf(parameters.length, "parameter")}.`;
  if (content === "table") return `${countOf(rows, "row")} of ${countOf(metrics.length, "column")}.`;
  return content === "place" ? `A world with ${countOf(rows, "place")} to stand.` : `${countOf(rows, "level")}.`;
}

/** Rows of files have no seeds to speak of. */
function named(sample: Sample, { rows, content }: Description): Sample {
  return rows && !sample.name ? { ...sample, name: `${content === "place" ? "Place" : "Row"} ${sample.seed}` } : sample;
}

export function ImportDialog({ draft, onClose }: { draft: Draft; onClose: () => void }) {
  const [name, setName] = useState(draft.name);
  const [reading, setReading] = useState<Reading>({});
  const [layers, setLayers] = useState<string[]>([]);
  const [isSaving, setSaving] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  // A second click can come before the button is drawn as disabled.
  const hasBegunSaving = useRef(false);
  const { id, source } = draft.upload;
  const given = Object.entries(reading).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  const described = useRequest(`${pathOf(source)}?${new URLSearchParams(given)}`);
  const about = described.error ? undefined : described.data;
  if (about?.layers && about.layers.length > layers.length) setLayers(about.layers);
  const count = Math.min(SAMPLES_SHOWN, about?.rows ?? SAMPLES_SHOWN);
  const made = useResult(["generate"], about && { kind: "generate", source, count, ...reading }).job?.result;

  useEffect(() => {
    const forget = () => void fetch(apiLink(`uploads/${id}`), { method: "DELETE", keepalive: true }).catch(() => null);
    const leave = () => {
      if (!hasBegunSaving.current) forget();
    };
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      forget();
    };
  }, [id]);

  const chosenName = name.trim();
  const problem = problemWith(chosenName, draft.library);
  const accept = async (event: Event) => {
    event.preventDefault();
    if (hasBegunSaving.current) return;
    setSaving((hasBegunSaving.current = true));
    try {
      await api("PUT", pathOf(chosenName), { upload: id, options: reading });
      onClose();
      goTo(about?.content === "place" ? "worlds" : "explore", { source: chosenName });
    } catch (error) {
      setRefusal(messageOf(error));
      setSaving((hasBegunSaving.current = false));
    }
  };
  const said = [described.error ?? "", ...(about?.notes ?? [])];
  const offers = (option: keyof Reading) =>
    reading[option] !== undefined || said.some((sentence) => sentence.includes(`"${option}"`));
  const isPicture = offers("tile_size") || (!about && draft.fileNames.some((each) => /\.png$/i.test(each)));
  const isTable = about?.content === "table";
  return (
    <Dialog title={`Import ${countOf(draft.fileNames.length, "file")}`} isWide onClose={onClose}>
      <div class="row">
        <strong>{about ? summaryOf(about) : described.isLoading && "Reading…"}</strong>
        {offers("read_as") && (
          <Choice
            label="Read as"
            value={reading.read_as}
            choices={["levels", "table"]}
            onChange={(read_as) => setReading({ read_as })}
          />
        )}
        {layers.length > 1 && (
          <Choice label="Layer" value={reading.layer} choices={layers} onChange={(layer) => setReading({ layer })} />
        )}
        {isPicture && (
          <span class="inline-field">
            Pixels a cell (0 is automatic)
            <NumberInput
              label="Pixels a cell"
              value={reading.tile_size ?? 0}
              min={0}
              max={LIMITS.MAX_TILE_SIZE}
              isWhole
              onChange={(size) => setReading(size > 0 ? { tile_size: size } : {})}
            />
          </span>
        )}
        {(isTable || offers("decimal")) && (
          <Choice
            label="Decimal mark"
            value={reading.decimal}
            choices={["point", "comma"]}
            onChange={(decimal) => setReading({ ...reading, decimal })}
          />
        )}
        {(isTable || offers("header")) && (
          <Choice
            label="Header"
            value={reading.header}
            choices={["yes", "no"]}
            onChange={(header) => setReading({ ...reading, header })}
          />
        )}
      </div>
      {described.error && <Notice tone="error">{described.error}</Notice>}
      <div class="stack import-preview" tabIndex={0} role="group" aria-label="Preview">
        {!!about?.notes.length && (
          <Notice tone="warning">
            {about.notes.map((note) => (
              <p key={note}>{plainNote(note)}</p>
            ))}
          </Notice>
        )}
        {about?.kind === "levels" && about.tiles && (
          <SolidTiles
            key={JSON.stringify([reading.layer, reading.tile_size])}
            tiles={about.tiles}
            onChange={(solid) => setReading({ ...reading, solid })}
          />
        )}
        {about && made && <Gallery samples={(made.samples ?? [made]).map((sample) => named(sample, about))} />}
      </div>
      <form class="row" onSubmit={(event) => void accept(event)}>
        <label class="inline-field">
          Name
          <input
            autofocus
            size={28}
            value={name}
            aria-invalid={!!problem}
            onInput={(event) => {
              setName(event.currentTarget.value);
              setRefusal(undefined);
            }}
          />
        </label>
        {(problem ?? refusal) ? (
          <span class="import-problem" role="alert">
            {problem ?? refusal}
          </span>
        ) : (
          draft.library.saved.some((each) => each.name === chosenName) && (
            <span class="muted">This will be a new version of it.</span>
          )
        )}
        <button type="button" class="push" onClick={onClose}>
          Cancel
        </button>
        <button class="primary" disabled={!about || !!problem || isSaving}>
          Import
        </button>
      </form>
    </Dialog>
  );
}
