import { Save } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { changeView, goTo } from "../../core/address";
import { formatTime } from "../../core/format";
import { LIMITS } from "../../core/limits";
import type { Library, SourceFiles } from "../../core/types";
import { Notice } from "../../ui/notice";
import { attempt, showToast } from "../../ui/toasts";
import { CompareVersions } from "../check/compare-versions";
import { ConflictNotice } from "./conflict";
import type { Draft } from "./use-draft";

function splitName(name: string): [stem: string, ending: string] {
  const dot = name.includes(".") ? name.lastIndexOf(".") : name.length;
  return [name.slice(0, dot), name.slice(dot)];
}

function freeStem(fileName: string, library?: Library): string {
  const [stem, ending] = splitName(fileName);
  const isTaken = (candidate: string) => library?.saved.some(({ name }) => name === candidate + ending);
  let candidate = `my-${stem}`;
  for (let number = 2; isTaken(candidate); number++) candidate = `my-${stem}-${number}`;
  return candidate;
}

function VersionSelect({ opened }: { opened: SourceFiles }) {
  const open = (version: number) =>
    changeView({ source: version === opened.versions[0]?.version ? opened.name : `${opened.name}@${version}` });
  return (
    <select aria-label="Version" value={opened.version} onChange={(event) => open(Number(event.currentTarget.value))}>
      {opened.versions.map(({ version, saved }) => (
        <option key={version} value={version}>
          Version {version}, {formatTime(saved)}
        </option>
      ))}
    </select>
  );
}

export function SaveBar({ draft, opened, library }: { draft: Draft; opened: SourceFiles; library?: Library }) {
  const isNew = opened.version === 0;
  const firstFile = opened.files[0]?.name ?? opened.name;
  const [typed, setTyped] = useState<string>();
  const stem = typed ?? freeStem(firstFile, library);
  const [, ending] = splitName(firstFile);
  const typedName = stem.trim();
  const name = !isNew ? opened.name : typedName.endsWith(ending) ? typedName : typedName + ending;
  const isNewest = opened.version === opened.versions[0]?.version;

  const save = async () => {
    if (!typedName) throw new Error("Give it a name first.");
    if (/[/\\]/.test(name)) throw new Error("A name cannot have a slash in it.");
    const problem = await draft.save(name);
    if (problem) showToast(problem, "error");
    if (!isNewest) goTo("edit", { source: name });
  };
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (draft.edit) attempt(save());
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  if (!draft.edit)
    return (
      <div class="row">
        <h1>{opened.name}</h1>
        {!isNew && <VersionSelect opened={opened} />}
        <CompareVersions opened={opened} />
        <span class="muted push">As a viewer, you can only read it.</span>
      </div>
    );
  return (
    <>
      <div class="row">
        <h1 class={isNew ? "unseen" : undefined}>{name}</h1>
        {isNew ? (
          <label class="inline-field name-field">
            Name
            <input
              value={stem}
              maxLength={LIMITS.LONGEST_SOURCE_NAME}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
            {!typedName.endsWith(ending) && ending}
          </label>
        ) : (
          <VersionSelect opened={opened} />
        )}
        <CompareVersions opened={opened} />
        <span class="push" />
        {draft.isChanged && (
          <button class="quiet" onClick={draft.discard}>
            Discard changes
          </button>
        )}
        <button
          class={draft.isChanged || !isNewest ? "primary" : undefined}
          title="Ctrl+S"
          onClick={() => attempt(save())}
        >
          <Save /> {isNew || isNewest ? "Save" : "Save as the newest"}
        </button>
      </div>
      {draft.isOrphaned && (
        <Notice tone="warning">{opened.name} can no longer be opened. These are your unsaved changes to it.</Notice>
      )}
      <ConflictNotice draft={draft} opened={opened} />
    </>
  );
}
