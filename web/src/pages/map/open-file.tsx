// Opening a level file as a map: choosing its level, and saying what is solid if the file does not.
import { FolderOpen } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { useRequest } from "../../core/api";
import { plainNote } from "../../core/format";
import type { EncodedFile } from "../../core/types";
import { SolidTiles } from "../../source/solid-tiles";
import { Dialog } from "../../ui/dialog";
import { Notice } from "../../ui/notice";
import { attempt } from "../../ui/toasts";
import { createMap } from "./create";
import { encode, linkFor, pickFile } from "./file-link";
import { Thumbnail } from "./thumbnail";

interface Picked {
  files: EncodedFile[];
  handles: FileSystemFileHandle[];
}

function LevelDialog({ picked: { files, handles }, onClose }: { picked: Picked; onClose: () => void }) {
  const [solid, setSolid] = useState<string>();
  const [staysLinked, setStaysLinked] = useState(handles.length > 0);
  const options = solid === undefined ? {} : { solid };
  const { data, error, isLoading } = useRequest("map-levels", { files, options });
  const open = async (level: number) => {
    const map = await createMap({ files, options, level });
    const handle = handles.find(({ name }) => name === map.file?.name);
    if (handle && staysLinked) await linkFor(map.id).attach(handle);
  };
  return (
    <Dialog title={`Choose a level of ${files[0]?.name}`} isWide onClose={onClose}>
      {error && <Notice tone="error">{error}</Notice>}
      {data && <SolidTiles tiles={data.tiles} onChange={setSolid} />}
      {data?.levels.length === 0 && <p>Choose the tiles that are walls, and the map will show here.</p>}
      <ul class="map-cards" aria-busy={isLoading}>
        {data?.levels.map(({ level, name, rows }) => (
          <li key={level}>
            <button class="map-card" onClick={() => attempt(open(level))}>
              <Thumbnail rows={rows} label="" />
              <b>{`${level}. ${name}`}</b>
            </button>
          </li>
        ))}
      </ul>
      {data?.notes.map((note) => (
        <p key={note} class="muted">
          {plainNote(note)}
        </p>
      ))}
      {handles.length > 0 && (
        <label class="inline-field">
          <input type="checkbox" checked={staysLinked} onChange={() => setStaysLinked(!staysLinked)} />
          Stay linked: follow saves to the file, and write changes back
        </label>
      )}
    </Dialog>
  );
}

export function OpenFile() {
  const input = useRef<HTMLInputElement>(null);
  const [picked, setPicked] = useState<Picked>();
  const take = async (chosen: File[], handles: FileSystemFileHandle[] = []) => {
    const files = await Promise.all(chosen.map(async (file) => ({ name: file.name, base64: await encode(file) })));
    if (files.length > 0) setPicked({ files, handles });
    if (input.current) input.current.value = "";
  };
  const pick = async () => {
    const picker = pickFile();
    if (!picker) return input.current?.click();
    const handles = await picker({ multiple: true }).catch(() => []);
    await take(await Promise.all(handles.map((handle) => handle.getFile())), handles);
  };
  return (
    <>
      <button
        title="A Legend of Grimrock 2 dungeon.lua, a text map, or a Tiled map with its tileset and image."
        onClick={() => attempt(pick())}
      >
        <FolderOpen /> Open a file
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={(event) => attempt(take([...(event.currentTarget.files ?? [])]))}
      />
      {picked && <LevelDialog picked={picked} onClose={() => setPicked(undefined)} />}
    </>
  );
}
