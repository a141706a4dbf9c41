// The colleague's half of the editor. Its suggestion shows where it is selected, and nothing reaches the map until the
// designer applies it.
import { Check, ChevronLeft, ChevronRight, Eye, History, Shuffle } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useLive } from "../../core/socket";
import { Segmented } from "../../ui/segmented";
import { Board, endOf, type Drag } from "./board";
import { cellsOf, glyphAt, hasMarks, isEnd, isFloor, isMarked, marksWhere, rectangle } from "./cells";
import { Key, Measures } from "./measures";
import type { Scene } from "./paint";
import type { Cell, Drawing, Edit, Suggestion } from "./types";
import type { OpenMap } from "./use-map";

type Mode = "add" | "remove";

const MODES = [
  { value: "add", label: "Add", help: "Drag over the suggestion to reveal and select part of it." },
  { value: "remove", label: "Remove", help: "Drag to take cells out of the selection. So does the right button." },
] as const;
const FRESH = 0.85;
const FADE_A_TURN = 0.14;
const FAINTEST = 0.3;
const SEEDS = 2 ** 31;

function dragged(selection: string[], like: string[], drag: Drag, mode: Mode): string[] {
  const covered = new Set(rectangle(drag.cells[0], endOf(drag)).map(String));
  return marksWhere(like, (cell) =>
    covered.has(String(cell)) ? (mode === "add") !== drag.isReversed : isMarked(selection, cell),
  );
}

/** An older suggestion may not know of the newest locks and ends, so they are heeded here too. */
function differs(map: Drawing, suggestion: Suggestion, cell: Cell): boolean {
  return (
    isFloor(map.rows, cell) !== isFloor(suggestion.rows, cell) && !isMarked(map.locks, cell) && !isEnd(map.rows, cell)
  );
}

/** For how many turns in a row the colleague has been saying this of the cell. */
function ageOf(cell: Cell, suggestion: Suggestion, earlier: Suggestion[]): number {
  return (
    earlier.length - 1 - earlier.findLastIndex(({ rows }) => isFloor(rows, cell) !== isFloor(suggestion.rows, cell))
  );
}

interface Showing {
  selection: string[];
  isPeeking: boolean;
  added: boolean;
  removed: boolean;
}

function sceneOf(map: Drawing, suggestion: Suggestion, earlier: Suggestion[], showing: Showing): Scene {
  const isShown = (cell: Cell) => showing.isPeeking || isMarked(showing.selection, cell);
  const sourceOf = (cell: Cell) => (isShown(cell) && !isMarked(map.locks, cell) ? suggestion : map).rows;
  return {
    rows: map.rows.map((row, y) => [...row].map((_, x) => glyphAt(sourceOf([x, y]), [x, y])).join("")),
    path: suggestion.path.every(isShown) ? suggestion.path : [],
    selection: showing.selection,
    tint: (cell) => {
      if (!isShown(cell)) return ["surface", 0.55];
      const kind = isFloor(suggestion.rows, cell) ? "added" : "removed";
      if (!showing[kind] || !differs(map, suggestion, cell)) return undefined;
      return [`map-${kind}`, Math.max(FAINTEST, FRESH - FADE_A_TURN * ageOf(cell, suggestion, earlier))];
    },
  };
}

interface PaneProps {
  open: OpenMap;
  zoom: number;
  turn?: Suggestion;
  /** A suggestion from the history or the grid, shown in place of the newest. */
  chosen?: Suggestion;
  onChoose: (chosen?: Suggestion) => void;
}

