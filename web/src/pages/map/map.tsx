// Map editor: the workspace's maps, or one of them.
import type { ListedMap } from "../../core/types";
import "./map.css";
import { Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { linkTo, useAddress } from "../../core/address";
import { api } from "../../core/api";
import { formatTime } from "../../core/format";
import type { Page } from "../../core/page";
import { useLive } from "../../core/socket";
import { Confirm } from "../../ui/dialog";
import { ForMembers } from "../../ui/for-members";
import { Empty, Notice } from "../../ui/notice";
import { NumberInput } from "../../ui/number-input";
import { attempt } from "../../ui/toasts";
import { applyEdits } from "./cells";
import { createMap } from "./create";
import { Editor } from "./editor";
import { OpenFile } from "./open-file";
import { Thumbnail } from "./thumbnail";

const SIDES = { min: 4, max: 128, isWhole: true };
const USUAL_SIDE = 32;

/** It has a start and an exit, so that the colleague has something to join from the first moment. */
function blankRows(width: number, height: number): string[] {
  const inset = Math.ceil(Math.min(width, height) / 10);
  const rock = { rows: Array.from({ length: height }, () => "#".repeat(width)), locks: [] };
  return applyEdits(rock, [
    [inset, inset, "start"],
    [width - 1 - inset, height - 1 - inset, "exit"],
  ]).rows;
}

function MapList() {
  const { data, error } = useLive("maps");
  const [width, setWidth] = useState(USUAL_SIDE);
  const [height, setHeight] = useState(USUAL_SIDE);
  const [doomed, setDoomed] = useState<ListedMap>();
  return (
    <div class="sheet">
      <div class="row">
        <h1>Maps</h1>
        <ForMembers>
          <span class="inline-field push map-size">
            <NumberInput label="Width" {...SIDES} value={width} onChange={setWidth} /> ×
            <NumberInput label="Height" {...SIDES} value={height} onChange={setHeight} />
          </span>
          <button class="primary" onClick={() => attempt(createMap({ rows: blankRows(width, height) }))}>
            <Plus /> New map
          </button>
          <OpenFile />
        </ForMembers>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {data?.maps.length === 0 && (
        <Empty title="Draw a dungeon with a colleague">
          It answers each stroke with a suggestion, and you take the parts that you like. Start a new map, open a Legend
          of Grimrock 2, Tiled or text map, or choose “Edit as a map” on any sample in Explore.
        </Empty>
      )}
      <ul class="map-cards">
        {data?.maps.map((map) => (
          <li key={map.id}>
            <a class="map-card" href={linkTo("map", { id: map.id })}>
              <Thumbnail rows={map.rows} label="" />
              <b>{map.name}</b>
              <span class="muted">{[formatTime(map.updated), map.file].filter(Boolean).join(" · ")}</span>
            </a>
            <ForMembers>
              <button class="icon" aria-label={`Delete ${map.name}`} onClick={() => setDoomed(map)}>
                <Trash2 />
              </button>
            </ForMembers>
          </li>
        ))}
      </ul>
      {doomed && (
        <Confirm
          title={`Delete ${doomed.name}?`}
          action="Delete"
          onConfirm={() => attempt(api("DELETE", `maps/${doomed.id}`))}
          onClose={() => setDoomed(undefined)}
        >
          {doomed.file
            ? `The map and the kept versions of ${doomed.file} are deleted for everyone. The file on your disk stays.`
            : "The map is deleted for everyone, and cannot be brought back."}
        </Confirm>
      )}
    </div>
  );
}

function MapView() {
  const { id } = useAddress().query;
  return id ? <Editor key={id} id={id} /> : <MapList />;
}

export const mapPage: Page = { name: "map", title: "Map editor", shortTitle: "Map", View: MapView };
