// The ways in: dropping files anywhere on the page, and buttons that pick them.
import "./import.css";
import { FolderUp, Upload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { SharedValue, useShared } from "../core/shared-value";
import { attempt } from "../ui/toasts";
import { droppedIn, pickedFrom, pickFiles, type Picked } from "./files";
import { beginDraft, ImportDialog, type Draft } from "./import-dialog";

const draft = new SharedValue<Draft | undefined>(undefined);
const isReading = new SharedValue(false);
const percentSent = new SharedValue(0);

function begin(pick: () => Picked | Promise<Picked>): void {
  if (draft.value ?? isReading.value) return;
  const read = async () =>
    (draft.value = await beginDraft(await pick(), (share) => (percentSent.value = Math.floor(100 * share))));
  percentSent.value = 0;
  isReading.value = true;
  attempt(read().finally(() => (isReading.value = false)));
}

export function ImportButtons() {
  const pick = (isFolder: boolean) => pickFiles(isFolder, (list) => begin(() => pickedFrom(list)));
  return (
    <>
      <button onClick={() => pick(false)} title="Or drop them anywhere on the page">
        <Upload /> Import files
      </button>
      <button onClick={() => pick(true)}>
        <FolderUp /> Import a folder
      </button>
    </>
  );
}

/** A page that has its own use for dropped files prevents the drop's default, and is left to it. */
export function DropTarget() {
  const shown = useShared(draft);
  const isBusy = useShared(isReading);
  const percent = useShared(percentSent);
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const isOurs = (event: DragEvent) => !event.defaultPrevented && event.dataTransfer?.types.includes("Files");
    const over = (event: DragEvent) => {
      setOver(!!isOurs(event));
      if (isOurs(event)) event.preventDefault();
    };
    const drop = (event: DragEvent) => {
      const { dataTransfer } = event;
      setOver(false);
      if (!dataTransfer || !isOurs(event)) return;
      event.preventDefault();
      begin(() => droppedIn(dataTransfer));
    };
    const listening = new AbortController();
    addEventListener("dragover", over, listening);
    addEventListener("dragleave", (event) => event.relatedTarget ?? setOver(false), listening);
    addEventListener("drop", drop, listening);
    return () => listening.abort();
  }, []);
  return (
    <>
      {(isOver || isBusy) && (
        <div class="drop-target" role="status">
          <div class="card empty">
            <h2>{isBusy ? `Sending the files… ${percent}%` : "Drop to import"}</h2>
            Text levels, arrays, Tiled, LDtk or PNG maps, Minecraft worlds, tables of metrics, or a generator: as files,
            a folder or a zip.
          </div>
        </div>
      )}
      {shown && <ImportDialog draft={shown} onClose={() => (draft.value = undefined)} />}
    </>
  );
}
