// A map as this window sees it: the server's, with the changes that the server has yet to acknowledge on top. Those
// wait in the browser's storage, so neither a dropped connection nor a closed tab loses a stroke.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { api, ApiError, messageOf } from "../../core/api";
import { randomName } from "../../core/create";
import { SharedValue, useShared } from "../../core/shared-value";
import { useLive } from "../../core/socket";
import type { Edit, MapState } from "../../core/types";
import { personalKey, useIsMember } from "../../core/workspace";
import { showToast } from "../../ui/toasts";
import { applyEdits, editsBetween, withoutLocked } from "./cells";
import type { Change } from "./change";
import { editsToRevert, type Step } from "./steps";

const RETRY_MILLISECONDS = 700;
const PEN_KEY = "rangefinder-pen";
const BAD_REQUEST = [400, 413, 422];
const NOT_ALLOWED = [401, 403, 404, 409];

export const isBadRequest = (error: unknown) => error instanceof ApiError && BAD_REQUEST.includes(error.status);

export const PEN = sessionStorage.getItem(PEN_KEY) ?? randomName();
sessionStorage.setItem(PEN_KEY, PEN);

interface Sending {
  waiting: Change[];
  acknowledged?: MapState;
  /** Why the waiting changes are not being sent. */
  refusal?: string;
}

/** Sends one map's changes in order. It outlives the page, so that leaving loses nothing either. */
class Outbox extends SharedValue<Sending> {
  private isSending = false;

  constructor(private readonly id: string) {
    super({ waiting: JSON.parse(localStorage.getItem(personalKey(`map:${id}`)) ?? "[]") as Change[] });
    this.listen(({ waiting }) => {
      if (waiting.length > 0) localStorage.setItem(personalKey(`map:${id}`), JSON.stringify(waiting));
      else localStorage.removeItem(personalKey(`map:${id}`));
    });
    void this.send();
  }

  add(change: Change): void {
    const waiting = [...this.value.waiting];
    // A dragged slider needs only its last value sent.
    if (change.settings && waiting.length > 1 && waiting.at(-1)?.settings) waiting.pop();
    if (change.take_pen && this.value.refusal) waiting.unshift(change);
    else waiting.push(change);
    this.value = { ...this.value, waiting, refusal: undefined };
    void this.send();
  }

  discard(): void {
    this.value = { ...this.value, waiting: [], refusal: undefined };
  }

  private async send(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    while (this.value.waiting[0] && !this.value.refusal) {
      try {
        const acknowledged = await api("PATCH", `maps/${this.id}`, { ...this.value.waiting[0], pen: PEN });
        this.value = { acknowledged, waiting: this.value.waiting.slice(1) };
      } catch (error) {
        await this.recover(error);
      }
    }
    this.isSending = false;
  }

  private async recover(error: unknown): Promise<void> {
    const status = error instanceof ApiError ? error.status : 0;
    if (NOT_ALLOWED.includes(status)) {
      this.value = { ...this.value, refusal: messageOf(error) };
    } else if (isBadRequest(error)) {
      showToast(messageOf(error), "error");
      this.value = { ...this.value, waiting: this.value.waiting.slice(1) };
    } else {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}

const outboxes = new Map<string, Outbox>();

export function outboxFor(id: string): Outbox {
  const outbox = outboxes.get(id) ?? new Outbox(id);
  outboxes.set(id, outbox);
  return outbox;
}

export interface OpenMap {
  map: MapState;
  isSaved: boolean;
  /** Someone else has the pen, or this person may not draw. */
  isWatching: boolean;
  refusal?: string;
  change: (change: Change) => void;
  discard: () => void;
  /** Makes the edits, but for those of locked cells, as one step of history. */
  draw: (edits: Edit[], kind?: Step["kind"]) => void;
  /** Each is absent when there is no such step. */
  revert?: () => void;
  undo?: () => void;
  redo?: () => void;
}

function withChange(map: MapState, { edits = [], settings, area = map.area, name = map.name }: Change): MapState {
  return { ...map, ...applyEdits(map, edits), settings: { ...map.settings, ...settings }, area, name };
}

export function useMap(id: string): { open?: OpenMap; error?: string } {
  const live = useLive(`maps/${id}`);
  const outbox = outboxFor(id);
  const { waiting, acknowledged, refusal } = useShared(outbox);
  const stored = live.data && acknowledged && acknowledged.revision > live.data.revision ? acknowledged : live.data;
  const map = useMemo(() => stored && waiting.reduce(withChange, stored), [stored, waiting]);
  const history = useRef({ undo: [] as Step[], redo: [] as Step[] }).current;
  const [, setSteps] = useState(0);
  useEffect(() => {
    if (waiting.length === 0) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [waiting.length]);
  const isMember = useIsMember();
  const [lapsed, setLapsed] = useState<MapState["pen"]>();
  const pen = map?.pen;
  useEffect(() => {
    const timer = pen ? setTimeout(() => setLapsed(pen), pen.seconds_left * 1000) : undefined;
    return () => clearTimeout(timer);
  }, [pen]);
  if (!map) return { error: live.error };

  const make = (edits: Edit[], remembered: Step[], { kind, drawn }: Omit<Step, "back">) => {
    const after = applyEdits(map, edits);
    const back = editsBetween(after, map);
    setSteps((steps) => steps + 1);
    if (back.length === 0) return false;
    remembered.push({ back, kind, drawn });
    outbox.add({ edits: editsBetween(map, after) });
    return true;
  };
  const step = (from: Step[], to: Step[]) => {
    const last = from.at(-1);
    return last && (() => void (from.pop() && make(last.back, to, last)));
  };
  const draw = (edits: Edit[], kind?: Step["kind"]) => {
    const allowed = withoutLocked(map, edits);
    if (allowed.length < edits.length) showToast("Locked cells were left as they are. Unlock them to draw there.");
    const drawn = kind ? [] : allowed;
    const last = history.undo.at(-1);
    if (make(allowed, history.undo, { kind, drawn })) history.redo.length = 0;
    else if (last) last.drawn = [...last.drawn, ...drawn];
  };
  const reverting = editsToRevert(map, history.undo);
  return {
    open: {
      map,
      isSaved: waiting.length === 0,
      isWatching: !isMember || (!!map.pen && map.pen.id !== PEN && map.pen !== lapsed),
      refusal,
      change: (change) => outbox.add(change),
      discard: () => outbox.discard(),
      draw,
      revert: reverting.length > 0 ? () => draw(reverting, "revert") : undefined,
      undo: step(history.undo, history.redo),
      redo: step(history.redo, history.undo),
    },
  };
}
