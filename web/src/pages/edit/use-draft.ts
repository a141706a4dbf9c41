// The files in the editor. Changes know which text they began from, and so never cover, or save over, any other.
import { useEffect, useReducer, useRef } from "preact/hooks";
import type { Query } from "../../core/address";
import { api, ApiError, useRequest } from "../../core/api";
import type { SavedSource, SourceFiles, TextFile } from "../../core/types";
import { personalKey, useIsMember } from "../../core/workspace";
import { commitFields } from "../../ui/typed-field";
import { forget, isSame, recall, remember, type Changes } from "./stored-drafts";

export interface Draft {
  opened?: SourceFiles;
  error?: string;
  files: TextFile[];
  isChanged: boolean;
  /** Absent for a viewer. */
  edit?: (name: string, text: string) => void;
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
  changes?: Changes;
  /** What this window last saved. For a moment that is newer than what it has opened. */
  base?: SavedSource;
  /** Changes from an earlier visit that do not fit. */
  setAside?: Changes;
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

/** `revision` changes when the source has a new version. */
export function useDraft(query: Query, revision: unknown): Draft {
  const loaded = useOpened(query, revision);
  const isMember = useIsMember();
  const key = personalKey(`draft:${query.template ? `template:${query.template}` : query.source}`);
  const asideKey = `${key}:aside`;
  const state = useRef<State>({}).current;
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);

  if (loaded.opened && !state.opened && isMember) {
    const stored = recall(key);
    const fits = stored && (loaded.opened.version === 0 || isSame(stored.from, loaded.opened.files));
    if (stored && !fits) forget(key, stored);
    if (stored && !fits && !isSame(stored.files, loaded.opened.files)) remember(asideKey, stored);
    Object.assign(state, { changes: fits ? stored : undefined, setAside: recall(asideKey) });
  }
  // A source that is deleted under someone's changes stays open, and they can save it again.
  state.opened = loaded.opened ?? state.opened;
  const { opened, changes, base, setAside } = state;
  const isCaughtUp = opened && (!base || (opened.versions[0]?.saved ?? 0) >= base.saved);
  const isOvertaken =
    !!changes &&
    !!isCaughtUp &&
    opened.version > 0 &&
    !isSame(changes.from, opened.files) &&
    !isSame(changes.files, opened.files);
  const files = changes?.files ?? opened?.files ?? [];

  const change = (next?: Changes) => {
    if (state.changes) forget(key, state.changes);
    state.changes = next;
    if (next) remember(key, next);
    redraw();
  };
  useEffect(() => {
    if (changes && isCaughtUp && isSame(changes.files, opened.files)) change();
  });
  // Two windows share one place in the storage, so the one that goes last leaves its changes there.
  useEffect(() => {
    const leave = () =>
      state.changes && !isSame(state.changes.files, state.changes.from) && remember(key, state.changes);
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
    };
  }, [key, state]);

  const dropAside = () => {
    if (state.setAside) forget(asideKey, state.setAside);
    state.setAside = undefined;
    redraw();
  };
  const save = async (name: string) => {
    commitFields();
    if (!opened) return;
    if (isOvertaken) throw new Error(`${name} has been saved again since you began. Compare the two first.`);
    const sent = state.changes?.files ?? opened.files;
    const isNew = opened.version === 0;
    const named = (list: TextFile[]) => (isNew ? list.map(({ text }) => ({ name, text })) : list);
    const saved = await api("PUT", `sources/${encodeURIComponent(name)}`, {
      files: named(sent),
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
      if (typedSince) remember(personalKey(`draft:${name}`), { files: named(typedSince), from: named(sent) });
    }
    return saved.problem;
  };
  const edit = (name: string, text: string) => {
    const { files: before = [], from } = state.changes ?? { files: opened?.files, from: opened?.files };
    change({ files: before.map((file) => (file.name === name ? { name, text } : file)), from });
  };
  return {
    opened,
    error: changes ? undefined : loaded.error,
    files,
    isChanged: !isSame(files, changes?.from ?? opened?.files),
    edit: isMember ? edit : undefined,
    save,
    discard: () => change(),
    discardConflicting: () => (setAside && !isOvertaken ? dropAside() : change()),
    conflicting: isOvertaken ? files : setAside?.files,
    keep: (kept) => {
      if (!isOvertaken) dropAside();
      change({ files: kept, from: opened?.files });
    },
  };
}
