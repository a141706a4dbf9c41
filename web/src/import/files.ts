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

const MOST_MEGABYTES = LIMITS.MAX_SOURCE_BYTES / 2 ** 20;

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
    throw new Error(`That is ${Math.ceil(megabytes)} MB, and an import may be at most ${MOST_MEGABYTES} MB.`);
  if (files.length > LIMITS.MAX_SOURCE_FILES)
    throw new Error(`An import may have at most ${LIMITS.MAX_SOURCE_FILES.toLocaleString("en")} files.`);
  const [folder = ""] = first.name.split("/");
  if (files.every(({ name }) => name.startsWith(`${folder}/`)))
    return { name: folder, files: files.map(({ name, file }) => ({ name: name.slice(folder.length + 1), file })) };
  return { name: files.length === 1 ? first.name : `${first.file.name} and ${files.length - 1} more`, files };
}

/** Opens the browser's own dialog. */
export function pickFiles(isFolder: boolean, onPick: (list: FileList) => void): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: true,
    webkitdirectory: isFolder,
  });
  input.onchange = () => onPick(input.files ?? new DataTransfer().files);
  input.click();
}

export function pickedFrom(list: FileList): Picked {
  return gather([...list].map((file) => ({ name: file.webkitRelativePath || file.name, file })));
}

export async function droppedIn({ items, files }: DataTransfer): Promise<Picked> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length > 0 ? gather((await Promise.all(entries.map(filesIn))).flat()) : pickedFrom(files);
}
