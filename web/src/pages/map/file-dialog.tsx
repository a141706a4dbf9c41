// Getting a map out, and the file that it came from.
import { Download, Link, Unlink } from "lucide-preact";
import { api, useRequest } from "../../core/api";
import { countOf, formatTime } from "../../core/format";
import { download } from "../../core/transfer";
import type { MapState } from "../../core/types";
import { useIsMember } from "../../core/workspace";
import { Dialog } from "../../ui/dialog";
import { Notice } from "../../ui/notice";
import { attempt } from "../../ui/toasts";
import { decode, linkFor, pickFile, type LinkState } from "./file-link";
import type { OpenMap } from "./use-map";

const TYPES = { txt: "Text", tmx: "Tiled XML", tmj: "Tiled JSON", png: "PNG" };

async function save(map: MapState, query = ""): Promise<void> {
  const { name, base64 } = await api("GET", `maps/${map.id}/file?${query}`);
  download(name.split("/").at(-1) ?? name, decode(base64));
}

async function link(map: MapState): Promise<void> {
  const [handle] = (await pickFile()?.().catch(() => [])) ?? [];
  if (handle && handle.name !== map.file?.name)
    throw new Error(`This map came from ${map.file?.name}, not ${handle.name}.`);
  if (handle) await linkFor(map.id).attach(handle);
}

function OwnFile({ map, state }: { map: MapState; state: LinkState }) {
  const versions = useRequest(`maps/${map.id}/versions`, undefined, state).data?.versions;
  const canLink = useIsMember() && !!pickFile();
  if (!map.file || map.file.is_read_only) return null;
  return (
    <>
      <h3>
        {map.file.name}, level {map.file.level}
      </h3>
      <div class="row">
        <button class="primary" onClick={() => attempt(save(map))}>
          <Download /> Download with this map in it
        </button>
        {canLink && (
          <button
            title="While it is linked, saves in other programs show here, and changes here are written to it."
            onClick={() => attempt(state.isLinked ? linkFor(map.id).detach() : link(map))}
          >
            {state.isLinked ? <Unlink /> : <Link />} {state.isLinked ? "Unlink" : "Link to the file"}
          </button>
        )}
      </div>
      {!pickFile() && <p class="muted">Staying linked to a file takes Chrome or Edge, on localhost or over HTTPS.</p>}
      <h3>Kept versions</h3>
      <div class="map-versions">
        {versions?.map(({ number, kind, created }) => (
          <button key={number} class="quiet" onClick={() => attempt(save(map, `version=${number}`))}>
            <Download /> Version {number}, {kind} {formatTime(created)}
          </button>
        ))}
      </div>
    </>
  );
}

export function FileDialog({ map, state, onClose }: { map: MapState; state: LinkState; onClose: () => void }) {
  return (
    <Dialog title="File" onClose={onClose}>
      <OwnFile map={map} state={state} />
      <h3>Download as a new file</h3>
      <div class="row">
        {Object.entries(TYPES).map(([type, label]) => (
          <button key={type} onClick={() => attempt(save(map, `type=${type}`))}>
            {label}
          </button>
        ))}
      </div>
    </Dialog>
  );
}

/** How the map stands with its file. It is always there, so that the boards do not jump under a pen. */
function Standing({ map, name, state }: { map: MapState; name: string; state: LinkState }) {
  const canLink = useIsMember() && !!pickFile();
  if (map.file?.is_read_only)
    return (
      <Notice>Your changes are kept here. They cannot be written to {name}, but File saves them as a new map.</Notice>
    );
  if (state.problem) return <Notice tone="error">{`Nothing is written until this is mended. ${state.problem}`}</Notice>;
  if (state.needsReload)
    return <Notice tone="warning">Written to {name}. Reload the project in its editor before you save there.</Notice>;
  if (state.isLinked)
    return <Notice>Linked to {name}: your changes are written to it, and its saves show here.</Notice>;
  return (
    <Notice>
      Your changes are kept here, and not written to {name}.{" "}
      <button class="link" onClick={() => attempt(save(map))}>
        Download it with this map in it
      </button>
      {canLink && (
        <>
          {", or "}
          <button class="link" onClick={() => attempt(link(map))}>
            link to it
          </button>
        </>
      )}
      .
    </Notice>
  );
}

export function FileNotices({ open, state }: { open: OpenMap; state: LinkState }) {
  const { file, overwritten } = open.map;
  const settle = (isWanted: boolean) => {
    if (isWanted) open.draw(overwritten);
    open.change({ forget_overwritten: true });
  };
  return (
    <>
      {file && <Standing map={open.map} name={file.name} state={state} />}
      {overwritten.length > 0 && !open.isWatching && (
        <Notice tone="warning">
          <div class="row">
            The last save of {file?.name} undid {countOf(overwritten.length, "cell")} that you changed here.
            <button class="push" onClick={() => settle(true)}>
              Apply again
            </button>
            <button onClick={() => settle(false)}>Let it go</button>
          </div>
        </Notice>
      )}
    </>
  );
}
