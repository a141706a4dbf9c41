// Unsaved changes, kept in this browser so that a reload or a stray click loses nothing.
import type { TextFile } from "../../core/types";
import { showToast } from "../../ui/toasts";

export interface Changes {
  files: TextFile[];
  /** The text that they began from. */
  from?: TextFile[];
}

/** Those for which the browser's storage had no room. */
const unstored = new Map<string, string>();

const textAt = (key: string) => unstored.get(key) ?? localStorage.getItem(key);

export function recall(key: string): Changes | undefined {
  const stored = JSON.parse(textAt(key) ?? "null") as Changes | TextFile[] | null;
  return Array.isArray(stored) ? { files: stored } : (stored ?? undefined);
}

export function remember(key: string, { files, from }: Changes): void {
  const text = JSON.stringify({ files, from });
  unstored.delete(key);
  try {
    localStorage.setItem(key, text);
  } catch {
    localStorage.removeItem(key);
    unstored.set(key, text);
    showToast("This browser has no room to keep your changes. Save before you reload or close it.", "error");
  }
}

/** Another window may have kept other changes there since, and those stay. */
export function forget(key: string, { files }: Changes): void {
  if (!isSame(recall(key)?.files, files)) return;
  unstored.delete(key);
  localStorage.removeItem(key);
}

export const isSame = (one?: TextFile[], other?: TextFile[]) => JSON.stringify(one) === JSON.stringify(other);