export function SuggestionPane({ open, zoom, turn, chosen, onChoose }: PaneProps) {
  const { map, isWatching } = open;
  const history = useLive<{ suggestions: Suggestion[] }>(`maps/${map.id}/history`).data?.suggestions;
  const [selection, setSelection] = useState(map.area);
  const [mode, setMode] = useState<Mode>("add");
  const [drag, setDrag] = useState<Drag>();
  const [highlights, setHighlights] = useState({ added: true, removed: true });
  const [reverts, setReverts] = useState<Edit[][]>([]);
  // The thesis hides a suggestion until it is asked for.
  const isClassic = map.settings.preset === "classic";
  const [isPeeking, setPeeking] = useState(!isClassic);
  useEffect(() => setPeeking(!isClassic), [isClassic]);

  const shown = chosen ?? turn;
  const others = useMemo(
    () => history?.filter(({ rows }) => String(rows) !== String(shown?.rows)) ?? [],
    [history, shown],
  );
  const earlier = useMemo(
    () => others.filter(({ number = 0 }) => number < (shown?.number ?? Infinity)),
    [others, shown],
  );
  const scene = useMemo(() => {
    const selected = drag ? dragged(selection, map.rows, drag, mode) : selection;
    return sceneOf(map, shown ?? map, shown?.number ? earlier : [], { selection: selected, isPeeking, ...highlights });
  }, [map, shown, earlier, selection, drag, mode, isPeeking, highlights]);

  const hasSelection = hasMarks(selection);
  const isConfined = hasMarks(map.area);
  const select = (marks: string[]) => {
    setSelection(marks);
    if (isConfined && !isWatching) open.change({ area: marks });
  };
  const apply = () => {
    if (!shown) return;
    const cells = cellsOf(map.rows).filter(
      (cell) => (!hasSelection || isMarked(selection, cell)) && differs(map, shown, cell),
    );
    const back = open.draw(cells.map((cell) => [...cell, isFloor(shown.rows, cell) ? "floor" : "wall"]));
    if (back.length > 0) setReverts([...reverts, back]);
    onChoose();
  };
  const revert = () => {
    open.draw(reverts.at(-1) ?? []);
    setReverts(reverts.slice(0, -1));
  };
  const another = () => {
    open.change({ settings: { ...map.settings, seed: (map.settings.seed + 1) % SEEDS } });
    onChoose();
  };
  const later = others.filter((each) => !earlier.includes(each));
  return (
    <div class="map-pane card" data-revision={turn?.revision} aria-busy={!turn?.done}>
      <div class="row">
        <h2>Suggestion</h2>
        <span class="muted number">{shown?.number ? `turn ${shown.number}` : chosen && "from the grid"}</span>
        <button
          class="icon push"
          aria-label="Earlier suggestion"
          title="Earlier suggestion"
          disabled={earlier.length === 0}
          onClick={() => onChoose(earlier.at(-1))}
        >
          <ChevronLeft />
        </button>
        <button
          class="icon"
          aria-label="Later suggestion"
          title="Later suggestion"
          disabled={!chosen}
          onClick={() => onChoose(later.length > 1 ? later[0] : undefined)}
        >
          <ChevronRight />
        </button>
        <button title="Start afresh, for a different idea." disabled={isWatching} onClick={another}>
          <Shuffle /> Another
        </button>
      </div>
      <div class="row">
        <button
          aria-pressed={isPeeking}
          title="Show all of the suggestion, and not only what is selected."
          onClick={() => setPeeking(!isPeeking)}
        >
          <Eye /> Peek
        </button>
        <Segmented<Mode> label="Selecting" value={mode} options={[...MODES]} onChange={setMode} />
        <button
          class="quiet"
          title="Select all that is not selected."
          onClick={() => select(marksWhere(map.rows, (cell) => !isMarked(selection, cell)))}
        >
          Invert
        </button>
        <button class="quiet" title="Select nothing." disabled={!hasSelection} onClick={() => select([])}>
          Clear
        </button>
      </div>
      <Board
        label="The suggestion"
        scene={scene}
        zoom={zoom}
        drag={drag}
        onDrag={setDrag}
        onDrop={(done) => select(dragged(selection, map.rows, done, mode))}
      />
      <div class="stack pane-foot">
        <div class="row">
          {(["added", "removed"] as const).map((kind) => (
            <label
              key={kind}
              class="inline-field"
              title={`Highlight ${kind} floor. The longer a change has been on offer, the fainter it is.`}
            >
              <input
                type="checkbox"
                checked={highlights[kind]}
                onChange={() => setHighlights({ ...highlights, [kind]: !highlights[kind] })}
              />
              <Key colour={`map-${kind}`} label={kind} />
            </label>
          ))}
          <label
            class="inline-field push"
            title="Suggest changes only inside the selection, joined up with what surrounds it."
          >
            <input
              type="checkbox"
              checked={isConfined}
              disabled={isWatching || !(hasSelection || isConfined)}
              onChange={() => open.change({ area: isConfined ? [] : selection })}
            />
            Only in the selection
          </label>
        </div>
        {shown && <Measures report={shown} />}
        <div class="row">
          <button class="primary" disabled={isWatching || !shown || !(hasSelection || isPeeking)} onClick={apply}>
            <Check /> {hasSelection || !isPeeking ? "Apply selection" : "Apply all"}
          </button>
          <button
            class="quiet"
            title="Take back the last suggestion that you applied."
            disabled={isWatching || reverts.length === 0}
            onClick={revert}
          >
            <History /> Revert
          </button>
        </div>
      </div>
    </div>
  );
}
