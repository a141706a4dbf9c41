// The preview of an import. Only the server can read the files, so they are saved under an unused name while it is open.
import { useEffect, useState } from "preact/hooks";
import { Gallery } from "../content/gallery";
import { goTo } from "../core/address";
import { api, apiLink, useRequest } from "../core/api";
import { countOf, plainNote } from "../core/format";
import { LIMITS } from "../core/limits";
import type { Description, Sample } from "../core/types";
import { useResult } from "../core/use-job";
import { SolidTiles } from "../source/solid-tiles";
import { Dialog } from "../ui/dialog";
import { Notice } from "../ui/notice";
import { NumberInput } from "../ui/number-input";
import { attempt } from "../ui/toasts";
import { uploadsOf, type Picked, type Upload } from "./files";

export interface Draft {
  name: string;
  files: Upload[];
  /** The names that were in the library before. */
  taken: string[];
}

interface Reading {
  solid?: string;
  layer?: string;
  tile_size?: number;
  decimal?: string;
}

const SAMPLES_SHOWN = 6;
/** With room for a number, if the name is taken. */
const LONGEST_NAME = LIMITS.LONGEST_SOURCE_NAME - 20;

const pathOf = (name: string) => `sources/${encodeURIComponent(name)}` as const;

export async function beginDraft(picked: Picked): Promise<Draft> {
  const { saved, bundled } = await api("GET", "sources");
  const taken = [...saved, ...bundled].map(({ name }) => name);
  const plain = picked.name.slice(0, LONGEST_NAME).replace(/^run:|@(?=\d+$)/, "_");
  let name = plain;
  for (let number = 2; taken.includes(name); number++) name = `${plain} (${number})`;
  const files = await uploadsOf(picked.files);
  await api("PUT", pathOf(name), { files });
  return { name, files, taken };
}

async function finish({ name: drafted, files }: Draft, name: string, options: Reading, page: string): Promise<void> {
  if (name !== drafted || JSON.stringify(options) !== "{}") await api("PUT", pathOf(name), { files, options });
  if (name !== drafted) await api("DELETE", pathOf(drafted));
  goTo(page, { source: name });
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
  const given = Object.entries(reading).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  const described = useRequest(`${pathOf(draft.name)}?${new URLSearchParams(given)}`);
  const about = described.error ? undefined : described.data;
  if (about?.layers && about.layers.length > layers.length) setLayers(about.layers);
  const count = Math.min(SAMPLES_SHOWN, about?.rows ?? SAMPLES_SHOWN);
  const made = useResult(["generate"], about && { kind: "generate", source: draft.name, count, ...reading }).job
    ?.result;

  const has = (ending: RegExp) => draft.files.some((file) => ending.test(file.name));
  const cancel = () => {
    attempt(api("DELETE", pathOf(draft.name)));
    onClose();
  };
  useEffect(() => {
    if (isSaving) return;
    const abandon = () => {
      void fetch(apiLink(pathOf(draft.name)), { method: "DELETE", keepalive: true });
      onClose();
    };
    addEventListener("pagehide", abandon);
    return () => removeEventListener("pagehide", abandon);
  }, [draft, isSaving, onClose]);
  const accept = (event: Event) => {
    event.preventDefault();
    setSaving(true);
    attempt(
      finish(draft, name.trim(), reading, about?.content === "place" ? "worlds" : "explore")
        .then(onClose)
        .finally(() => setSaving(false)),
    );
  };
  const isPicture = about?.notes.some((note) => note.includes('"tile_size"')) ?? has(/\.png$/i);
  return (
    <Dialog title={`Import ${countOf(draft.files.length, "file")}`} isWide onClose={cancel}>
      <div class="row">
        <strong>{about ? summaryOf(about) : described.isLoading && "Reading…"}</strong>
        {layers.length > 1 && (
          <Choice label="Layer" value={reading.layer} choices={layers} onChange={(layer) => setReading({ layer })} />
        )}
        {(isPicture || reading.tile_size !== undefined) && (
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
        {(about?.content === "table" || described.error?.includes('"decimal"')) && (
          <Choice
            label="Decimal mark"
            value={reading.decimal}
            choices={["point", "comma"]}
            onChange={(decimal) => setReading({ decimal })}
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
          <SolidTiles tiles={about.tiles} onChange={(solid) => setReading({ ...reading, solid })} />
        )}
        {about && made && <Gallery samples={(made.samples ?? [made]).map((sample) => named(sample, about))} />}
      </div>
      <form class="row" onSubmit={accept}>
        <label class="inline-field">
          Name
          <input autofocus required size={28} value={name} onInput={(event) => setName(event.currentTarget.value)} />
        </label>
        {draft.taken.includes(name.trim()) && <span class="muted">This will be a new version of it.</span>}
        <button type="button" class="push" onClick={cancel}>
          Cancel
        </button>
        <button class="primary" disabled={!about || isSaving}>
          Import
        </button>
      </form>
    </Dialog>
  );
}
