// The colleague's half of the editor. Its suggestion shows where it is selected, and nothing reaches the map until the
// designer applies it.
import { Check, ChevronLeft, ChevronRight, Eye, History, Shuffle } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { changeView, useAddress } from "../../core/address";
import type { Cell, Suggestion } from "../../core/types";
import { Segmented } from "../../ui/segmented";
import { Board, endOf, type Drag } from "./board";
import { hasMarks, isMarked, marksWhere } from "./cells";
import { Key, Measures } from "./measures";
import { editsToApply, sceneOf } from "./offer";
import { isSameMap, useHistory } from "./use-history";
import type { OpenMap } from "./use-map";

type Mode = "add" | "remove";

const MODES = [
  { value: "add", label: "Add", help: "Drag over the suggestion to reveal and select part of it." },
  { value: "remove", label: "Remove", help: "Drag to take cells out of the selection. So does the right button." },
] as const;
const SEEDS = 2 ** 31;

function dragged(selection: string[], like: string[], drag: Drag, mode: Mode): string[] {
  const [from, to] = [drag.cells[0], endOf(drag)];
  const isBetween = (cell: Cell, axis: 0 | 1) => (cell[axis] - from[axis]) * (cell[axis] - to[axis]) <= 0;
  return marksWhere(like, (cell) =>
    isBetween(cell, 0) && isBetween(cell, 1) ? (mode === "add") !== drag.isReversed : isMarked(selection, cell),
  );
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
  const history = useHistory(map.id, turn);
  const [selection, setSelection] = useState(map.area);
  const [mode, setMode] = useState<Mode>("add");
  const [drag, setDrag] = useState<Drag>();
  const [highlights, setHighlights] = useState({ added: true, removed: true });
  // A suggestion is hidden until it is asked for, so that it does not lead the designer.
  const isPeeking = useAddress().query.peek === "on";

  const shown = chosen ?? turn;
  const others = useMemo(() => history.filter((each) => !isSameMap(each, shown)), [history, shown]);
  const earlier = useMemo(
    () => others.filter(({ number = 0 }) => number < (shown?.number ?? Infinity)),
    [others, shown],
  );
  const scene = useMemo(() => {
    const selected = drag ? dragged(selection, map.rows, drag, mode) : selection;
    return sceneOf(map, shown ?? map, shown?.number ? earlier : [], { selection: selected, isPeeking, highlights });
  }, [map, shown, earlier, selection, drag, mode, isPeeking, highlights]);

  const hasSelection = hasMarks(selection);
  const isConfined = hasMarks(map.area);
  const select = (marks: string[]) => {
    setSelection(marks);
    if (isConfined && !isWatching) open.change({ area: marks });
  };
  const apply = ({ detail: clicks }: MouseEvent) => {
    // By the second click of a double click there is a new suggestion, which nobody has seen.
    if (!shown || clicks > 1) return;
    open.draw(editsToApply(map, shown, selection), "apply");
    onChoose();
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
          onClick={() => changeView({ peek: isPeeking ? undefined : "on" })}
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
        hint={
          isPeeking || hasSelection || drag ? undefined : "Drag to reveal part of the suggestion, or Peek at all of it."
        }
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
            title="Take back the last suggestion that you applied, but for the cells that you have since redrawn or locked."
            disabled={isWatching || !open.revert}
            onClick={open.revert}
          >
            <History /> Revert
          </button>
        </div>
      </div>
    </div>
  );
}
