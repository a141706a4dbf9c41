// A source's files: choosing the one on show, and adding, uploading, renaming and deleting them.
import { CircleAlert, FilePlus, FileUp, FolderUp, Pencil, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { problemsIn } from "../../code/code-editor";
import { countOf } from "../../core/format";
import type { SourceFiles, TextFile } from "../../core/types";
import { pickedFrom, pickFiles } from "../../import/files";
import { Confirm, Dialog } from "../../ui/dialog";
import { attempt, showToast } from "../../ui/toasts";
import { byPlace, problemWithName, readAsText } from "./file-names";

const MOST_TABS = 6;

interface NameProps {
  title: string;
  action: string;
  initial: string;
  taken: string[];
  onName: (name: string) => void;
  onClose: () => void;
}

function NameDialog({ title, action, initial, taken, onName, onClose }: NameProps) {
  const [typed, setTyped] = useState(initial);
  const name = typed.trim();
  const problem = problemWithName(name, taken);
  const submit = (event: Event) => {
    event.preventDefault();
    onName(name);
    onClose();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <label class="field">
          File name
          <input
            value={typed}
            placeholder="rooms/shapes.lua"
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <div class="row">
          <span class="file-problem" role="alert">
            {name && problem}
          </span>
          <button type="button" class="push" onClick={onClose}>
            Cancel
          </button>
          <button class="primary" disabled={!!problem}>
            {action}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

interface FileBarProps {
  files: TextFile[];
  others: SourceFiles["others"];
  shown: string;
  problem?: string;
  onShow: (name: string) => void;
  /** Absent for a viewer. */
  onChange?: (files: TextFile[]) => void;
}

export function FileBar({ files, others = [], shown, problem = "", onShow, onChange }: FileBarProps) {
  const [asking, setAsking] = useState<"add" | "rename" | "delete">();
  const names = [...files.map(({ name }) => name), ...others];
  const listed = [...files].sort(byPlace);
  const hasError = (name: string) => problemsIn(problem, name).length > 0;
  const close = () => setAsking(undefined);
  const change = (next: TextFile[], toShow: string) => {
    onChange?.(next);
    onShow(toShow);
  };
  const upload = async (picked: FileList) => {
    const { texts, unread } = await readAsText(pickedFrom(picked), files);
    if (unread.length > 0)
      showToast(
        `Left out, being large or not text: ${unread.slice(0, 3).join(", ")}${unread.length > 3 ? " and more" : ""}. Import a folder in the Library takes any file.`,
        "error",
      );
    const kept = files.filter(({ name }) => !texts.some((each) => each.name === name));
    if (kept.length < files.length) showToast(`${countOf(files.length - kept.length, "file")} replaced.`);
    if (texts[0]) change([...kept, ...texts], texts[0].name);
  };
  const tools = [
    { label: "Add a file", Icon: FilePlus, use: () => setAsking("add") },
    { label: "Upload files", Icon: FileUp, use: () => pickFiles(false, (picked) => attempt(upload(picked))) },
    { label: "Upload a folder", Icon: FolderUp, use: () => pickFiles(true, (picked) => attempt(upload(picked))) },
    { label: `Rename ${shown}`, Icon: Pencil, use: () => setAsking("rename"), needsSeveral: true },
    { label: `Delete ${shown}`, Icon: Trash2, use: () => setAsking("delete"), needsSeveral: true },
  ].filter(({ needsSeveral }) => onChange && (files.length > 1 || !needsSeveral));
  if (names.length === 1 && !onChange) return null;
  return (
    <div class="file-bar">
      <div class="file-list" role="group" aria-label="Files">
        {listed.length > MOST_TABS ? (
          <select aria-label="File" value={shown} onChange={(event) => onShow(event.currentTarget.value)}>
            {listed.map(({ name }) => (
              <option key={name} value={name}>
                {name}
                {hasError(name) && " (error)"}
              </option>
            ))}
          </select>
        ) : (
          listed.map(({ name }) => (
            <button key={name} class="quiet" aria-current={name === shown} onClick={() => onShow(name)}>
              {name}
              {hasError(name) && <CircleAlert role="img" aria-label="has an error" />}
            </button>
          ))
        )}
        {others.length > 0 && (
          <span class="muted" title={others.slice(0, 30).join("\n")}>
            and {countOf(others.length, "file")} that cannot be edited here
          </span>
        )}
      </div>
      {tools.map(({ label, Icon, use }) => (
        <button key={label} class="icon" title={label} aria-label={label} onClick={use}>
          <Icon />
        </button>
      ))}
      {asking === "add" && (
        <NameDialog
          title="Add a file"
          action="Add"
          initial=""
          taken={names}
          onName={(name) => change([...files, { name, text: "" }], name)}
          onClose={close}
        />
      )}
      {asking === "rename" && (
        <NameDialog
          title={`Rename ${shown}`}
          action="Rename"
          initial={shown}
          taken={names.filter((name) => name !== shown)}
          onName={(name) =>
            change(
              files.map((file) => (file.name === shown ? { ...file, name } : file)),
              name,
            )
          }
          onClose={close}
        />
      )}
      {asking === "delete" && (
        <Confirm
          title={`Delete ${shown}?`}
          action="Delete"
          onConfirm={() => onChange?.(files.filter(({ name }) => name !== shown))}
          onClose={close}
        >
          It stays in the versions that you have saved, but changes to it since then are lost.
        </Confirm>
      )}
    </div>
  );
}
