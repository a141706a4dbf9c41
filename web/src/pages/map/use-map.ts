// A map as this window sees it: the server's, with the changes that the server has yet to acknowledge on top. Those
// wait in the browser's storage, so neither a dropped connection nor a closed tab loses a stroke.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { api, ApiError, messageOf } from "../../core/api";
import { SharedValue, useShared } from "../../core/shared-value";
import { useLive } from "../../core/socket";
import type { Edit, MapState } from "../../core/types";
import { personalKey } from "../../core/workspace";
import { showToast } from "../../ui/toasts";
import { applyEdits, editsBetween } from "./cells";
import type { Change } from "./change";

const RETRY_MILLISECONDS = 700;
const PEN_KEY = "rangefinder-pen";
const BAD_REQUEST = [400, 413, 422];
const NOT_ALLOWED = [403, 404, 409];

export const isBadRequest = (error: unknown) => error instanceof ApiError && BAD_REQUEST.includes(error.status);

export const PEN = sessionStorage.getItem(PEN_KEY) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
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

function outboxFor(id: string): Outbox {
  const outbox = outboxes.get(id) ?? new Outbox(id);
  outboxes.set(id, outbox);
  return outbox;
}

export interface OpenMap {
  map: MapState;
  isSaved: boolean;
  /** Someone else has the pen. */
  isWatching: boolean;
  refusal?: string;
  change: (change: Change) => void;
  discard: () => void;
  /** Makes the edits as one step of history, and gives those that would take them back. */
  draw: (edits: Edit[]) => Edit[];
  /** Each is absent when there is no such step. */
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
  const history = useRef({ undo: [] as Edit[][], redo: [] as Edit[][] }).current;
  const [, setSteps] = useState(0);
  useEffect(() => {
    if (waiting.length === 0) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [waiting.length]);
  if (!map) return { error: live.error };

  const make = (edits: Edit[], remembered: Edit[][]) => {
    const after = applyEdits(map, edits);
    const back = editsBetween(after, map);
    setSteps((steps) => steps + 1);
    if (back.length === 0) return back;
    remembered.push(back);
    outbox.add({ edits: editsBetween(map, after) });
    return back;
  };
  const step = (from: Edit[][], to: Edit[][]) => (from.length > 0 ? () => void make(from.pop() ?? [], to) : undefined);
  const draw = (edits: Edit[]) => {
    const back = make(edits, history.undo);
    if (back.length > 0) history.redo.length = 0;
    return back;
  };
  return {
    open: {
      map,
      isSaved: waiting.length === 0,
      isWatching: !!map.pen && map.pen.id !== PEN,
      refusal,
      change: (change) => outbox.add(change),
      discard: () => outbox.discard(),
      draw,
      undo: step(history.undo, history.redo),
      redo: step(history.redo, history.undo),
    },
  };
}
