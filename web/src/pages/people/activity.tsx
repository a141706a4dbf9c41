// What is running on the server, and how much of their quotas this person has used.
import { usePolled } from "../../core/api";
import { countOf, formatCount, formatDuration, titleOf } from "../../core/format";
import { JobProgress } from "../../ui/job-progress";

const megabytes = (bytes: number) => `${formatCount(Math.ceil(bytes / 2 ** 20))} MB`;

interface MeterProps {
  label: string;
  used: number;
  quota: number;
  format: (amount: number) => string;
}

function Meter({ label, used, quota, format }: MeterProps) {
  return (
    <div>
      {label}{" "}
      <span class="muted number">
        {quota ? `${format(used)} of ${format(quota)}` : `${format(used)}, with no quota`}
      </span>
      {quota > 0 && <progress aria-label={label} max={quota} value={used} />}
    </div>
  );
}

export function ActivitySection() {
  const { data } = usePolled("activity");
  if (!data) return null;
  const { usage } = data;
  return (
    <section class="card stack">
      <div class="row">
        <h2>Running now</h2>
        <span class="muted">
          {countOf(data.all_jobs, "job")} on {countOf(data.workers, "worker")}, shared equally between people.
        </span>
      </div>
      {data.jobs.map((job) => (
        <div key={job.id}>
          {titleOf(job)} <span class="muted">by {job.by}</span>
          <JobProgress job={job} canStop={job.is_yours_to_stop} />
        </div>
      ))}
      <div class="meters">
        <Meter label="Your storage" used={usage.stored} quota={usage.storage_quota} format={megabytes} />
        <Meter
          label="Your computing today"
          used={usage.computed}
          quota={usage.compute_quota}
          format={(seconds) => (seconds ? formatDuration(seconds) : "none")}
        />
      </div>
    </section>
  );
}
