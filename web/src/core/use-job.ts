// Following a job, or a preview, with its plot and its first rows.
import { useEffect } from "preact/hooks";
import { useRequest } from "./api";
import { SharedValue, useShared } from "./shared-value";
import { useFeed } from "./socket";
import type { Job, JobFrame, JobRequest, Kind, Plot, PlotOptions, Replies, Results, Sample } from "./types";
import { isOfKind } from "./types";

/** A stored job's id, or the request for a preview. */
export type JobSubject = string | JobRequest | undefined;

export interface FollowedJob<Result> {
  job?: Job<Result>;
  plot?: Plot;
  /** The first rows. Only a preview's come with their pictures. */
  gallery: Sample[];
  error?: string;
  /** What is here belongs to the last subject, and the new one's is on its way. */
  isStale: boolean;
}

function addGallery(earlier: JobFrame, frame: JobFrame): JobFrame {
  // After a lost connection the rows come again from the first.
  const firstNew = frame.gallery?.[0]?.row ?? Infinity;
  return { ...frame, gallery: [...(earlier.gallery ?? []).slice(0, firstNew), ...(frame.gallery ?? [])] };
}

export function useJob(subject: JobSubject, plot?: PlotOptions, gallery = 0): FollowedJob<unknown> {
  const isPreview = typeof subject === "object";
  const message = subject ? { [isPreview ? "preview" : "watch"]: subject, plot, gallery } : undefined;
  const main = useFeed<JobFrame>(message, {
    key: isPreview ? JSON.stringify(subject) : undefined,
    merge: addGallery,
  });

  // Other axes are no reason to make a preview's samples again: a second feed plots the ones that it has.
  const plotted = (main.asked as typeof message)?.plot;
  const needsReplot =
    isPreview && plot && main.data && !main.isStale && JSON.stringify(plotted) !== JSON.stringify(plot);
  const second = useFeed<JobFrame>(needsReplot ? { watch: main.data?.id, plot } : undefined);

  return {
    job: main.data,
    plot: second.data?.plot ?? main.data?.plot,
    gallery: main.data?.gallery ?? [],
    error: main.error ?? second.error ?? (main.isStale ? undefined : main.data?.error),
    isStale: main.isStale || second.isStale,
  };
}

/** As useJob, for a job whose result is read. An address can name a run of any kind, so the kind is checked. */
export function useResult<Wanted extends Kind>(
  kinds: Wanted[],
  ...asked: Parameters<typeof useJob>
): FollowedJob<Results[Wanted]> {
  const { job, ...rest } = useJob(...asked);
  if (isOfKind(job, ...kinds)) return { ...rest, job };
  return job && !rest.isStale
    ? { ...rest, error: `That run is of "${job.kind}", which this page does not show.` }
    : rest;
}

const analyses = new SharedValue<Replies["GET analyses"] | undefined>(undefined);

/** The sentence that says how to read an analysis. They are fetched once. */
export function useReading(kind: string): string | undefined {
  const known = useShared(analyses);
  const { data } = useRequest(known ? undefined : "analyses");
  useEffect(() => void (data && (analyses.value = data)), [data]);
  return (known ?? data)?.[kind]?.reading;
}
