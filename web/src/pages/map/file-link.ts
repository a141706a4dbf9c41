// Staying linked to a file on the designer's disk, in browsers that allow it. A change to the file is read in, and a
// change to the map is written out, but never over anything that has not been read.
import { useEffect } from "preact/hooks";
import { api, messageOf } from "../../core/api";
import { SharedValue, useShared } from "../../core/shared-value";
import { showToast } from "../../ui/toasts";
import { isBadRequest, outboxFor, PEN, type OpenMap } from "./use-map";

const LOOK_MILLISECONDS = 500;

type Picker = (options?: object) => Promise<FileSystemFileHandle[]>;
type Handle = FileSystemFileHandle & { requestPermission?: (options: object) => Promise<string> };

export const pickFile = () => (window as { showOpenFilePicker?: Picker }).showOpenFilePicker;

export async function encode(file: Blob): Promise<string> {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(file));
  return (reader.result as string).split(",").at(-1) ?? "";
}

export const decode = (base64: string) => new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);

export interface LinkState {
  isLinked?: boolean;
  /** The map has been written, and the game's editor has not saved since. */
  needsReload?: boolean;
  problem?: string;
}

class FileLink extends SharedValue<LinkState> {
  private handle?: FileSystemFileHandle;
  /** The file as it was last read or written, and the map's revision then. */
  private known: { stamp?: string; base64?: string; revision?: number } = {};
  /** Of a broken file, which is no use sending twice. */
  private refusedStamp?: string;
  private isBusy = false;
  private timer?: number;
  /** The newest revision that the editor has shown, and whether that is still open. */
  shown = { revision: 0, isOpen: false };

  constructor(private readonly id: string) {
    super({});
  }

  async attach(handle: Handle): Promise<void> {
    if ((await handle.requestPermission?.({ mode: "readwrite" })) === "denied")
      throw new Error("The browser may not write to that file.");
    [this.handle, this.known, this.refusedStamp] = [handle, {}, undefined];
    this.value = { isLinked: true };
    this.timer ??= setInterval(() => void this.keepUp(), LOOK_MILLISECONDS);
    addEventListener("beforeunload", this.warn);
  }

  private get revision(): number {
    return Math.max(this.shown.revision, outboxFor(this.id).value.acknowledged?.revision ?? 0);
  }

  private get isBehind(): boolean {
    return this.known.revision !== this.revision;
  }

  private readonly warn = (event: Event) => void (this.isBehind && event.preventDefault());

  /** What has been drawn is written first. */
  async detach(): Promise<void> {
    await this.keepUp();
    clearInterval(this.timer);
    removeEventListener("beforeunload", this.warn);
    this.handle = this.timer = undefined;
    this.value = {};
  }

  /** Once the editor is closed, it goes on only until the last stroke has reached the file. */
  private async keepUp(): Promise<void> {
    const { revision } = this;
    const isSaved = outboxFor(this.id).value.waiting.length === 0;
    if (!this.handle || this.isBusy || !isSaved || !(this.shown.isOpen || this.isBehind)) return;
    this.isBusy = true;
    try {
      const isUnchanged = await this.read(this.handle);
      if (isUnchanged && this.known.base64 && this.known.revision !== revision) await this.write(this.handle, revision);
      if (this.value.problem && !this.refusedStamp) this.value = { ...this.value, problem: undefined };
    } catch (error) {
      if (!this.shown.isOpen && !this.value.problem)
        showToast(`The map was not written to ${this.handle?.name}. ${messageOf(error)}`, "error");
      this.value = { ...this.value, problem: messageOf(error) };
    }
    this.isBusy = false;
  }

  private async read(handle: FileSystemFileHandle): Promise<boolean> {
    const file = await handle.getFile();
    const stamp = `${file.lastModified} ${file.size}`;
    if (stamp === this.refusedStamp) return false;
    this.refusedStamp = undefined;
    if (stamp === this.known.stamp) return true;
    const base64 = await encode(file);
    if (base64 !== this.known.base64) {
      await api("PUT", `maps/${this.id}/file`, { base64, pen: PEN, may_be_another: !this.known.base64 }).catch(
        (error: unknown) => {
          if (isBadRequest(error)) this.refusedStamp = stamp;
          throw error;
        },
      );
      this.value = { isLinked: true };
    }
    this.known = { ...this.known, stamp, base64 };
    return false;
  }

  private async write(handle: FileSystemFileHandle, revision: number): Promise<void> {
    const { base64: next } = await api("GET", `maps/${this.id}/file`);
    if (next !== this.known.base64) {
      const draft = await handle.createWritable();
      await draft.write(decode(next));
      // The draft replaces the file only when it is closed, so this is the last moment to look.
      if ((await encode(await handle.getFile())) !== this.known.base64) {
        this.known.stamp = undefined;
        return draft.abort();
      }
      await draft.close();
      this.known = { base64: next };
      this.value = { isLinked: true, needsReload: true };
      await api("POST", `maps/${this.id}/versions`, { base64: next });
    }
    this.known.revision = revision;
  }
}

const links = new Map<string, FileLink>();

export function linkFor(id: string): FileLink {
  const link = links.get(id) ?? new FileLink(id);
  links.set(id, link);
  return link;
}

export function useFileLink(open: OpenMap): LinkState {
  const link = linkFor(open.map.id);
  link.shown.revision = open.map.revision;
  useEffect(() => {
    link.shown.isOpen = true;
    return () => void (link.shown.isOpen = false);
  }, [link]);
  return useShared(link);
}
