// An endless level. Nothing is fetched ahead, so each strip comes from the rules as they are at that moment.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Query } from "../../../core/address";
import { api, messageOf } from "../../../core/api";
import type { Parameter, Strips, TextFile } from "../../../core/types";
import { typedSettings } from "../../../source/use-source";

export const STRIP_MILLISECONDS = 200;
export const KEPT_STRIPS = 44;

export interface Level extends Strips {
  /** How many strips have been made, which a new start does not reset. */
  made: number;
}

export interface Order {
  /** A saved source's name, or a draft's files. */
  rules: string | TextFile[];
  query: Query;
  seed: number;
  debug: boolean;
}

function extend(level: Level | undefined, answer: Strips): Level {
  const fits = level?.build === answer.build && level.strips[0]?.assets.length === answer.strips[0]?.assets.length;
  return {
    ...answer,
    tiles: { ...level?.tiles, ...answer.tiles },
    strips: [...(fits ? level.strips : []), ...answer.strips].slice(-KEPT_STRIPS),
    made: (level?.made ?? 0) + answer.strips.length,
  };
}

async function fetchNext(
  { rules, query, seed, debug }: Order,
  level: Level | undefined,
  signal: AbortSignal,
  whole = false,
) {
  const ask = (body: object) =>
    typeof rules === "string"
      ? api("POST", `sources/${encodeURIComponent(rules)}/strips`, body, { signal })
      : api("POST", "strips", { ...body, files: rules }, { signal });
  const order = { seed, debug, after: level?.after, count: level ? 1 : KEPT_STRIPS, whole };
  if (!Object.keys(query).some((name) => name.startsWith("set."))) return ask(order);
  const askWith = (parameters: Parameter[]) => {
    const set = Object.entries(typedSettings(query, parameters)).filter(([name]) => query[`set.${name}`]);
    return ask({ ...order, set: Object.fromEntries(set) });
  };
  // An edit may have taken a parameter away, or moved its bounds.
  const askAfresh = async () => askWith((await ask({})).parameters);
  return level ? askWith(level.parameters).catch(askAfresh) : askAfresh();
}

/** A change makes one strip even while it is paused, so that a mistake shows at once. */
export function useEndless(order: Order, isRunning: boolean): { level?: Level; error?: string } {
  const [shown, setShown] = useState<{ level?: Level; error?: string }>({});
  const latest = useRef<{ seed?: number; key?: string; level?: Level }>({});
  const key = JSON.stringify(order);
  useEffect(() => {
    const order = JSON.parse(key) as Order;
    const abort = new AbortController();
    let timer: number | undefined;
    const step = async () => {
      const due = performance.now() + STRIP_MILLISECONDS;
      const before = latest.current.seed === order.seed ? latest.current.level : undefined;
      try {
        const level = extend(before, await fetchNext(order, before, abort.signal));
        if (abort.signal.aborted) return;
        const isNew = latest.current.key !== key;
        latest.current = { seed: order.seed, key, level };
        setShown({ level });
        // An endless level never meets the rules about its last strip.
        if (isNew) await fetchNext(order, level, abort.signal, true);
        if (abort.signal.aborted) return;
        if (isRunning) timer = setTimeout(() => void step(), due - performance.now());
      } catch (error) {
        if (abort.signal.aborted) return;
        latest.current.key = undefined;
        setShown({ level: latest.current.level, error: messageOf(error) });
      }
    };
    if (isRunning || latest.current.key !== key) void step();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [key, isRunning]);
  return shown;
}
