// The runs that Explore draws: the filled one, the sliders' own over a randomised one, and the pinned one.
import { useEffect, useState } from "preact/hooks";
import { titleOf } from "../../core/format";
import { useLive } from "../../core/socket";
import type { Axis, Job, Plot, PlotOptions, Range, RangeResult } from "../../core/types";
import { useJob, useResult, type FollowedJob } from "../../core/use-job";
import type { Size } from "../../core/use-size";
import { seriesColour } from "../../plot/colours";
import { binsToFill, type Overlay } from "../../plot/range-plot";
import { sameAxesAs } from "../../plot/scales";
import type { ChosenSource } from "../../source/use-source";
import { useMemberOverlays } from "./use-members";
import { previewSamples, rangeRequest, type View } from "./view";

export const GALLERY_SIZE = 18;

export interface Ranges {
  filled: FollowedJob<RangeResult>;
  /** The run at the sliders' values. It is the filled one, unless that is randomised. */
  atSliders: FollowedJob<RangeResult>;
  overlays: Overlay[];
  /** Under an illumination: what random settings reach, on the same axes. */
  random?: Plot;
  /** The stored run on show, and the pinned one. */
  run?: Job;
  pin?: Job;
  error?: string;
}

/** The axes' columns that a stored run did not measure. */
export function missingFrom(job: Job | undefined, view: View): string[] {
  const table = job?.tables?.[0];
  if (!table) return [];
  const columns = ["failed", "seed", ...table.metrics, ...table.varied, ...Object.keys(table.parameters)];
  return [...new Set([view.x, view.y])].filter((name) => !columns.includes(name));
}

function extentOf(axis: Axis | undefined, column: string): Range | undefined {
  return axis?.column === column ? (axis.extent ?? undefined) : undefined;
}

export function isOnAxesOf(plot: Plot | undefined, other: Plot | undefined): plot is Plot {
  return !!plot && !!other && JSON.stringify(sameAxesAs(plot)) === JSON.stringify(sameAxesAs(other));
}

function useStoredJob(id: string | undefined): { job?: Job; error?: string } {
  const { data, error, isStale } = useLive(id && `jobs/${id}`);
  return { job: isStale ? undefined : data, error };
}

export function useRanges(source: ChosenSource, view: View, size: Size | undefined): Ranges {
  const { about } = source;
  const run = useStoredJob(view.run);
  const pin = useStoredJob(view.pin).job;
  const samples = about ? previewSamples(about) : 0;
  const preview = (kind: View["kind"]) => about && rangeRequest(kind, view, source, about, samples);
  const canPlot = (job: Job | undefined) => job && missingFrom(job, view).length === 0;

  const [pinnedExtents, setPinnedExtents] = useState<Plot>();
  const options: PlotOptions | undefined = size && {
    x: view.x,
    y: view.y,
    shape: view.shape,
    fit: view.fit,
    x_log: view.logs.includes(view.x),
    y_log: view.logs.includes(view.y),
    tails: view.tails,
    x_cover: extentOf(pinnedExtents?.x, view.x),
    y_cover: extentOf(pinnedExtents?.y, view.y),
    ...binsToFill(size, view.shape, run.job?.tables?.[0]?.total ?? samples),
  };
  const stored = canPlot(run.job) ? view.run : undefined;
  const subject = options && about && (view.run ? stored : preview(view.kind));
  const isRandomised = view.kind !== "era";
  const followed = useResult(
    ["era", "rera", "illuminate"],
    subject,
    options,
    isRandomised || view.run ? 0 : GALLERY_SIZE,
  );
  // A search has no table until it ends, and sends a plot of its own meanwhile.
  const soFar = (followed.job?.partial as { plot?: Plot } | undefined)?.plot;
  const filled = { ...followed, plot: followed.plot ?? soFar };

  const shared = filled.plot && { ...sameAxesAs(filled.plot), tails: view.tails };
  const isCurrent = shared?.x === view.x && shared.y === view.y;
  const sliders = useResult(
    ["era", "rera"],
    isRandomised && isCurrent ? preview("era") : undefined,
    shared,
    GALLERY_SIZE,
  );
  const random = useJob(view.kind === "illuminate" && isCurrent ? preview("rera") : undefined, shared).plot;
  const pinned = useJob(isCurrent && canPlot(pin) ? view.pin : undefined, shared).plot;
  useEffect(() => setPinnedExtents(pinned), [pinned]);

  const members = useMemberOverlays(isRandomised ? undefined : about?.members, filled.job, shared);
  const overlays = [...members];
  if (isOnAxesOf(sliders.plot, filled.plot))
    overlays.push({ label: "these settings", colour: seriesColour(2), plot: sliders.plot });
  if (pin && isOnAxesOf(pinned, filled.plot))
    overlays.push({ label: `pinned ${titleOf(pin)}`, colour: seriesColour(0), plot: pinned });
  return {
    filled,
    atSliders: isRandomised ? sliders : filled,
    overlays,
    random: isOnAxesOf(random, filled.plot) ? random : undefined,
    run: run.job,
    pin,
    error: source.error ?? run.error ?? filled.error,
  };
}
