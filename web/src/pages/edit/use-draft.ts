// The files in the editor. Until they are saved they are kept in this browser, so a reload or a stray click loses nothing.
import { useState } from "preact/hooks";
import type { Query } from "../../core/address";
import { useRequest } from "../../core/api";
import type { SourceFiles, TextFile } from "../../core/types";
import { personalKey } from "../../core/workspace";
import { showToast } from "../../ui/toasts";

export interface Draft {
  opened?: SourceFiles;
  error?: string;
  files: TextFile[];
  isChanged: boolean;
  edit: (name: string, text: string) => void;
  /** Forgets the changes, unless they have gone further than `saved`. */
  forget: (saved?: TextFile[]) => void;
}

/** The drafts for which the browser's storage had no room. */
const unstored = new Map<string, string>();

const recall = (key: string) => unstored.get(key) ?? localStorage.getItem(key);

function remember(key: string, files?: TextFile[]): void {
  unstored.delete(key);
  localStorage.removeItem(key);
  if (!files) return;
  try {
    localStorage.setItem(key, JSON.stringify(files));
  } catch {
    unstored.set(key, JSON.stringify(files));
    showToast("This browser has no room to keep your changes. Save before you reload or close it.", "error");
  }
}

function useOpened(query: Query, revision: unknown): { opened?: SourceFiles; error?: string } {
  const templates = useRequest(query.template && "templates").data;
  const { data, error } = useRequest(
    query.template ? undefined : `sources/${encodeURIComponent(query.source ?? "")}/files`,
    undefined,
    revision,
  );
  const text = query.template && templates?.[query.template];
  if (templates && !text) return { error: `There is no template called ${query.template}.` };
  if (!query.template || !text) return { opened: data, error };
  return {
    opened: { name: query.template, version: 0, files: [{ name: query.template, text }], options: {}, versions: [] },
  };
}

/** `revision` changes when the source has a new version. */
export function useDraft(query: Query, revision: unknown): Draft {
  const { opened, error } = useOpened(query, revision);
  const key = personalKey(`draft:${query.template ? `template:${query.template}` : query.source}`);
  const [, setCount] = useState(0);
  const stored = recall(key);
  const files = stored ? (JSON.parse(stored) as TextFile[]) : (opened?.files ?? []);
  const store = (next?: TextFile[]) => {
    remember(key, next);
    setCount((count) => count + 1);
  };
  // Once the server has the same text there is nothing to keep.
  if (stored && stored === JSON.stringify(opened?.files) && opened?.version) remember(key);
  return {
    opened,
    error,
    files,
    isChanged: JSON.stringify(files) !== JSON.stringify(opened?.files),
    edit: (name, text) => store(files.map((file) => (file.name === name ? { name, text } : file))),
    forget: (saved) => (!saved || recall(key) === JSON.stringify(saved)) && store(undefined),
  };
}
