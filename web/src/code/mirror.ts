import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  StreamLanguage,
  syntaxHighlighting,
  type StreamParser,
} from "@codemirror/language";
import { c, cpp } from "@codemirror/legacy-modes/mode/clike";
import { erlang } from "@codemirror/legacy-modes/mode/erlang";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, Transaction } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface Problem {
  line: number;
  message: string;
}

export interface Mounted {
  setText: (text: string) => void;
  setProblems: (problems: Problem[]) => void;
  destroy: () => void;
}

/** Answer set programs have Erlang's comments, variables and atoms. */
const LANGUAGES: Record<string, StreamParser<unknown>> = {
  c,
  h: cpp,
  cc: cpp,
  cpp,
  cxx: cpp,
  hpp: cpp,
  lua,
  json,
  mix: json,
  lp: erlang,
};

const HIGHLIGHTING = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)" },
  { tag: [tags.keyword, tags.meta, tags.typeName], color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.atom], color: "var(--warning)" },
]);

const LOOK = EditorView.theme({
  "&": { position: "absolute !important", inset: "0" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12.5px/1.6 var(--mono)" },
  ".cm-content": { padding: "10px 0" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-gutters": { border: "0", background: "var(--surface)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { paddingLeft: "0" },
  ".cm-activeLine": { background: "color-mix(in srgb, var(--muted) 7%, transparent)" },
  "& .cm-selectionBackground": { background: "color-mix(in srgb, var(--accent) 22%, transparent) !important" },
  ".cm-tooltip": { border: "0", background: "var(--surface)", boxShadow: "var(--shadow)" },
});

export function mount(holder: HTMLElement, fileName: string, onChange?: (text: string) => void): Mounted {
  // In a shadow root CodeMirror's styles are adopted, which the content security policy allows.
  const root = holder.shadowRoot ?? holder.attachShadow({ mode: "open" });
  const ending = fileName.split(".").pop() ?? "";
  const language = LANGUAGES[ending];
  let isSetting = false;
  const view = new EditorView({
    root,
    parent: root,
    extensions: [
      [
        lintGutter(),
        lineNumbers(),
        history(),
        drawSelection(),
        highlightActiveLine(),
        bracketMatching(),
        indentOnInput(),
      ],
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      indentUnit.of(language === c ? "    " : "  "),
      language ? StreamLanguage.define(language) : [],
      [syntaxHighlighting(HIGHLIGHTING), LOOK, EditorView.lineWrapping, EditorState.readOnly.of(!onChange)],
      EditorView.contentAttributes.of({
        "aria-label": `${fileName}. Press Escape and then Tab to leave.`,
        tabindex: "0",
      }),
      EditorView.updateListener.of(
        (update) => update.docChanged && !isSetting && onChange?.(update.state.doc.toString()),
      ),
    ],
  });
  return {
    setText(text) {
      const { length } = view.state.doc;
      isSetting = true;
      if (text !== view.state.doc.toString())
        view.dispatch({
          changes: { from: 0, to: length, insert: text },
          annotations: Transaction.addToHistory.of(length > 0),
        });
      isSetting = false;
    },
    setProblems(problems) {
      const { doc } = view.state;
      const marks = problems.map(({ line, message }) => {
        const { from, to, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
        return { from: from + text.search(/\S|$/), to, message, severity: "error" as const };
      });
      view.dispatch(setDiagnostics(view.state, marks));
    },
    destroy: () => view.destroy(),
  };
}
