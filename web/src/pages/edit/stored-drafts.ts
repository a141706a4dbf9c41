// Unsaved changes, kept in this browser so that a reload or a stray click loses nothing. Each editor has a slot of its own.
import type { TextFile } from "../../core/types";
import { personalKey } from "../../core/workspace";
import { showToast } from "../../ui/toasts";

export interface Changes {
  files: TextFile[];
  /** The text that they began from. */
  from?: TextFile[];
}

export interface StoredChanges extends Changes {
  slot: string;
  at?: number;
}

/** Those for which the browser's storage had no room. */
const unstored = new Map<string, string>();

const prefixOf = (name: string) => personalKey(`draft:${name}`);
const slotsOf = (prefix: string) =>
  [...Object.keys(localStorage), ...unstored.keys()].filter((slot) => slot.startsWith(prefix));
const withoutId = (slot: string) => slot.replace(/\n.*/, "");

export const newSlot = (name: string) => `${prefixOf(name)}\n${Math.random()}`;

/** What this window last changed is first, and then the newest. */
export function recall(name: string): StoredChanges[] {
  const own = sessionStorage.getItem(prefixOf(name));
  return slotsOf(prefixOf(name))
    .filter((slot) => withoutId(slot) === prefixOf(name))
    .map((slot): StoredChanges => {
      const stored = JSON.parse(unstored.get(slot) ?? localStorage.getItem(slot) ?? "[]") as Changes | TextFile[];
      return { ...(Array.isArray(stored) ? { files: stored } : stored), slot };
    })
    .sort((one, other) => Number(other.slot === own) - Number(one.slot === own) || (other.at ?? 0) - (one.at ?? 0));
}

/** The sources that have unsaved changes, each as it was opened. */
export function changedSources(): string[] {
  const names = slotsOf(prefixOf("")).map((slot) => withoutId(slot).slice(prefixOf("").length));
  return [...new Set(names)].filter((name) => !name.startsWith("template:"));
}

export function remember(slot: string, { files, from }: Changes): void {
  const text = JSON.stringify({ files, from, at: Date.now() });
  unstored.delete(slot);
  try {
    localStorage.setItem(slot, text);
    sessionStorage.setItem(withoutId(slot), slot);
  } catch {
    localStorage.removeItem(slot);
    unstored.set(slot, text);
    showToast("This browser has no room to keep your changes. Save before you reload or close it.", "error");
  }
}

export function forget(slot: string): void {
  unstored.delete(slot);
  localStorage.removeItem(slot);
}

const inOrder = (files?: TextFile[]) =>
  files
    ?.map(({ name, text }) => JSON.stringify([name, text]))
    .sort()
    .join();

/** The server keeps files in an order of its own. */
export const isSame = (one?: TextFile[], other?: TextFile[]) => inOrder(one) === inOrder(other);
