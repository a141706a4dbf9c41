// The editor for a specification. The forms and the code are two views of one text.
import type { Library, SourceFiles, TextFile } from "../../../core/types";
import "./rules.css";
import { GraduationCap, Undo2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { CodeEditor, problemsIn } from "../../../code/code-editor";
import { changeView, type Query } from "../../../core/address";
import { useRequest } from "../../../core/api";
import { useIsMember } from "../../../core/workspace";
import { ForMembers } from "../../../ui/for-members";
import { Empty, Notice } from "../../../ui/notice";
import { Segmented } from "../../../ui/segmented";
import { SaveBar } from "../save-bar";
import type { Draft } from "../use-draft";
import { AssetsForm } from "./assets-form";
import { useFacts } from "./facts";
import { LearnDialog } from "./learn-dialog";
import { LimitsForm } from "./limits-form";
import { LivePanel } from "./live-panel";
import { NeighboursForm } from "./neighbours-form";

const FORMS = [
  { value: "assets", label: "Assets", Form: AssetsForm },
  { value: "neighbours", label: "Neighbours", Form: NeighboursForm },
  { value: "limits", label: "Rules", Form: LimitsForm },
];
const TABS = [...FORMS, { value: "code", label: "Code" }, { value: "knowledge", label: "Knowledge base" }];
const RESULTS = [
  { value: "live", label: "Live" },
  { value: "range", label: "Range", help: "The expressive range of the saved version" },
];

function KnowledgeBase({ isCopied, onCopy }: { isCopied: boolean; onCopy: (text: string) => void }) {
  const text = useRequest("knowledge-base").data?.text;
  const isMember = useIsMember();
  return (
    <>
      <div class="row">
        <span class="muted">
          {isCopied ? "Your own copy, in Code, is used in place of this." : "What gives your facts their meaning."}
        </span>
        <button class="push" disabled={isCopied || !text || !isMember} onClick={() => text && onCopy(text)}>
          Copy it into my code
        </button>
      </div>
      {text && <CodeEditor fileName="knowledge.lp" text={text} />}
    </>
  );
}

interface RulesEditorProps {
  query: Query;
  draft: Draft;
  opened: SourceFiles;
  library?: Library;
  /** The expressive range of what is saved. */
  children: (onProblem: (message?: string) => void) => ComponentChildren;
}

export function RulesEditor({ query, draft, opened, library, children }: RulesEditorProps) {
  const [chosenFile, setChosenFile] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const [isLearning, setLearning] = useState(false);
  const [earlier, setEarlier] = useState<TextFile[]>([]);
  const { tab = "assets", result = "live" } = query;
  const file = draft.files.find(({ name }) => name === chosenFile) ?? draft.files[0];
  const change = (text: string) => {
    if (!file) return;
    setEarlier([...earlier, file]);
    draft.edit?.(file.name, text);
  };
  const facts = useFacts(file?.text ?? "", change);
  if (!file) return null;
  const undo = (last?: TextFile) => {
    setEarlier(earlier.slice(0, -1));
    if (last) draft.edit?.(last.name, last.text);
  };
  const type = (text: string) => {
    setEarlier([]);
    draft.edit?.(file.name, text);
  };
  const Form = FORMS.find(({ value }) => value === tab)?.Form;
  const results = (
    <Segmented label="Result" value={result} options={RESULTS} onChange={(result) => changeView({ result })} />
  );
  return (
    <div class="code-page">
      <section class="code-side" aria-label="The specification">
        <SaveBar draft={draft} opened={opened} library={library} />
        <div class="row">
          <Segmented label="View" value={tab} options={TABS} onChange={(tab) => changeView({ tab })} />
          {draft.files.length > 1 && (
            <Segmented
              label="File"
              value={file.name}
              options={draft.files.map(({ name }) => ({ value: name, label: name }))}
              onChange={setChosenFile}
            />
          )}
          <button
            class="icon push"
            title="Undo"
            aria-label="Undo"
            disabled={earlier.length === 0}
            onClick={() => undo(earlier.at(-1))}
          >
            <Undo2 />
          </button>
          <ForMembers>
            <button class="quiet" onClick={() => setLearning(true)}>
              <GraduationCap /> Learn from levels
            </button>
          </ForMembers>
        </div>
        {Form && (
          <fieldset class="rule-form" aria-label="The rules" aria-busy={!facts.isCurrent} disabled={!draft.edit}>
            {facts.isCurrent && <Form facts={facts} />}
          </fieldset>
        )}
        {tab === "code" && (
          <CodeEditor
            key={file.name}
            fileName={file.name}
            text={file.text}
            problems={problemsIn(problem ?? "", file.name)}
            onChange={draft.edit && type}
          />
        )}
        {tab === "knowledge" && (
          <KnowledgeBase
            isCopied={draft.files.some(({ text }) => /^knowledge_base\./m.test(text))}
            onCopy={(text) => change(`${file.text}\n${text}`)}
          />
        )}
        {(problem ?? facts.error) && <Notice tone="error">{problem ?? facts.error}</Notice>}
      </section>
      <section class="result-side" aria-label="What it makes">
        {result === "live" ? (
          <LivePanel
            rules={draft.isChanged || !query.source ? draft.files : query.source}
            query={query}
            facts={facts}
            onProblem={setProblem}
          >
            {results}
          </LivePanel>
        ) : (
          <>
            <div class="row">{results}</div>
            {query.template ? <Empty title="Save to plot what it makes" /> : children(setProblem)}
          </>
        )}
      </section>
      {isLearning && (
        <LearnDialog
          library={library}
          onClose={() => setLearning(false)}
          onLearn={(text) => {
            change(text);
            setLearning(false);
          }}
        />
      )}
    </div>
  );
}
