import { Download, Link, Pencil, Trash2 } from "lucide-preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { linkTo } from "../../core/address";
import { api, apiLink } from "../../core/api";
import {
  countOf,
  formatDuration,
  formatSetting,
  formatSettings,
  labelOf,
  formatTime,
  titleOf,
} from "../../core/format";
import { LIMITS } from "../../core/limits";
import { PagesContext } from "../../core/page";
import { bytesOf, download } from "../../core/transfer";
import { isOfKind, isUnderWay, type Job } from "../../core/types";
import { describeReading, queryOfRun } from "../../core/view";
import { sourceOfJob } from "../../source/use-source";
import { Confirm } from "../../ui/dialog";
import { ForMembers } from "../../ui/for-members";
import { JobProgress, ResumeButton } from "../../ui/job-progress";
import { attempt } from "../../ui/toasts";
import { describeQuestion } from "../check/view";
import { targetsOfJob } from "../steer/targets";
import { ShareDialog } from "./share-dialog";

function outcomeOf(job: Job): string {
  if (job.state === "failed") return job.error ?? "Failed";
  if (job.state === "cancelled") return `Cancelled after ${countOf(job.done, "sample")}`;
  if (job.state === "paused") return `Paused at ${countOf(job.done, "sample")}. ${job.error ?? ""}`;
  if (job.done === 0) return "Done";
  const verdict = job.failed_check ? `${job.failed_check} ` : "";
  return `${verdict}${countOf(job.done, "sample")} ${job.cached ? "from the cache" : `in ${formatDuration(job.seconds)}`}`;
}

/** For a run that no page shows. */
async function saveResult({ id }: Job): Promise<void> {
  const job = await api("GET", `jobs/${id}`);
  if (isOfKind(job, "export") && job.result)
    download(job.result.file.name, new Blob([bytesOf(job.result.file.base64)]));
  else download(`${titleOf(job)}.json`, new Blob([JSON.stringify(job.result, null, 2)]));
}

function NameField({ job, onDone }: { job: Job; onDone: () => void }) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.select(), []);
  const save = (name: string) => {
    if (name !== job.name) attempt(api("PATCH", `jobs/${job.id}`, { name }));
    onDone();
  };
  const type = ({ key, currentTarget }: KeyboardEvent & { currentTarget: HTMLInputElement }) => {
    if (key === "Escape") currentTarget.value = job.name;
    if (key === "Escape" || key === "Enter") currentTarget.blur();
  };
  return (
    <input
      ref={field}
      aria-label="The run's name"
      placeholder={titleOf({ ...job, name: "" })}
      maxLength={LIMITS.LONGEST_TITLE}
      defaultValue={job.name}
      onKeyDown={type}
      onBlur={(event) => save(event.currentTarget.value.trim())}
    />
  );
}

export function RunRow({ job }: { job: Job }) {
  const [doing, setDoing] = useState<"naming" | "sharing" | "deleting">();
  const page = useContext(PagesContext).find((page) => page.opens?.(job));
  const title = titleOf(job);
  const target = Object.entries(targetsOfJob(job))
    .map(
      ([name, { mean, sd }]) =>
        `${labelOf(name)} ${formatSetting(mean)}${sd === undefined ? "" : ` ± ${formatSetting(sd)}`}`,
    )
    .join(", ");
  const facts = [
    formatTime(job.created),
    job.name && titleOf({ ...job, name: "" }),
    describeReading(job),
    describeQuestion(job),
    target && `toward ${target}`,
    formatSettings(job.options.set),
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <li class="run">
      <div>
        {doing === "naming" ? (
          <NameField job={job} onDone={() => setDoing(undefined)} />
        ) : (
          <a class="title" href={page ? linkTo(page.name, queryOfRun(job, page)) : linkTo("explore", sourceOfJob(job))}>
            {title}
          </a>
        )}
        <p class="muted" title={facts}>
          {facts}
        </p>
      </div>
      {isUnderWay(job) ? (
        <JobProgress job={job} canPause />
      ) : (
        <div class={`state number ${job.kind === "check" && job.failed_check ? "failed" : job.state}`}>
          {outcomeOf(job)}
          <ResumeButton job={job} />
        </div>
      )}
      <div class="actions">
        <ForMembers>
          <button class="icon" title="Rename" aria-label={`Rename ${title}`} onClick={() => setDoing("naming")}>
            <Pencil />
          </button>
          <button class="icon" title="Share" aria-label={`Share ${title}`} onClick={() => setDoing("sharing")}>
            <Link />
          </button>
        </ForMembers>
        {page || job.state !== "done" ? (
          <a
            class="button icon"
            title="Download the CSV"
            aria-label={`Download ${title} as CSV`}
            href={apiLink(`jobs/${job.id}/table.csv`)}
            download
            style={{ visibility: job.has_tables ? "visible" : "hidden" }}
          >
            <Download />
          </a>
        ) : (
          <button
            class="icon"
            title="Download"
            aria-label={`Download ${title}`}
            onClick={() => attempt(saveResult(job))}
          >
            <Download />
          </button>
        )}
        <ForMembers>
          <button class="icon" title="Delete" aria-label={`Delete ${title}`} onClick={() => setDoing("deleting")}>
            <Trash2 />
          </button>
        </ForMembers>
      </div>
      {doing === "sharing" && <ShareDialog job={job} onClose={() => setDoing(undefined)} />}
      {doing === "deleting" && (
        <Confirm
          title={`Delete ${title}?`}
          action="Delete"
          onConfirm={() => attempt(api("DELETE", `jobs/${job.id}`))}
          onClose={() => setDoing(undefined)}
        >
          Its {countOf(job.done, "sample")} go with it, and links to it will stop working.
        </Confirm>
      )}
    </li>
  );
}
