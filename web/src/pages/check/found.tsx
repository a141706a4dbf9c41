// A search's result: the seeds, their pictures, and the ways to take them away.
import { Copy, Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { isWide, nameOf, SamplePicture } from "../../content/picture";
import { SampleDialog } from "../../content/sample-dialog";
import { SaveLevels } from "../../content/save-levels";
import { countOf, formatCount, formatDuration, formatNumber, formatSettings, labelOf } from "../../core/format";
import { download } from "../../core/transfer";
import { isUnderWay, type FindResult, type Job, type JobRequest, type Sample } from "../../core/types";
import { originOf } from "../../core/view";
import { ForMembers } from "../../ui/for-members";
import { Notice } from "../../ui/notice";
import { copyAndSay } from "../../ui/toasts";
import type { Study } from "../steer/study";
import { changedIn, SampleLinks } from "./sample-links";
import { metricsNamedIn } from "./view";

interface FoundProps {
  result: FindResult;
  job: Job<FindResult>;
  study: Study<FindResult>;
}

/** Only the seeds that were found are made again, unless each had settings of its own, which the search alone knows. */
function exportOf({ result, job, study }: FoundProps, format: string): JobRequest {
  const source = study.isStored ? `run:${job.id}` : originOf(job).source;
  const { set, timeout, all_settings } = job.options;
  const again = all_settings
    ? job.options
    : { ...originOf(job), set, timeout, seeds: result.seeds, count: result.seeds.length };
  return { ...again, kind: "find", source, export: true, format };
}

function headlineOf({ result: { seeds, samples, matching }, job }: FoundProps): string {
  const among = `in ${countOf(samples, "sample")}`;
  if (job.result) return `Found ${seeds.length > 0 ? countOf(seeds.length, "seed") : "no seed"} ${among}.`;
  const wait =
    isUnderWay(job) && job.seconds_left ? ` About ${formatDuration(Math.max(1, job.seconds_left))} to go.` : "";
  return `So far ${formatCount(matching)} ${matching === 1 ? "match" : "matches"} ${among}.${wait}`;
}

export function Found(props: FoundProps) {
  const { result, job, study } = props;
  const { seeds, found, matching, samples } = result;
  const [opened, setOpened] = useState<Sample>();
  const { where = [], best, all_settings } = job.options as { where?: string[]; best?: string; all_settings?: boolean };
  const drawn = found.filter(({ picture }) => picture);
  const origin = originOf(job);
  const lines = `${seeds.join("\n")}\n`;
  const isCutShort = !study.isStored && !!job.result && samples === job.options.samples && samples < study.amount;
  const captionOf = (sample: FindResult["found"][number]) => {
    const named = metricsNamedIn(where.join(" "), sample).filter((name) => name !== best);
    const values = named.map((name) => `${labelOf(name)} ${formatNumber(sample.metrics[name])}`);
    const settings = all_settings ? formatSettings(changedIn(sample.parameters, study.about)) : "";
    return [best && `${labelOf(best)} ${formatNumber(sample.score)}`, ...values, settings].filter(Boolean) as string[];
  };
  return (
    <>
      <p class="headline">{headlineOf(props)}</p>
      {where.length > 0 && matching > 0 && matching < samples && (
        <p class="muted">
          {samples >= 2 * matching
            ? `About 1 in ${formatCount(Number((samples / matching).toPrecision(2)))} samples matches.`
            : `${formatCount(matching)} of the samples match.`}
        </p>
      )}
      {isCutShort && (
        <Notice>
          The preview stops at {countOf(samples, "sample")}. Run and save goes on to {formatCount(study.amount)}.
        </Notice>
      )}
      {seeds.length > 0 && (
        <div class="row">
          <button onClick={() => copyAndSay(lines, countOf(seeds.length, "seed"))}>
            <Copy /> Copy the seeds
          </button>
          <button onClick={() => download("seeds.txt", new Blob([lines]))}>
            <Download /> seeds.txt
          </button>
          {job.result && study.about.content !== "table" && (
            <ForMembers>
              <SaveLevels content={study.about.content} requestFor={(format) => exportOf(props, format)} />
            </ForMembers>
          )}
        </div>
      )}
      {all_settings && found.length > 0 && <p class="muted">Each seed has settings of its own, which the CSV lists.</p>}
      <div class={drawn.some(({ picture }) => isWide(picture)) ? "gallery wide found-seeds" : "gallery found-seeds"}>
        {drawn.map((sample, place) => (
          <button
            key={place}
            class="sample-card"
            title={captionOf(sample).join("\n")}
            onClick={() => setOpened(sample)}
          >
            <SamplePicture sample={sample} />
            <strong>{nameOf(sample)}</strong>
            {captionOf(sample).map((line) => (
              <span key={line} class="number">
                {line}
              </span>
            ))}
          </button>
        ))}
      </div>
      {seeds.length > drawn.length && (
        <p class="number more-seeds">
          {drawn.length > 0 ? "And the seeds" : "Seeds"} {seeds.slice(drawn.length).join(", ")}
        </p>
      )}
      {opened && (
        <SampleDialog sample={opened} origin={origin} onClose={() => setOpened(undefined)}>
          <SampleLinks sample={opened} origin={origin} about={study.about} library={study.source.library} />
        </SampleDialog>
      )}
    </>
  );
}
