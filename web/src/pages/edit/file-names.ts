// The names of a source's files, and files from the disk as the editor holds them.
import { LIMITS } from "../../core/limits";
import type { SourceFiles, TextFile } from "../../core/types";
import type { Picked } from "../../import/files";

const depthOf = ({ name }: TextFile) => name.split("/").length;

/** Those at the top come first. */
export const byPlace = (one: TextFile, other: TextFile) =>
  Number(depthOf(one) > 1) - Number(depthOf(other) > 1) || one.name.localeCompare(other.name, "en", { numeric: true });

const ENTRY_SIGNS = [/^\s*(RF_GENERATOR|function generate\b)/m, /^\s*(int|void)\s+main\s*\(/m];

/** The one to show first. */
export function entryOf({ files, options }: SourceFiles): string | undefined {
  const topmost = [...files].sort((one, other) => depthOf(one) - depthOf(other));
  const found = [
    files.find(({ name }) => "main" in options && name === options.main),
    ...ENTRY_SIGNS.map((sign) => topmost.find(({ text }) => sign.test(text))),
    topmost.find(({ name }) => name.endsWith("main.lua")),
  ];
  return found.find(Boolean)?.name;
}

export function problemWithName(name: string, taken: string[]): string | undefined {
  if (name.includes("\\")) return "Put / between folders.";
  if (name.split("/").some((part) => !part || part.startsWith(".")))
    return "No part of a name may be empty, or begin with a dot.";
  if (taken.includes(name)) return "There is a file of that name.";
  if (taken.some((each) => each.startsWith(`${name}/`) || name.startsWith(`${each}/`)))
    return "A file and a folder cannot have the same name.";
}

async function textOf(file: File): Promise<string | undefined> {
  if (file.size > LIMITS.LARGEST_EDITED_FILE) return;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    return text.includes("\0") ? undefined : text;
  } catch {
    return;
  }
}

/** A folder joins the source under its name, unless it is the source's own folder again. */
export async function readAsText(picked: Picked, present: TextFile[]) {
  const isInFolder = picked.files.some(({ file }) => file.webkitRelativePath);
  const isSourceItself = picked.files.some(
    ({ name }) => name !== "init.lua" && present.some((each) => each.name === name),
  );
  const folder = isInFolder && !isSourceItself ? `${picked.name}/` : "";
  if (picked.files.length + present.length > LIMITS.MOST_EDITED_FILES)
    throw new Error(`The editor holds at most ${LIMITS.MOST_EDITED_FILES} files. Import the folder in the Library.`);
  const read = await Promise.all(
    picked.files.map(async ({ name, file }) => ({ name: folder + name, text: await textOf(file) })),
  );
  return {
    texts: read.flatMap(({ name, text }) => (text === undefined ? [] : [{ name, text }])),
    unread: read.filter(({ text }) => text === undefined).map(({ name }) => name),
  };
}
