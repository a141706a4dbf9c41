// The editor: code on the left, and what its last saved version makes on the right.
import type { Sample, SourceFiles } from "../../core/types";
import "./edit.css";
import { useEffect, useState } from "preact/hooks";
import { CodeEditor, problemsIn } from "../../code/code-editor";
import { fetchRow } from "../../content/bin-sample";
import { Gallery } from "../../content/gallery";
import { SampleDialog } from "../../content/sample-dialog";
import { changeView, linkTo, useAddress, type Query } from "../../core/address";
import type { Page } from "../../core/page";
import { useLive } from "../../core/socket";
import { useSize } from "../../core/use-size";
import { originOf } from "../../core/view";
import { useIsMember } from "../../core/workspace";
import { PinnedSample } from "../../source/pinned-sample";
import { Sliders } from "../../source/sliders";
import { canDiscover, SourceNotes } from "../../source/source-panel";
import { SourceSelect } from "../../source/source-picker";
import { FIRST_SOURCE, readingToQuery, settingsToQuery, sourcePartOf, useSource } from "../../source/use-source";
import { Empty, Notice } from "../../ui/notice";
import { attempt } from "../../ui/toasts";
import { KnownCasesLine } from "../check/known-line";
import { RangeCard } from "../explore/range-card";
import { AxisSelects } from "../explore/toolbar";
import { useRanges } from "../explore/use-ranges";
import { readView } from "../explore/view";
import { FileBar } from "./file-bar";
import { entryOf } from "./file-names";
import { RulesEditor } from "./rules/rules-editor";
import { SaveBar } from "./save-bar";
import { useDraft } from "./use-draft";

/** A Lua file with no generator is a set of metrics, and is tried on some other source. */
function isOnlyMetrics({ files }: SourceFiles): boolean {
  const isMetrics = files.some(({ text }) => /\brf\.(metric|visualiser)\b/.test(text));
  const makesContent = isMetrics ? /\bgenerate\b|^(print|io\.write)\b/m : /\b(generate|print|write)\b/;
  return files.every(({ name, text }) => name.endsWith(".lua") && !makesContent.test(text));
}

interface ResultsProps {
  query: Query;
  isMetrics?: boolean;
  onProblem: (message?: string) => void;
}

function Results({ query, isMetrics, onProblem }: ResultsProps) {
  const source = useSource(query);
  const { about } = source;
  const isMember = useIsMember();
  const view = readView(query, about);
  const [canvas, size] = useSize<HTMLDivElement>();
  const ranges = useRanges(source, view, size);
  const [opened, setOpened] = useState<Sample>();
  const { job, gallery } = ranges.filled;
  const failures = job?.result?.failures.map(({ error, count }) => `${error} (in ${count} of the samples)`).join("\n");
  const problem = ranges.error ?? (failures || undefined);
  useEffect(() => onProblem(problem), [onProblem, problem]);
  return (
    <>
      <div class="row">
        {isMetrics && (
          <SourceSelect
            label="The source to try them on"
            library={source.library}
            value={source.reference}
            onChange={(on) => changeView({ on })}
          />
        )}
        <AxisSelects view={view} about={about} />
        <a class="button push" href={linkTo("explore", sourcePartOf(query))}>
          Open in Explore
        </a>
        {!isMetrics && isMember && canDiscover(about) && (
          <a class="button" href={linkTo("discover", { source: source.reference })}>
            Find parameters
          </a>
        )}
      </div>
      <SourceNotes about={about} />
      {!isMetrics && <KnownCasesLine source={source} />}
      <PinnedSample source={source} />
      <Sliders
        parameters={about?.parameters ?? []}
        settings={source.settings}
        onChange={(changes) => changeView(settingsToQuery(changes))}
      />
      <RangeCard
        name={about?.name ?? source.reference}
        view={view}
        ranges={ranges}
        showsError={false}
        canvas={canvas}
        onPick={({ example }) => job && attempt(fetchRow(job.id, example).then(setOpened))}
      />
      <Gallery samples={gallery.slice(0, 12)} captions={[view.x, view.y]} onOpen={setOpened} />
      {opened && job && <SampleDialog sample={opened} origin={originOf(job)} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function Editor({ query }: { query: Query }) {
  const library = useLive("sources").data;
  const draft = useDraft(query, library?.saved.find(({ name }) => name === query.source?.replace(/@\d+$/, ""))?.hash);
  const { opened, files } = draft;
  const [chosenFile, setChosenFile] = useState<string>();
  const [problem, setProblem] = useState<string>();
  if (draft.error) return <Empty title="This source cannot be edited">{draft.error}</Empty>;
  if (!opened) return null;
  const named = (wanted?: string) => files.find(({ name }) => name === wanted);
  const file = named(chosenFile) ?? named(entryOf(opened)) ?? files[0];
  if (!file) return <Empty title={`${opened.name} has no code here`}>Edit it where it runs, and start it again.</Empty>;
  if (files.every(({ name }) => name.endsWith(".lp")))
    return (
      <RulesEditor query={query} draft={draft} opened={opened} library={library}>
        {(onProblem) => <Results query={query} onProblem={onProblem} />}
      </RulesEditor>
    );
  const faulty = [file, ...files].find(({ name }) => problemsIn(problem ?? "", name).length > 0);
  const isMetrics = isOnlyMetrics(opened);
  const shown = isMetrics
    ? { ...query, source: query.on ?? FIRST_SOURCE, ...readingToQuery("with", query.source) }
    : query;
  return (
    <div class="code-page">
      <section class="code-side" aria-label="Code">
        <SaveBar draft={draft} opened={opened} library={library} />
        {!file.name.endsWith(".mix") && (
          <FileBar
            files={files}
            others={opened.others}
            shown={file.name}
            problem={problem}
            onShow={setChosenFile}
            onChange={draft.setFiles}
          />
        )}
        <CodeEditor
          key={file.name}
          fileName={file.name}
          text={file.text}
          problems={problemsIn(problem ?? "", file.name)}
          onChange={draft.edit && ((text) => draft.edit?.(file.name, text))}
        />
        {faulty && faulty !== file && (
          <button class="show-file" onClick={() => setChosenFile(faulty.name)}>
            Show {faulty.name}
          </button>
        )}
        {problem && !draft.isOrphaned && <Notice tone="error">{problem}</Notice>}
      </section>
      <section class="result-side" aria-label="What it makes">
        {query.template || draft.isOrphaned ? (
          <Empty title="Save to see what it makes">
            Every version that you save is kept, so you can always go back.
          </Empty>
        ) : (
          <Results query={shown} isMetrics={isMetrics} onProblem={setProblem} />
        )}
      </section>
    </div>
  );
}

function EditView() {
  const { query } = useAddress();
  return <Editor key={query.template ?? query.source} query={query} />;
}

export const editPage: Page = { name: "edit", title: "Editor", View: EditView, isHidden: true, sharesSource: true };
