// The Check tab: what must hold, and whether it does.
import { useState } from "preact/hooks";
import { useRequest } from "../../core/api";
import { LIMITS } from "../../core/limits";
import { affordable } from "../../source/curves";
import { NumberInput } from "../../ui/number-input";
import { Segmented } from "../../ui/segmented";
import { StudyBar, useStudy, type TabProps } from "../steer/study";
import { Answer, ScopedSourcePanel, SCOPES, settingsOptions } from "./answer";
import { ConditionsField, exampleOf } from "./conditions-field";
import { KnownCases } from "./known-cases";
import { Verdicts } from "./verdicts";
import { ask, linesOf, requirementsOf } from "./view";

const USUAL_SAMPLES = 10_000;
const FEWEST_SAMPLES = 100;
const USUAL_TIMEOUT = 10;
const TIMEOUTS = { min: 0.01, max: 3600 };
const KNOWN_SCOPE = { value: "known", label: "Known cases", help: "Only the cases that earlier checks found" };

function OwnRequirements({ about }: Pick<TabProps, "about">) {
  if (!about.requirements?.length) return null;
  return (
    <p class="muted own-requirements">
      {about.name} itself requires{" "}
      {about.requirements.map((text) => (
        <code key={text}>{text}</code>
      ))}
    </p>
  );
}

function CheckStudy({ onForgotten, ...props }: TabProps & { onForgotten: () => void }) {
  const { source, about, query, tabs } = props;
  const isOnlyKnown = query.scope === "known";
  const require = linesOf(query.require);
  const timeout = Number(query.timeout ?? USUAL_TIMEOUT);
  const study = useStudy(
    "check",
    props,
    { require, timeout, ...(isOnlyKnown ? { only_known: true } : settingsOptions(props)) },
    {
      option: "samples",
      unit: "Samples",
      usual: about.rows ?? affordable(about, 1, USUAL_SAMPLES, FEWEST_SAMPLES),
      min: 1,
      max: about.rows ?? LIMITS.MAX_ROWS,
      rows: isOnlyKnown ? 0 : 1,
    },
  );
  const endedRun = study.isStored && study.job?.state === "done" && study.job.id;
  // Every row of files is checked anyway.
  const casesPath = about.rows ? undefined : (`sources/${encodeURIComponent(about.name)}/cases` as const);
  const known = useRequest(casesPath, undefined, endedRun).data?.cases ?? [];
  const scopes = [
    ...SCOPES.slice(0, about.parameters.length > 0 ? 2 : 1),
    ...(known.length > 0 || isOnlyKnown ? [KNOWN_SCOPE] : []),
  ];
  const choose = (scope: string) => {
    const added = scope === "known" ? requirementsOf(known).filter((text) => !about.requirements?.includes(text)) : [];
    ask({ scope, require: [...new Set([...require, ...added])].join("\n") || undefined });
  };
  return (
    <>
      <aside aria-label="The source and its parameters">
        <ScopedSourcePanel {...props} />
        <KnownCases source={source} about={about} cases={known} onForgotten={onForgotten} />
      </aside>
      <section aria-label="Check">
        <div class="row">
          {tabs}
          {scopes.length > 1 && (
            <Segmented label="What to try" value={query.scope ?? "sliders"} options={scopes} onChange={choose} />
          )}
          {!about.rows && (
            <span class="inline-field time-limit">
              A hang is over
              <NumberInput
                label="The time limit"
                value={timeout}
                min={TIMEOUTS.min}
                max={TIMEOUTS.max}
                onChange={(timeout) => ask({ timeout: String(timeout) })}
              />
              s
            </span>
          )}
        </div>
        <div class="card question">
          <ConditionsField
            label="What must hold, one requirement a line"
            value={query.require}
            placeholder={`Such as: ${exampleOf(about)}\nOr: ${exampleOf(about)} except 1 in 1,000`}
            about={about}
            onChange={(require) => ask({ require })}
          >
            <OwnRequirements about={about} />
          </ConditionsField>
        </div>
        <StudyBar
          study={study}
          samples={study.job?.result ? study.job.result.samples + study.job.result.known : undefined}
        />
        <Answer title={`Check of ${about.name}`} study={study}>
          {(result, job) => <Verdicts result={result} job={job} study={study} />}
        </Answer>
      </section>
    </>
  );
}

/** The server adds the known cases to a request, so one is asked anew when they are forgotten. */
export function CheckTab(props: TabProps) {
  const [forgettings, setForgettings] = useState(0);
  const forgotten = () => {
    if (props.query.scope === "known") ask({ scope: undefined });
    setForgettings(forgettings + 1);
  };
  return <CheckStudy key={forgettings} {...props} onForgotten={forgotten} />;
}
