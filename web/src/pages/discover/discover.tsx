// Find parameters: search a generator for variables that matter, and accept them.
import { isUnderWay, type Exposed, type Job } from "../../core/types";
import "./discover.css";
import { Search } from "lucide-preact";
import { useState } from "preact/hooks";
import { changeView, goTo, linkTo, useAddress } from "../../core/address";
import { api, messageOf, useRequest } from "../../core/api";
import { countOf } from "../../core/format";
import type { Page } from "../../core/page";
import { useResult, useReading } from "../../core/use-job";
import { originOf, startRun } from "../../core/view";
import { useIsMember } from "../../core/workspace";
import { EarlierQuestion } from "../../source/earlier-question";
import { freeOf } from "../../source/held";
import { useSource } from "../../source/use-source";
import { Empty, Notice } from "../../ui/notice";
import { Remarks } from "../../ui/remarks";
import { attempt, showToast } from "../../ui/toasts";
import { FieldChooser } from "./field-chooser";
import { Findings } from "./findings";
import { toText } from "./exposed";

const MOST_NAMED = 20;

const namesOf = (parameters: { name: string }[]) => parameters.map(({ name }) => name).join(", ");

const boundsPath = (reference: string) => `sources/${encodeURIComponent(reference)}/bounds` as const;

function Searching({ job }: { job: Job }) {
  return (
    <div class="row job-progress">
      <div>
        <span class="muted">{job.state === "queued" ? "Waiting in the queue" : "Trying each variable"}</span>
        <progress aria-label="Progress" />
      </div>
      <button onClick={() => attempt(api("POST", `jobs/${job.id}/cancel`))}>Cancel</button>
    </div>
  );
}

function useAccepting(reference: string, name = reference) {
  const [state, setState] = useState<{ isBusy?: boolean; refusal?: string }>({});
  const accept = (parameters: Exposed[], declined?: string[]) => {
    setState({ isBusy: true });
    api("PUT", boundsPath(reference), { parameters, declined }).then(
      () => {
        showToast(`${name} now has ${countOf(parameters.length, "discovered parameter")}.`);
        goTo("explore", { source: name });
      },
      (error: unknown) => {
        setState({ refusal: messageOf(error) });
        document.querySelector(".discover")?.scrollIntoView();
      },
    );
  };
  return { refusal: state.refusal, accept: state.isBusy ? undefined : accept };
}

function Discover() {
  const { query } = useAddress();
  const source = useSource({ source: query.source });
  const { reference, about } = source;
  const newest = source.library?.saved.find(({ name }) => name === about?.name);
  const isSuperseded = !!newest && newest.version !== about?.version;
  const isMember = useIsMember();
  const listed = useRequest(about && boundsPath(reference), undefined, about?.hash);
  const { job, error } = useResult(["discover"], query.run);
  const accepting = useAccepting(reference, about?.name);
  const { refusal } = accepting;
  const canAccept = isMember && !isSuperseded;
  const accept = canAccept ? accepting.accept : undefined;
  const reading = useReading("discover");
  const { variables: all = [], accepted = [], earlier = [], declined = [], in_editor: isInEditor } = listed.data ?? {};
  const variables = all.filter(({ left_out }) => left_out !== "compile_time");
  const fixed = all.filter(({ left_out }) => left_out === "compile_time");
  const stillThere = earlier.filter(({ variable }) => variables.some(({ name }) => name === variable));
  const run = query.run ? job : undefined;
  const discovery = run?.result ?? (run?.partial?.parameters?.length ? run.partial : undefined);
  const problem = refusal ?? source.error ?? listed.error ?? (query.run && error);
  const search = (only: Exposed[] = []) =>
    attempt(startRun({ ...source.request, kind: "discover", only: toText(only) }));

  return (
    <div class="sheet discover">
      <div class="row">
        <h1>Find parameters in {about?.name ?? reference}</h1>
        <a class="button push" href={linkTo("explore", { source: reference })}>
          Open in Explore
        </a>
        {isMember && run && !isUnderWay(run) && (
          <button onClick={() => (isInEditor ? changeView({ run: undefined }) : search())}>Search again</button>
        )}
      </div>
      {problem && <Notice tone="error">{problem}</Notice>}
      {isSuperseded && (
        <Notice tone="warning">
          This is version {about?.version}, and only the newest can be given parameters.{" "}
          <a href={linkTo("discover", { source: newest.name })}>Go to version {newest.version}</a>
        </Notice>
      )}
      <EarlierQuestion run={run} source={source} free={freeOf(about, [])} />
      {canAccept && stillThere.length > 0 && (
        <Notice>
          Before the last edit you accepted {namesOf(stillThere)}.{" "}
          <button disabled={!accept} onClick={() => accept?.(stillThere, declined)}>
            Try those bounds and use them again
          </button>
        </Notice>
      )}
      {accepted.length > 0 && (
        <Notice>
          Accepted already: {namesOf(accepted)}.{" "}
          <button disabled={!accept} onClick={() => accept?.([])}>
            Take them back
          </button>
        </Notice>
      )}
      {run && isUnderWay(run) && <Searching job={run} />}
      {run?.result && <p class="muted">{reading}</p>}
      <Remarks job={run} />
      {run && discovery && listed.data && (
        <Findings
          key={run.id}
          discovery={discovery}
          accepted={accepted}
          earlier={stillThere}
          declined={declined}
          onAccept={run.result ? accept : undefined}
        />
      )}
      {isMember && !query.run && isInEditor && variables.length > 0 && (
        <FieldChooser variables={variables} onSearch={search} />
      )}
      {!query.run && listed.data && variables.length === 0 && (
        <Empty title="No variable or constant to try">
          A number that is written straight into an expression or a call is not looked at. Give it a name first.
          {fixed.length > 0 && ` The compiler needs the values of ${namesOf(fixed)}, so they cannot be changed.`}
        </Empty>
      )}
      {!query.run && !isInEditor && variables.length > 0 && (
        <Empty title={`It has ${countOf(variables.length, "variable")} with no annotation`}>
          <p>
            <code>
              {namesOf(variables.slice(0, MOST_NAMED))}
              {variables.length > MOST_NAMED && ", …"}
            </code>
          </p>
          <p>
            Each is tried at other values, in a process of its own, to see whether it changes the output and how far it
            can safely go.
          </p>
          {isMember && (
            <button class="primary" onClick={() => search()}>
              <Search /> Search
            </button>
          )}
        </Empty>
      )}
    </div>
  );
}

export const discoverPage: Page = {
  name: "discover",
  title: "Find parameters",
  View: Discover,
  isHidden: true,
  sharesSource: true,
  opens: (job) => (job.kind === "discover" ? { source: originOf(job).source, run: job.id } : undefined),
};
