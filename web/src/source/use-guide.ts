// Keeps one metric's smoothness curves up to date as the sliders move.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Curve, Settings } from "../core/types";
import { useResult } from "../core/use-job";
import { changesOfShape, movable, sweepOf } from "./curves";
import type { ChosenSource } from "./use-source";

export interface Guide {
  curves: Curve[];
  /** For each parameter, how much the last move changed what it does. */
  changes: Record<string, number>;
  error?: string;
}

interface Reading {
  subject: string;
  settings: Settings;
  curves: Curve[];
  /** The parameters whose move led here, and the curves from before that move began. */
  moved: string;
  before: Curve[];
  time: number;
}

/** Moves of one slider that are closer together than this are one drag. */
const DRAG_MILLISECONDS = 1500;

function follow(last: Reading | undefined, subject: string, settings: Settings, curves: Curve[]): Reading {
  const time = performance.now();
  if (last?.subject !== subject) return { subject, settings, curves, moved: "", before: curves, time };
  const moved = Object.keys(settings)
    .filter((name) => settings[name] !== last.settings[name])
    .join();
  const isSameDrag = moved === last.moved && time - last.time < DRAG_MILLISECONDS;
  return { subject, settings, curves, moved, before: isSameDrag ? last.before : last.curves, time };
}

export function useGuide(source: ChosenSource, metric: string | undefined): Guide {
  const { about } = source;
  const sweep = about && metric && movable(about).length > 0 ? sweepOf(about) : undefined;
  const { job, error } = useResult(
    ["smoothness"],
    sweep && {
      ...source.request,
      kind: "smoothness",
      metric: [metric],
      steps: sweep.steps,
      samples: sweep.samples,
      set: source.settings,
    },
  );
  const [reading, setReading] = useState<Reading>();
  const followed = useRef<string>();
  useEffect(() => {
    if (!job?.result || followed.current === job.id) return;
    followed.current = job.id;
    const { curves } = job.result;
    const subject = `${job.sources[0]?.hash} ${curves[0]?.metric}`;
    setReading((last) => follow(last, subject, job.options.set ?? {}, curves));
  }, [job]);
  if (!sweep || error || !reading || reading.curves[0]?.metric !== metric) return { curves: [], changes: {}, error };
  return { curves: reading.curves, changes: changesOfShape(reading.before, reading.curves) };
}
