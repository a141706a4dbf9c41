// Reading what was dropped or picked: files, and folders with all that is in them.
import { LIMITS } from "../core/limits";

export interface NamedFile {
  name: string;
  file: File;
}

export interface Picked {
  /** What to call them as a source. */
  name: string;
  files: NamedFile[];
}

const ROOM_FOR_NAMES_MEGABYTES = 12;
/** An upload travels as base64, with its names. */
const MOST_MEGABYTES = (LIMITS.MAX_UPLOAD_BYTES / 2 ** 20) * (3 / 4) - ROOM_FOR_NAMES_MEGABYTES;
const PIECE = 0x8000;

async function filesIn(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile)
    return [
      {
        name: entry.fullPath.slice(1),
        file: await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends)),
      },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: NamedFile[] = [];
  // A reader gives a folder's entries a hundred at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (entries.length === 0) return found;
    for (const files of await Promise.all(entries.map(filesIn))) files.forEach((file) => found.push(file));
  }
}

/** Files in one folder take its name, and are named from within it, as they are on the command line. */
function gather(all: NamedFile[]): Picked {
  const files = all.filter(({ name }) => !/(^|\/)(\.|__MACOSX\/)/.test(name));
  const [first] = files;
  if (!first) throw new Error("There are no files in that.");
  const megabytes = files.reduce((sum, { file }) => sum + file.size, 0) / 2 ** 20;
  if (megabytes > MOST_MEGABYTES)
    throw new Error(
      `That is ${Math.ceil(megabytes)} MB, and an import may be at most ${MOST_MEGABYTES} MB. Try a zip.`,
    );
  const [folder = ""] = first.name.split("/");
  if (files.every(({ name }) => name.startsWith(`${folder}/`)))
    return { name: folder, files: files.map(({ name, file }) => ({ name: name.slice(folder.length + 1), file })) };
  return { name: files.length === 1 ? first.name : `${first.file.name} and ${files.length - 1} more`, files };
}

export function pickedFrom(list: FileList): Picked {
  return gather([...list].map((file) => ({ name: file.webkitRelativePath || file.name, file })));
}

export async function droppedIn({ items, files }: DataTransfer): Promise<Picked> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length > 0 ? gather((await Promise.all(entries.map(filesIn))).flat()) : pickedFrom(files);
}

export type Upload = { name: string } & ({ text: string } | { base64: string });

const DECODER = new TextDecoder("utf-8", { ignoreBOM: true });

/** Text that comes through unharmed goes as it is, which is smaller, and quicker at both ends. */
function encode(name: string, bytes: Uint8Array): Upload {
  const decoded = bytes.includes(0) ? undefined : DECODER.decode(bytes);
  if (decoded !== undefined && !decoded.includes("\ufffd")) return { name, text: decoded };
  let text = "";
  for (let start = 0; start < bytes.length; start += PIECE)
    text += String.fromCharCode(...bytes.subarray(start, start + PIECE));
  return { name, base64: btoa(text) };
}

/** Thousands of files are read much sooner as one blob than one by one. */
export async function uploadsOf(files: NamedFile[]): Promise<Upload[]> {
  const all = new Uint8Array(await new Blob(files.map(({ file }) => file)).arrayBuffer());
  let end = 0;
  return files.map(({ name, file }) => encode(name, all.subarray(end, (end += file.size))));
}
