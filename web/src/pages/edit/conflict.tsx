// Two texts of one source: what is saved, and changes that began from something else.
import { useState } from "preact/hooks";
import { CodeEditor } from "../../code/code-editor";
import { formatTime } from "../../core/format";
import type { SourceFiles, TextFile } from "../../core/types";
import { Dialog } from "../../ui/dialog";
import { Notice } from "../../ui/notice";
import type { Draft } from "./use-draft";

interface BothProps {
  draft: Draft;
  opened: SourceFiles;
  own: TextFile[];
  onClose: () => void;
}

function BothTexts({ draft, opened, own, onClose }: BothProps) {
  const [files, setFiles] = useState(own);
  const savedText = (name: string) => opened.files.find((file) => file.name === name)?.text ?? "";
  const end = (choose: () => void) => () => {
    choose();
    onClose();
  };
  return (
    <Dialog title={`Two texts of ${opened.name}`} isWide onClose={onClose}>
      <p class="muted">Take into yours whatever you want of the saved one. Every saved version stays in the list.</p>
      {own
        .filter(({ name, text }) => text !== savedText(name))
        .map(({ name }) => (
          <div key={name} class="both-texts">
            <section class="stack" aria-label={`Saved ${name}`}>
              <h3>
                Version {opened.version}
                {own.length > 1 && ` of ${name}`}
              </h3>
              <CodeEditor fileName={name} text={savedText(name)} />
            </section>
            <section class="stack" aria-label={`Your ${name}`}>
              <h3>Yours</h3>
              <CodeEditor
                fileName={name}
                text={files.find((file) => file.name === name)?.text ?? ""}
                onChange={(text) => setFiles(files.map((file) => (file.name === name ? { name, text } : file)))}
              />
            </section>
          </div>
        ))}
      <div class="row">
        <button class="push" onClick={end(draft.discardConflicting)}>
          Discard mine
        </button>
        <button class="primary" onClick={end(() => draft.keep(files))}>
          Go on with mine
        </button>
      </div>
    </Dialog>
  );
}

export function ConflictNotice({ draft, opened }: { draft: Draft; opened: SourceFiles }) {
  const [isOpen, setOpen] = useState(false);
  const own = draft.conflicting;
  if (!own) return null;
  const saved = opened.versions[0]?.saved;
  return (
    <Notice tone="warning">
      <div class="row">
        {own === draft.files
          ? `Version ${opened.version} was saved elsewhere${saved ? ` at ${formatTime(saved)}` : ""}, while you were editing.`
          : "You left unsaved changes, in another window or to an earlier text of this name."}
        <button class="push" onClick={() => setOpen(true)}>
          Compare the two
        </button>
      </div>
      {isOpen && <BothTexts draft={draft} opened={opened} own={own} onClose={() => setOpen(false)} />}
    </Notice>
  );
}
