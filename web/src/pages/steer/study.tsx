// What the tabs of Steer and Check share: a job that is a live preview where that is cheap, and a stored run where it is not.
import { Download, Play } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { changeView, type Query } from "../../core/address";
import { apiLink } from "../../core/api";
import { formatCount, formatDuration } from "../../core/format";
import { isUnderWay, type Description, type Job, type JobRequest, type Kind, type Results } from "../../core/types";
import { useResult, useReading } from "../../core/use-job";
import { startRun } from "../../core/view";
import { PREVIEW_SECONDS } from "../../source/curves";
import { EarlierQuestion } from "../../source/earlier-question";
import { freeOf } from "../../source/held";
import type { ChosenSource } from "../../source/use-source";
import { ForMembers } from "../../ui/for-members";
import { JobProgress, ResumeButton } from "../../ui/job-progress";
import { Empty, Loading, Notice } from "../../ui/notice";
import { NumberInput } from "../../ui/number-input";
import { Remarks } from "../../ui/remarks";
import { attempt } from "../../ui/toasts";

export interface TabProps {
  source: ChosenSource;
  about: Description;
  query: Query;
  /** The switch between tabs. */
  tabs: ComponentChildren;
}

/** How much is measured: the one number that the user may change, and the samples that each one of it costs. */
export interface Effort {
  option: "samples" | "budget";
  unit: string;
  usual: number;
  min: number;
  max: number;
  /** 0 where the amount makes no difference, and so is not asked for. */
  rows: number;
  /** For a job that may end early: its preview tries no more than this amount. */
  mostPreviewed?: number;
}

export interface Study<Result> {
  source: ChosenSource;
  about: Description;
  request?: JobRequest;
  effort: Effort;
  amount: number;
  seconds: number;
  job?: Job<Result>;
  /** While the next is being measured, this is still the last. */
  result?: Result;
  /** The id of the job that `result` is from. */
  resultOf?: string;
  error?: string;
  isBusy: boolean;
  /** `job` is the last question's. */
  isStale: boolean;
  isStored: boolean;
  /** It is a stored run of another version, or reading, than the one chosen. */
  isOfAnotherSource: boolean;
}

export function useStudy<Wanted extends Kind>(
  kind: Wanted,
  { source, about, query }: TabProps,
  asked: Omit<JobRequest, "kind"> | undefined,
  effort: Effort,
): Study<Results[Wanted]> {
  const amount = Number(query.effort ?? effort.usual);
  const rows = amount * effort.rows;
  const previewed = Math.min(amount, effort.mostPreviewed ?? amount);
  const isCheap = previewed * effort.rows * about.cost <= PREVIEW_SECONDS;
  const request = asked && {
    ...source.request,
    ...asked,
    kind,
    seed: Number(query.seed ?? 1),
    [effort.option]: effort.rows > 0 ? amount : undefined,
  };
  const preview = request && previewed < amount ? { ...request, [effort.option]: previewed } : request;
  const { job, error, isStale } = useResult([kind], query.run ?? (isCheap ? preview : undefined));
  const seconds = rows * (job?.result && !job.cached && job.done > 0 ? job.seconds / job.done : about.cost);
  const isBusy = isStale || isUnderWay(job);
  const last = useRef<Job<Results[Wanted]>>();
  if (job?.result || !isBusy) last.current = job;
  return {
    source,
    about,
    request,
    effort,
    amount,
    seconds,
    job,
    result: last.current?.result ?? undefined,
    resultOf: last.current?.id,
    error,
    isBusy,
    isStale,
    isStored: !!query.run,
    isOfAnotherSource: !!query.run && job?.id === query.run && job.sources[0]?.hash !== about.hash,
  };
}

/** `samples` is the result's own count, where the job made further ones to explain it. */
export function StudyBar({ study, samples }: { study: Study<unknown>; samples?: number }) {
  const { job, request, effort, seconds } = study;
  if (job && study.isStored && isUnderWay(job))
    return (
      <div class="row run-bar">
        <JobProgress job={job} />
      </div>
    );
  return (
    <div class="row run-bar">
      <ForMembers>
        {study.isStored && <ResumeButton job={job} />}
        <button
          class={study.result ? "" : "primary"}
          disabled={!request}
          onClick={() => request && attempt(startRun(request))}
        >
          <Play /> Run and save
        </button>
      </ForMembers>
      {effort.rows > 0 && (
        <span class="inline-field">
          <NumberInput
            label={effort.unit}
            value={study.amount}
            min={effort.min}
            max={effort.max}
            isWhole
            format={formatCount}
            onChange={(amount) => changeView({ effort: String(amount), run: undefined })}
          />
          {effort.unit.toLowerCase()}
          {seconds >= 1 && `, ${effort.mostPreviewed ? "up to" : "about"} ${formatDuration(seconds)}`}
        </span>
      )}
      <div class="row push">
        {job && <span class="muted number">{describe(job, study.isStored, samples)}</span>}
        {job?.has_tables && job.state === "done" && (
          <a class="button" href={apiLink(`jobs/${job.id}/table.csv`)} download>
            <Download /> CSV
          </a>
        )}
      </div>
    </div>
  );
}

function describe(job: Job, isStored: boolean, samples = job.done): string {
  const count = isUnderWay(job) ? `${formatCount(job.done)} of ${formatCount(job.total)}` : formatCount(samples);
  const state = isStored ? (job.state === "cancelled" ? "cancelled" : "saved") : "live preview";
  return `${count} samples · ${job.waiting_for ? `waiting for ${job.waiting_for}` : state}`;
}

export function StudyNotices({ study }: { study: Study<unknown> }) {
  return (
    <>
      <EarlierQuestion
        run={study.isStored ? study.job : undefined}
        source={study.source}
        free={freeOf(study.about, Object.keys(study.request?.set ?? {}))}
      />
      {study.error && <Notice tone="error">{study.error}</Notice>}
      <Remarks job={study.result ? study.job : undefined} about={study.about} />
    </>
  );
}

interface StudyCardProps {
  kind: string;
  title: string;
  study: Study<unknown>;
  children: ComponentChildren;
}

export function StudyCard({ kind, title, study, children }: StudyCardProps) {
  const reading = useReading(kind);
  return (
    <div class="card steer-card" aria-busy={study.isBusy}>
      <h1>{title}</h1>
      <p class="muted">{reading}</p>
      <StudyNotices study={study} />
      {study.result ? (
        children
      ) : study.isBusy ? (
        <Loading>Measuring…</Loading>
      ) : (
        !study.error && (
          <Empty title="Nothing measured yet">This takes more than a few seconds, so it waits for Run and save.</Empty>
        )
      )}
    </div>
  );
}
