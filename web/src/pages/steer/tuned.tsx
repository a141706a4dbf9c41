// What a tuning found: the verdict, the settings, how the search closed in, and samples of the result.
import { Braces, Check, Code } from "lucide-preact";
import { useState } from "preact/hooks";
import { Gallery } from "../../content/gallery";
import { SampleDialog } from "../../content/sample-dialog";
import { changeView } from "../../core/address";
import { useRequest } from "../../core/api";
import { formatCount, formatNumber, formatResolved, formatSetting, labelOf } from "../../core/format";
import type { Description, Outcome, Sample, Settings, TrailStep, TuneResult } from "../../core/types";
import { originOf } from "../../core/view";
import { PlotFrame } from "../../plot/frame";
import { settingsToQuery } from "../../source/use-source";
import { Empty, Notice } from "../../ui/notice";
import { copyAndSay } from "../../ui/toasts";
import { StudyNotices, type Study } from "./study";

const EXAMPLES = [0, 1, 2, 3, 4, 5];
const NEAREST_SHOWN = 1e-4;
const OUTCOMES: Record<Outcome, string> = {
  reached: "reached",
  undecided: "can't tell",
  unreliable: "unreliable",
  missed: "missed",
};

/** In the generator's own language. In C a choice is a variable that holds its position; elsewhere it holds its name. */
function assignmentsOf(about: Description, settings: Settings): string {
  const isC = about.kind === "c";
  const lines = about.parameters.map(({ name, variable = name, choices }) => {
    const value = settings[name];
    if (isC && choices) return `${variable} = ${choices.indexOf(String(value))}; /* ${String(value)} */`;
    if (about.kind === "rules") return `#const ${variable} = ${String(value)}.`;
    if (about.name.endsWith(".py") && typeof value === "boolean") return `${variable} = ${value ? "True" : "False"}`;
    return `${variable} = ${JSON.stringify(value)}${isC ? ";" : ""}`;
  });
  return `${lines.join("\n")}\n`;
}

function Convergence({ trail, budget }: { trail: TrailStep[]; budget: number }) {
  const points = trail.flatMap(({ samples, distance }) =>
    distance === null ? [] : [{ samples, power: Math.log10(Math.max(distance, NEAREST_SHOWN)) }],
  );
  const highest = Math.ceil(Math.max(-1, ...points.map(({ power }) => power)));
  const lowest = Math.log10(NEAREST_SHOWN);
  const ticks = Array.from({ length: highest - lowest + 1 }, (_, step) => lowest + step).map((value) => ({
    value,
    label: formatNumber(10 ** value),
  }));
  return (
    <div class="convergence">
      <PlotFrame
        title="The leader's estimated distance from the target"
        x={{ label: "samples spent", range: [0, budget] }}
        y={{ label: "distance", range: [lowest, highest], ticks }}
        margins={{ top: 12, left: 66 }}
      >
        {(area) => (
          <g class="curve">
            <polyline
              class="mark"
              points={points.map(({ samples, power }) => `${area.x(samples)},${area.y(power)}`).join(" ")}
            />
            {points.map(({ samples, power }) => (
              <circle key={samples} cx={area.x(samples)} cy={area.y(power)} r={2.5} />
            ))}
          </g>
        )}
      </PlotFrame>
    </div>
  );
}

function Findings({ result, about, mostBudget }: { result: TuneResult; about: Description; mostBudget: number }) {
  const { parameters } = result;
  const needed = result.budget_needed ?? Infinity;
  return (
    <>
      <Notice tone={result.reached ? "info" : "warning"}>{result.verdict}</Notice>
      {needed <= mostBudget && (
        <button onClick={() => changeView({ effort: String(needed), run: undefined })}>
          Spend {formatCount(needed)} samples
        </button>
      )}
      <table class="data">
        <thead>
          <tr>
            <th>On fresh seeds</th>
            <th>Target</th>
            <th>Found</th>
            <th>Verdict</th>
          </tr>
        </thead>
        <tbody>
          {result.targets.map(
            ({ metric, of, target, found, error, tolerance, reached, outcome = reached ? "reached" : "missed" }) => (
              <tr key={metric + of}>
                <th scope="row">{of === "sd" ? `spread of ${labelOf(metric)}` : labelOf(metric)}</th>
                <td title={tolerance === undefined ? undefined : `To within ${formatNumber(tolerance)}.`}>
                  {formatSetting(target)}
                </td>
                <td title={`The standard error is ${formatNumber(error)}.`}>
                  {formatResolved(found, tolerance && tolerance / 2)}
                </td>
                <td class={outcome}>{OUTCOMES[outcome]}</td>
              </tr>
            ),
          )}
        </tbody>
      </table>
      <div class="row">
        <button
          class="primary"
          onClick={() =>
            changeView(settingsToQuery(Object.fromEntries(result.tuned.map((name) => [name, parameters[name]]))))
          }
        >
          <Check /> Apply
        </button>
        <button
          title="Copy the settings as JSON"
          onClick={() => copyAndSay(JSON.stringify(parameters, null, 2), "the settings as JSON")}
        >
          <Braces /> JSON
        </button>
        <button
          title="Copy the settings as assignments"
          onClick={() => copyAndSay(assignmentsOf(about, parameters), "the assignments")}
        >
          <Code /> Code
        </button>
      </div>
      <table class="data" aria-label="The tuned settings">
        <tbody>
          {result.tuned.map((name) => (
            <tr key={name}>
              <th scope="row">{labelOf(name)}</th>
              <td>{formatSetting(parameters[name] ?? "")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

export function Tuned({ study, about, trail }: { study: Study<TuneResult>; about: Description; trail: TrailStep[] }) {
  const { job, result } = study;
  const examples = useRequest(job?.result ? `jobs/${job.id}/rows` : undefined, { rows: EXAMPLES }).data?.rows;
  const [opened, setOpened] = useState<Sample>();
  if (study.isOfAnotherSource) return <StudyNotices study={study} />;
  if (!job && !study.error)
    return study.request ? (
      !study.isBusy && (
        <Empty title="Ready to search">This takes more than a few seconds, so it waits for Run and save.</Empty>
      )
    ) : (
      <Empty title="No target yet">Click on the plot, or add a target by name.</Empty>
    );
  return (
    <section class="stack tuned" aria-busy={study.isBusy}>
      {result && <Findings result={result} about={about} mostBudget={study.effort.max} />}
      <StudyNotices study={study} />
      {job && trail.length > 0 && <Convergence trail={trail} budget={job.total} />}
      {examples && (
        <Gallery samples={examples} captions={result?.targets.map(({ metric }) => metric)} onOpen={setOpened} />
      )}
      {opened && job && <SampleDialog sample={opened} origin={originOf(job)} onClose={() => setOpened(undefined)} />}
    </section>
  );
}
