import { api } from "../core/api";
import { formatCount, formatDuration } from "../core/format";
import type { Job } from "../core/types";
import { attempt } from "./toasts";

function describe(job: Job): string {
  if (job.state === "queued") return "Waiting for its turn";
  if (job.waiting_for) return `Waiting for ${job.waiting_for} to connect`;
  const count = job.total > job.done ? `${formatCount(job.done)} of ${formatCount(job.total)}` : formatCount(job.done);
  return job.seconds_left === undefined ? count : `${count} · ${formatDuration(Math.max(1, job.seconds_left))} left`;
}

/** For a job that is under way: how far it is, how long is left, and Cancel. */
export function JobProgress({ job }: { job: Job }) {
  return (
    <div class="row job-progress">
      <progress aria-label="Progress" max={Math.max(job.total, 1)} value={job.done} />
      <span class="muted number">{describe(job)}</span>
      <button onClick={() => attempt(api("POST", `jobs/${job.id}/cancel`))}>Cancel</button>
    </div>
  );
}
