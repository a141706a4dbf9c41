// The files in the editor. Changes know which text they began from, and so never cover, or save over, any other.
import { useEffect, useReducer, useRef } from "preact/hooks";
import type { Query } from "../../core/address";
import { api, ApiError, useRequest } from "../../core/api";
import type { SavedSource, SourceFiles, TextFile } from "../../core/types";
import { useIsMember } from "../../core/workspace";
import { commitFields } from "../../ui/typed-field";
import { forget, isSame, newSlot, recall, remember, type Changes, type StoredChanges } from "./stored-drafts";

export interface Draft {
  opened?: SourceFiles;
  error?: string;
  /** Its source can no longer be opened, so these changes are all that is left of it. */
  isOrphaned: boolean;
  files: TextFile[];
  isChanged: boolean;
  /** Absent for a viewer. */
  edit?: (name: string, text: string) => void;
  /** For adding, renaming and deleting. Absent for a viewer. */
  setFiles?: (files: TextFile[]) => void;
  /** Gives what is wrong with what was saved, if anything. */
  save: (name: string) => Promise<string | undefined>;
  discard: () => void;
  discardConflicting: () => void;
  /** Changes that began from other text than is saved now. They are on show if that was saved while they were typed. */
  conflicting?: TextFile[];
  /** Makes those, or what they have been edited into, changes to what is saved now. */
  keep: (files: TextFile[]) => void;
}

interface State {
  slot: string;
  changes?: Changes;
  /** What this window last saved. For a moment that is newer than what it has opened. */
  base?: SavedSource;
  /** Other changes than those on show: of another window, or to an earlier text. */
  setAside: StoredChanges[];
  opened?: SourceFiles;
}

const CONFLICT = 409;

function useOpened(query: Query, revision: unknown): { opened?: SourceFiles; error?: string; reload: () => void } {
  const templates = useRequest(query.template && "templates").data;
  const { data, error, reload } = useRequest(
    query.template ? undefined : `sources/${encodeURIComponent(query.source ?? "")}/files`,
    undefined,
    revision,
  );
  const text = query.template && templates?.[query.template];
  if (templates && !text) return { error: `There is no template called ${query.template}.`, reload };
  if (!query.template || !text) return { opened: data, error, reload };
  return {
    opened: { name: query.template, version: 0, files: [{ name: query.template, text }], options: {}, versions: [] },
    reload,
  };
}

/** Takes up the stored changes that began from this text, and sets the others aside. */
function restore(state: State, name: string, opened: SourceFiles): void {
  for (const stored of recall(name)) {
    const isKnown = [opened, state.changes, ...state.setAside].some((each) => isSame(each?.files, stored.files));
    if (isKnown || isSame(stored.files, stored.from)) forget(stored.slot);
    else if (state.changes || (opened.version > 0 && !isSame(stored.from, opened.files))) state.setAside.push(stored);
    else {
      forget(stored.slot);
      remember(state.slot, (state.changes = stored));
    }
  }
}

/** A source that is gone opens as a new one, if there are changes to it. */
function remainsOf(name: string): SourceFiles | undefined {
  const [stored] = recall(name);
  const files = stored?.from ?? stored?.files.map((file) => ({ ...file, text: "" }));
  return files && { name, version: 0, files, options: {}, versions: [] };
}

/** `revision` changes when the source has a new version. */
export function useDraft(query: Query, revision: unknown): Draft {
  const loaded = useOpened(query, revision);
  const isMember = useIsMember();
  const draftName = query.template ? `template:${query.template}` : (query.source ?? "");
  const state = useRef<State>({ slot: newSlot(draftName), setAside: [] }).current;
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);

  const first = state.opened ? undefined : (loaded.opened ?? (loaded.error && isMember && remainsOf(draftName)));
  if (first && isMember) restore(state, draftName, first);
  // A source that is deleted under someone's changes stays open, and they can save it again.
  state.opened = loaded.opened ?? (first || state.opened);
  const { opened, changes, base } = state;
  const [setAside] = state.setAside;
  const isCaughtUp = opened && (!base || (opened.versions[0]?.saved ?? 0) >= base.saved);
  const isOvertaken =
    !!changes &&
    !!isCaughtUp &&
    opened.version > 0 &&
    !isSame(changes.from, opened.files) &&
    !isSame(changes.files, opened.files);
  const files = changes?.files ?? opened?.files ?? [];

  const change = (next?: Changes) => {
    state.changes = next;
    if (next) remember(state.slot, next);
    else forget(state.slot);
    redraw();
  };
  useEffect(() => {
    if (changes && isCaughtUp && isSame(changes.files, opened.files)) change();
  });
  // A window that opened later may have taken these changes up, and gone on from them.
  useEffect(() => {
    const leave = () =>
      state.changes && !isSame(state.changes.files, state.changes.from) && remember(state.slot, state.changes);
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
    };
  }, [state]);

  const dropAside = () => {
    if (setAside) forget(setAside.slot);
    state.setAside.shift();
    redraw();
  };
  const save = async (name: string) => {
    commitFields();
    if (!opened) return;
    if (isOvertaken) throw new Error(`${name} has been saved again since you began. Compare the two first.`);
    const sent = state.changes?.files ?? opened.files;
    const isNew = opened.version === 0;
    const named = (list: TextFile[]) => (isNew && list.length === 1 ? list.map(({ text }) => ({ name, text })) : list);
    const saved = await api("PUT", `sources/${encodeURIComponent(name)}`, {
      files: named(sent),
      ...(opened.others && {
        kept: opened.others.filter((other) => !sent.some((file) => file.name === other)),
        kept_from: `${opened.name}@${opened.version}`,
      }),
      options: opened.options,
      based_on: isNew ? "" : ((isCaughtUp ? opened.versions[0] : base)?.hash ?? ""),
    }).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === CONFLICT) loaded.reload();
      throw error;
    });
    const typedSince = state.changes && !isSame(state.changes.files, sent) ? state.changes.files : undefined;
    if (opened.version === opened.versions[0]?.version) {
      state.base = saved;
      change({ files: typedSince ?? sent, from: sent });
    } else {
      // The editor now moves on to the newest version, and what has been typed meanwhile goes with it.
      change();
      if (typedSince) remember(newSlot(name), { files: named(typedSince), from: named(sent) });
    }
    return saved.problem;
  };
  const setFiles = (next: TextFile[]) =>
    change({ files: next, from: state.changes ? state.changes.from : opened?.files });
  const edit = (name: string, text: string) =>
    setFiles((state.changes?.files ?? opened?.files ?? []).map((file) => (file.name === name ? { name, text } : file)));
  return {
    opened,
    error: changes ? undefined : loaded.error,
    isOrphaned: !!changes && !!loaded.error,
    files,
    isChanged: !isSame(files, changes?.from ?? opened?.files),
    edit: isMember ? edit : undefined,
    setFiles: isMember ? setFiles : undefined,
    save,
    discard: () => change(),
    discardConflicting: () => (setAside && !isOvertaken ? dropAside() : change()),
    conflicting: isOvertaken ? files : setAside?.files,
    keep: (kept) => {
      if (!isOvertaken) dropAside();
      if (!isOvertaken && changes) {
        const replaced = { ...changes, slot: newSlot(draftName) };
        remember(replaced.slot, replaced);
        state.setAside.push(replaced);
      }
      change({ files: kept, from: opened?.files });
    },
  };
}
