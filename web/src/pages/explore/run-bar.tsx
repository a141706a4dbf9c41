// Under the plot: turning a preview into a stored run, and following one.
import { Download, Pin, PinOff, Play } from "lucide-preact";
import { changeView } from "../../core/address";
import { apiLink } from "../../core/api";
import { formatCount, formatDuration, formatSettings } from "../../core/format";
import { LIMITS } from "../../core/limits";
import { isUnderWay, type Description } from "../../core/types";
import { startRun } from "../../core/view";
import type { ChosenSource } from "../../source/use-source";
import { ForMembers } from "../../ui/for-members";
import { JobProgress, ResumeButton } from "../../ui/job-progress";
import { NumberInput } from "../../ui/number-input";
import { attempt } from "../../ui/toasts";
import type { Ranges } from "./use-ranges";
import { previewSamples, rangeRequest, type View } from "./view";

const USUAL_SAMPLES = { era: 500, rera: 5000, illuminate: 5000 };

interface RunBarProps {
  source: ChosenSource;
  about: Description;
  view: View;
  ranges: Ranges;
}

function PinButton({ source, about, view }: Omit<RunBarProps, "ranges">) {
  const changed = about.parameters.filter((each) => source.settings[each.name] !== each.default);
  const settings = formatSettings(Object.fromEntries(changed.map(({ name }) => [name, source.settings[name] ?? ""])));
  const name = view.kind === "era" && settings ? `${about.name}, ${settings}`.slice(0, 200) : "";
  const pin = () =>
    view.run
      ? changeView({ pin: view.run })
      : attempt(startRun({ ...rangeRequest(view.kind, view, source, about, previewSamples(about)), name }, "pin"));
  return view.pin ? (
    <button onClick={() => changeView({ pin: undefined })}>
      <PinOff /> Unpin
    </button>
  ) : (
    <button title="Leave this range on the plot, to compare the next one with" onClick={pin}>
      <Pin /> Pin
    </button>
  );
}

export function RunBar({ source, about, view, ranges }: RunBarProps) {
  const { run } = ranges;
  const samples = Math.min(view.samples ?? about.rows ?? USUAL_SAMPLES[view.kind], about.rows ?? Infinity);
  const measured = ranges.filled.job;
  const seconds =
    measured?.done && !measured.cached ? (samples * measured.seconds) / measured.done : samples * about.cost;
  return (
    <div class="row run-bar">
      {run && isUnderWay(run) ? (
        <JobProgress job={run} canPause />
      ) : (
        <ForMembers>
          <ResumeButton job={run} />
          <button
            class="primary"
            onClick={() => attempt(startRun(rangeRequest(view.kind, view, source, about, samples)))}
          >
            <Play /> Run and save
          </button>
          <span class="inline-field">
            <NumberInput
              label="Samples"
              value={samples}
              min={1}
              max={about.rows ?? LIMITS.MAX_ROWS}
              isWhole
              format={formatCount}
              onChange={(typed) => changeView({ samples: String(typed) })}
            />
            samples{seconds >= 1 && `, about ${formatDuration(seconds)}`}
          </span>
        </ForMembers>
      )}
      <div class="row push">
        <ForMembers>
          <PinButton source={source} about={about} view={view} />
        </ForMembers>
        {measured && (
          <a class="button" href={apiLink(`jobs/${measured.id}/table.csv`)} download>
            <Download /> CSV
          </a>
        )}
      </div>
    </div>
  );
}
