// A grid of varied suggestions over two measures.
import { Shuffle } from "lucide-preact";
import { useState } from "preact/hooks";
import { useRequest } from "../../core/api";
import { formatNumber, labelOf } from "../../core/format";
import type { Suggestion, Variety } from "../../core/types";
import { Dialog } from "../../ui/dialog";
import { Notice } from "../../ui/notice";
import { Thumbnail } from "./thumbnail";

const MEASURES = ["room_share", "floor_share", "path_length", "rooms", "loops", "dead_ends", "changed"];

export function NameSelect(props: { label: string; names: string[]; value: string; onChange: (name: string) => void }) {
  return (
    <label class="inline-field">
      {props.label}
      <select value={props.value} onChange={(event) => props.onChange(event.currentTarget.value)}>
        {props.names.map((name) => (
          <option key={name} value={name}>
            {labelOf(name)}
          </option>
        ))}
      </select>
    </label>
  );
}

function AxisLabel({ axis: { measure, range }, side }: { axis: Variety["x"]; side: string }) {
  return (
    <div class={`variety-axis ${side} number`}>
      <span>{formatNumber(range[0])}</span>
      <b>{labelOf(measure)}</b>
      <span>{formatNumber(range[1])}</span>
    </div>
  );
}

interface VarietyProps {
  id: string;
  onChoose: (suggestion: Suggestion) => void;
  onClose: () => void;
}

export function VarietyDialog({ id, onChoose, onClose }: VarietyProps) {
  const [asked, setAsked] = useState({ x: "room_share", y: "floor_share", seed: "0" });
  const { data, error, isLoading } = useRequest(`maps/${id}/variety?${new URLSearchParams(asked)}`);
  const choose = (elite: Suggestion) => {
    onChoose(elite);
    onClose();
  };
  return (
    <Dialog title="Varied suggestions" isWide onClose={onClose}>
      <div class="row">
        <NameSelect label="Across" names={MEASURES} value={asked.x} onChange={(x) => setAsked({ ...asked, x })} />
        <NameSelect label="Up" names={MEASURES} value={asked.y} onChange={(y) => setAsked({ ...asked, y })} />
        <button onClick={() => setAsked({ ...asked, seed: String(Number(asked.seed) + 1) })}>
          <Shuffle /> Search again
        </button>
      </div>
      <p class="muted">Each square has the best map found in its range. Choose one to look closer.</p>
      {error && <Notice tone="error">{error}</Notice>}
      <div class="variety" aria-busy={isLoading}>
        {data && <AxisLabel axis={data.y} side="up" />}
        <div class="variety-grid" style={{ "--side": data?.side ?? 1 }}>
          {data?.elites.map((elite) => {
            const label = `${labelOf(data.x.measure)} ${formatNumber(elite.x)}, ${labelOf(data.y.measure)} ${formatNumber(elite.y)}`;
            const place = `${data.side - elite.line} / ${elite.column + 1}`;
            return (
              <button key={place} title={label} style={{ gridArea: place }} onClick={() => choose(elite)}>
                <Thumbnail rows={elite.rows} label={label} />
              </button>
            );
          })}
        </div>
        {data && <AxisLabel axis={data.x} side="across" />}
      </div>
    </Dialog>
  );
}
