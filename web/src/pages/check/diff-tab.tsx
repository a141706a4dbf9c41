// The Diff tab: the chosen source is the one before a change. The one after it has the same settings, but for `against`.
import { RotateCcw } from "lucide-preact";
import type { Query } from "../../core/address";
import { useRequest } from "../../core/api";
import { LIMITS } from "../../core/limits";
import type { Description, Settings } from "../../core/types";
import { READING } from "../../core/view";
import { affordable } from "../../source/curves";
import { Sliders } from "../../source/sliders";
import { SourcePanel } from "../../source/source-panel";
import { SourceSelect } from "../../source/source-picker";
import { settingsToQuery, useSource, withPrefix, SETTING, type ChosenSource } from "../../source/use-source";
import { Empty, Notice } from "../../ui/notice";
import { StudyBar, useStudy, type TabProps } from "../steer/study";
import { Answer } from "./answer";
import { Changes } from "./changes";
import { AGAINST, againstToQuery, ask, linkToDiff } from "./view";

const USUAL_SEEDS = 1000;
const FEWEST_SEEDS = 20;

/** Only what was moved is sent, so that a default that the new version changed shows as a change. */
function only(settings: Settings, moved: Record<string, string>): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => name in moved));
}

function queryAfter(query: Query): Query {
  const shared = Object.entries(query).filter(([name]) => name.startsWith(SETTING) || name.startsWith(READING));
  const own = Object.entries(withPrefix(query, AGAINST)).map(([name, text]) => [name, text || undefined] as const);
  return {
    ...Object.fromEntries(shared),
    ...settingsToQuery(Object.fromEntries(own)),
    source: query.others ?? query.source,
  };
}

function SideSelect({ label, side, onChange }: { label: string; side: ChosenSource; onChange: (to: string) => void }) {
  const { reference, library, about } = side;
  const name = reference.startsWith("run:") ? (about?.name ?? "…") : reference.replace(/@\d+$/, "");
  const newest = library?.saved.find((saved) => saved.name === name)?.version ?? 0;
  const version = about?.version ?? Number(/@(\d+)$/.exec(reference)?.[1] ?? newest);
  return (
    <div class="side">
      <SourceSelect label={label} library={library} value={name} onChange={onChange} />
      {newest > 1 && (
        <select
          aria-label={`Version ${label.toLowerCase()}`}
          value={version}
          onChange={(event) => onChange(`${name}@${event.currentTarget.value}`)}
        >
          {Array.from({ length: newest }, (_, place) => (
            <option key={place} value={newest - place}>
              v{newest - place}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

function NothingDiffers({ about }: { about: Description }) {
  const versions = useRequest(about.version > 1 ? `sources/${encodeURIComponent(about.name)}/files` : undefined).data;
  const last = versions?.versions.find(({ version }) => version < about.version)?.version;
  return (
    <Empty title="Both sides are the same">
      Under After, choose another version or source, or move a slider.
      {last && (
        <a class="button primary" href={linkToDiff(about.name, [last, about.version])}>
          Compare version {last} with version {about.version}
        </a>
      )}
    </Empty>
  );
}

export function DiffTab(props: TabProps) {
  const { source, about, query, tabs } = props;
  const after = useSource(queryAfter(query));
  const against = only(after.settings, withPrefix(query, AGAINST));
  const set = only(source.settings, withPrefix(query, SETTING));
  const isSame =
    after.about?.hash === about.hash &&
    Object.entries(against).every(([name, value]) => String(value) === String(source.settings[name]));
  const sides = query.others && { source: undefined, sources: [source.request.source, after.request.source] };
  const cost = about.cost + (after.about?.cost ?? 0);
  const study = useStudy(
    "diff",
    { ...props, about: { ...about, cost: cost / 2 } },
    after.about && !isSame ? { ...sides, set, against } : undefined,
    {
      option: "samples",
      unit: "Seeds",
      usual: about.rows ?? affordable({ ...about, cost }, 1, USUAL_SEEDS, FEWEST_SEEDS),
      min: 1,
      max: about.rows ?? LIMITS.MAX_ROWS,
      rows: 2,
    },
  );
  const ranAfter = study.isStored && !study.isStale ? study.job?.sources.at(-1) : undefined;
  const isOfAnotherAfter = !study.isOfAnotherSource && ranAfter && after.about && ranAfter.hash !== after.about.hash;
  const cleared = (prefix: string) =>
    Object.fromEntries(Object.keys(withPrefix(query, prefix)).map((name) => [prefix + name, undefined]));
  const isOfName = (reference: string, side: ChosenSource) => reference.replace(/@\d+$/, "") === side.about?.name;
  const chooseBefore = (reference: string) =>
    ask(
      isOfName(reference, source)
        ? { source: reference, others: after.reference }
        : { source: reference, ...cleared(SETTING), ...cleared(READING), ...(!query.others && cleared(AGAINST)) },
    );
  return (
    <>
      <aside aria-label="The two sides">
        <div class="stack side-heading">
          <h2>Before</h2>
          <SideSelect label="Before" side={source} onChange={chooseBefore} />
        </div>
        <SourcePanel source={source} hasHeader={false} />
        <section class="stack side-heading after" aria-label="After the change">
          <div class="panel-heading">
            <h2>After</h2>
            <button
              class="icon push"
              title="The same settings as before"
              aria-label="The same settings as before"
              disabled={Object.keys(against).length === 0}
              onClick={() => ask(cleared(AGAINST))}
            >
              <RotateCcw />
            </button>
          </div>
          <SideSelect
            label="After"
            side={after}
            onChange={(others) => ask({ others, ...(!isOfName(others, after) && cleared(AGAINST)) })}
          />
          <Sliders
            parameters={after.about?.parameters ?? []}
            settings={after.settings}
            beside={({ name }) => name in against && <span class="tag">changed</span>}
            onChange={(changes) => ask(againstToQuery(changes))}
          />
        </section>
      </aside>
      <section aria-label="Diff">
        <div class="row">{tabs}</div>
        <StudyBar study={study} samples={study.job?.result?.samples} />
        {after.error && <Notice tone="error">{after.error}</Notice>}
        {isOfAnotherAfter && (
          <Notice tone="warning">
            <div class="row">
              This run is of {ranAfter.name} as it then was, and not of what is chosen under After.
              <button onClick={() => ask({})}>Show what is chosen now</button>
            </div>
          </Notice>
        )}
        <Answer
          title="What changed"
          study={study}
          unasked={isSame ? <NothingDiffers about={about} /> : !after.about ? <></> : undefined}
        >
          {(result, job) => <Changes result={result} job={job} />}
        </Answer>
      </section>
    </>
  );
}
