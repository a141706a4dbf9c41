// A check's result: each requirement, whether it holds, and the cases that break it.
import { CircleCheck, CircleDashed, CircleX } from "lucide-preact";
import { useState } from "preact/hooks";
import { PictureKey, SampleDialog } from "../../content/sample-dialog";
import { countOf, formatCount } from "../../core/format";
import type { CheckResult, Job, Requirement, Sample } from "../../core/types";
import { originOf } from "../../core/view";
import { useIsMember } from "../../core/workspace";
import type { Study } from "../steer/study";
import { CaseCard } from "./case-card";
import { SampleLinks } from "./sample-links";
import { NO_FAILURE } from "./view";

const FIRST_CASES = 6;

function Status({ requirement, isFinal }: { requirement: Requirement; isFinal: boolean }) {
  // A rate that is over its allowance may yet come under it.
  const isSettled = isFinal || (!requirement.holds && requirement.allowed === 0);
  const Icon = !isSettled ? CircleDashed : requirement.holds ? CircleCheck : CircleX;
  return (
    <span class={`status ${!isSettled ? "" : requirement.holds ? "holds" : "broken"}`}>
      <Icon /> {requirement.holds ? "Holds" : "Broken"}
      {!isSettled && " so far"}
    </span>
  );
}

function headlineOf({ passed, broken, samples, known }: CheckResult, isFinal: boolean): string {
  const tried = samples + known;
  if (tried === 0) return isFinal ? "Failed: the check made no samples." : "Starting…";
  const count = `${broken > 0 ? formatCount(broken) : "none"} of ${countOf(tried, samples > 0 ? "sample" : "known case")}`;
  const among = samples > 0 && known > 0 ? `, counting ${countOf(known, "known case")}` : "";
  return `${isFinal ? (passed ? "Passed:" : "Failed:") : "So far"} ${count} broke a requirement${among}${isFinal && passed && broken > 0 ? ", which is no more than is allowed" : ""}.`;
}

interface VerdictsProps {
  result: CheckResult;
  job: Job<CheckResult>;
  study: Study<CheckResult>;
}

export function Verdicts({ result, job, study }: VerdictsProps) {
  const [opened, setOpened] = useState<Sample>();
  const [showsAll, setShowsAll] = useState(false);
  const isMember = useIsMember();
  const isFinal = !!job.result;
  const origin = originOf(job);
  const linksOf = (sample: Sample) => (
    <SampleLinks sample={sample} origin={origin} about={study.about} library={study.source.library} />
  );
  const brokenFirst = [...result.requirements.entries()].sort(([, one], [, other]) => +one.holds - +other.holds);
  return (
    <>
      <p class={`headline ${isFinal ? (result.passed ? "holds" : "broken") : ""}`}>{headlineOf(result, isFinal)}</p>
      {isMember && !study.isStored && !study.about.rows && result.cases.some(({ is_known }) => !is_known) && (
        <p class="muted">Run and save keeps these cases with the source, and later checks run them first.</p>
      )}
      {brokenFirst.map(([index, requirement]) => {
        const cases = result.cases.filter(({ requirement_index }) => requirement_index === index);
        const isFailure = requirement.requirement === NO_FAILURE;
        return (
          <div key={index} class="requirement">
            <h2>
              <Status requirement={requirement} isFinal={isFinal} />{" "}
              {isFailure ? "No crash, error or hang" : <code>{requirement.requirement}</code>}
            </h2>
            {requirement.error && <pre class="notice error">{requirement.error}</pre>}
            <p>{requirement.verdict}</p>
            {requirement.where && <p class="where">{requirement.where}</p>}
            {cases.length > 0 && (
              <div class="cases">
                {cases.slice(0, showsAll ? undefined : FIRST_CASES).map((found, place) => (
                  <CaseCard key={place} found={found} said={requirement.error} linksOf={linksOf} onOpen={setOpened} />
                ))}
              </div>
            )}
            <PictureKey picture={cases[0]?.picture} />
            {!showsAll && cases.length > FIRST_CASES && (
              <button class="link" onClick={() => setShowsAll(true)}>
                Show all {countOf(cases.length, "case")}
              </button>
            )}
          </div>
        );
      })}
      {opened && (
        <SampleDialog sample={opened} origin={origin} onClose={() => setOpened(undefined)}>
          {linksOf(opened)}
        </SampleDialog>
      )}
    </>
  );
}
