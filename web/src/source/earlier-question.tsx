// A stored run is replaced when a control changes its question. It can still come to differ from the controls by a new
// version of its source, or by a link, and is then marked.
import { address, changeView, type Query } from "../core/address";
import { formatSettings } from "../core/format";
import type { Job } from "../core/types";
import { describeReading } from "../core/view";
import { Notice } from "../ui/notice";
import { settingsToQuery, sourceOfJob, sourcePartOf, typedSettings, type ChosenSource } from "./use-source";

function differenceOf(run: Job, { about, settings }: ChosenSource, free: string[]): string | undefined {
  const [ran] = run.sources;
  if (!about || !ran) return undefined;
  if (ran.version && ran.name === about.name && ran.version !== about.version)
    return `This run is of version ${ran.version}, and ${about.name} is now at version ${about.version}.`;
  if (ran.hash !== about.hash)
    return `This run is of ${[ran.name, describeReading(run)].filter(Boolean).join(", ")} as it then was, and not of what is chosen now.`;
  const had = Object.entries(typedSettings(settingsToQuery(run.options.set ?? {}), about.parameters));
  const moved = had.filter(([name, value]) => !free.includes(name) && String(value) !== String(settings[name]));
  return moved.length > 0
    ? `This run had ${formatSettings(Object.fromEntries(moved))}, unlike the sliders.`
    : undefined;
}

function sourceAsRun(run: Job): Query {
  const chosen = Object.keys(sourcePartOf(address.value.query)).map((name) => [name, undefined] as const);
  return { ...Object.fromEntries(chosen), ...sourceOfJob(run) };
}

/** `free` are the parameters whose sliders the run did not use. */
export function EarlierQuestion({ run, source, free = [] }: { run?: Job; source: ChosenSource; free?: string[] }) {
  const difference = run && differenceOf(run, source, free);
  if (!run || !difference) return null;
  const isOfOldVersion = run.sources[0]?.version !== (source.about?.version || null);
  return (
    <Notice tone="warning">
      <div class="row">
        {difference}
        <button onClick={() => changeView({ run: undefined, place: undefined })}>
          {isOfOldVersion ? "Show the new version" : "Show what is chosen now"}
        </button>
        <button onClick={() => changeView(sourceAsRun(run))}>Go back to the run</button>
      </div>
    </Notice>
  );
}
