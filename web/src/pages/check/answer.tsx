// What the three tabs share: the settings that they sample, and the card that holds an answer.
import { Terminal } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { commandOf } from "../../core/command";
import type { Job } from "../../core/types";
import { useReading } from "../../core/use-job";
import { freeOf, heldOf, heldOptions } from "../../source/held";
import { HoldButton } from "../../source/hold-button";
import { SourcePanel } from "../../source/source-panel";
import { Empty, Loading, Notice } from "../../ui/notice";
import { copyAndSay } from "../../ui/toasts";
import { StudyNotices, type Study, type TabProps } from "../steer/study";

export const SCOPES = [
  { value: "sliders", label: "These settings", help: "Many seeds, at the sliders’ values" },
  { value: "all", label: "All settings", help: "The whole range of each parameter that is not held" },
];

export function takesAllSettings({ about, query }: TabProps): boolean {
  return query.scope === "all" && about.parameters.length > 0;
}

export function settingsOptions(props: TabProps) {
  const { source, about, query } = props;
  return takesAllSettings(props)
    ? { all_settings: true, ...heldOptions(about, heldOf(about, query), source.settings) }
    : { set: source.settings };
}

export function ScopedSourcePanel(props: TabProps) {
  const held = heldOf(props.about, props.query);
  const isFree = takesAllSettings(props);
  return (
    <SourcePanel
      source={props.source}
      free={isFree ? freeOf(props.about, held) : []}
      beside={({ name }) => isFree && <HoldButton name={name} held={held} whenFree="Tried over its whole range" />}
    />
  );
}

interface AnswerProps<Result> {
  title: string;
  study: Study<Result>;
  /** Why nothing is asked yet. */
  unasked?: ComponentChildren;
  /** The result, or as much of it as there is. */
  children: (result: Result, job: Job<Result>) => ComponentChildren;
}

/** A verdict on the last question is not shown while the next is on its way, since it would be read as the new one's. */
export function Answer<Result>({ title, study, unasked, children }: AnswerProps<Result>) {
  const { request, error, isBusy } = study;
  const job = study.isStale ? undefined : study.job;
  const reading = useReading(job?.result ? job.kind : "");
  // The server drops a stopped run's partial result, and what was found by then is still worth having.
  const reported = useRef<Job<Result>>();
  if (job?.partial) reported.current = job;
  const partial = reported.current?.id === job?.id ? reported.current?.partial : undefined;
  // These analyses report all of a result's members from the start.
  const result = job?.result ?? (error ? undefined : (partial as Result | undefined));
  const isStopped = job?.state === "cancelled" || job?.state === "paused";
  const waiting = () => {
    if (isBusy) return <Loading>Sampling…</Loading>;
    if (isStopped) return <Empty title="This run was stopped before its end">Resume takes it up again.</Empty>;
    if (error) return null;
    return (
      unasked ?? (
        <Empty title="Nothing sampled yet">This takes more than a few seconds, so it waits for Run and save.</Empty>
      )
    );
  };
  return (
    <div class="card answer" aria-busy={isBusy}>
      <div class="row">
        <h1>{title}</h1>
        {request && (
          <button
            class="icon push"
            title="Copy as a command"
            aria-label="Copy as a command"
            onClick={() => copyAndSay(commandOf(request), "the command that asks this")}
          >
            <Terminal />
          </button>
        )}
      </div>
      <StudyNotices study={{ ...study, result: job?.result }} />
      {isStopped && result && <Notice>This run was stopped before its end. Resume takes it up again.</Notice>}
      {job && result ? children(result, job) : waiting()}
      {reading && <p class="muted reading">{reading}</p>}
    </div>
  );
}
