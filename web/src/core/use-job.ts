// Following a job, or a preview, with its plot and its first rows.
import { useEffect } from "preact/hooks";
import { useRequest } from "./api";
import { SharedValue, useShared } from "./shared-value";
import { useFeed } from "./socket";
import type { Job, JobRequest, Plot, PlotOptions, Replies, Sample } from "./types";

/** A stored job's id, or the request for a preview. */
export type JobSubject = string | JobRequest | undefined;

type JobFrame<Result> = Job<Result> & { plot?: Plot; gallery?: Sample[] };

export interface FollowedJob<Result> {
  job?: Job<Result>;
  plot?: Plot;
  /** The first rows. Only a preview's come with their pictures. */
  gallery: Sample[];
  error?: string;
  /** What is here belongs to the last subject, and the new one's is on its way. */
  isStale: boolean;
}

function addGallery<Result>(earlier: JobFrame<Result>, frame: JobFrame<Result>): JobFrame<Result> {
  // After a lost connection the rows come again from the first.
  const firstNew = frame.gallery?.[0]?.row ?? Infinity;
  return { ...frame, gallery: [...(earlier.gallery ?? []).slice(0, firstNew), ...(frame.gallery ?? [])] };
}

export function useJob<Result>(subject: JobSubject, plot?: PlotOptions, gallery = 0): FollowedJob<Result> {
  const isPreview = typeof subject === "object";
  const message = subject ? { [isPreview ? "preview" : "watch"]: subject, plot, gallery } : undefined;
  const main = useFeed<JobFrame<Result>>(message, {
    key: isPreview ? JSON.stringify(subject) : undefined,
    merge: addGallery,
  });

  // Other axes are no reason to make a preview's samples again: a second feed plots the ones that it has.
  const plotted = (main.asked as typeof message)?.plot;
  const needsReplot =
    isPreview && plot && main.data && !main.isStale && JSON.stringify(plotted) !== JSON.stringify(plot);
  const second = useFeed<JobFrame<Result>>(needsReplot ? { watch: main.data?.id, plot } : undefined);

  return {
    job: main.data,
    plot: second.data?.plot ?? main.data?.plot,
    gallery: main.data?.gallery ?? [],
    error: main.error ?? second.error ?? (main.isStale ? undefined : main.data?.error),
    isStale: main.isStale || second.isStale,
  };
}

const analyses = new SharedValue<Replies["GET analyses"] | undefined>(undefined);

/** The sentence that says how to read an analysis. They are fetched once. */
export function useReading(kind: string): string | undefined {
  const known = useShared(analyses);
  const { data } = useRequest(known ? undefined : "analyses");
  useEffect(() => void (data && (analyses.value = data)), [data]);
  return (known ?? data)?.[kind]?.reading;
}
