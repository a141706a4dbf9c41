import { Pause, Play } from "lucide-preact";
import { api } from "../core/api";
import { formatCount, formatDuration, formatNumber } from "../core/format";
import { isUnderWay, type Job } from "../core/types";
import { useIsMember } from "../core/workspace";
import { attempt } from "./toasts";

function describe(job: Job): string {
  if (job.state === "queued") return `Number ${job.queue_place ?? 1} in the queue`;
  if (job.waiting_for) return `Waiting for ${job.waiting_for} to connect`;
  const parts = [
    job.total > job.done ? `${formatCount(job.done)} of ${formatCount(job.total)}` : formatCount(job.done),
    job.rate && `${formatNumber(Number(job.rate.toPrecision(2)))} a second`,
    job.seconds_left && `${formatDuration(Math.max(1, job.seconds_left))} left`,
  ];
  return parts.filter(Boolean).join(" · ");
}

interface JobProgressProps {
  job: Job;
  canStop?: boolean;
  canPause?: boolean;
}

/** For a job that is under way: how far it is, how long is left, and the ways to stop it. */
export function JobProgress({ job, canStop, canPause = false }: JobProgressProps) {
  const isMember = useIsMember();
  return (
    <div class="row job-progress">
      <div>
        <span class="muted number">{describe(job)}</span>
        <progress aria-label="Progress" max={Math.max(job.total, 1)} value={job.done} />
      </div>
      {isMember && canPause && (
        <button
          class="icon"
          title="Pause"
          aria-label="Pause"
          onClick={() => attempt(api("POST", `jobs/${job.id}/pause`))}
        >
          <Pause />
        </button>
      )}
      {(canStop ?? isMember) && <button onClick={() => attempt(api("POST", `jobs/${job.id}/cancel`))}>Cancel</button>}
    </div>
  );
}

/** For a stored job that stopped before its end. */
export function ResumeButton({ job }: { job?: Job }) {
  if (!useIsMember() || !job || job.state === "done" || isUnderWay(job)) return null;
  return (
    <button onClick={() => attempt(api("POST", `jobs/${job.id}/resume`))}>
      <Play /> {job.state === "failed" ? "Try again" : "Resume"}
    </button>
  );
}
