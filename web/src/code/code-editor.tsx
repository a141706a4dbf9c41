// A code editor. CodeMirror is large, so it is fetched when one is first shown.
import "./code.css";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Mounted, Problem } from "./mirror";

interface CodeEditorProps {
  /** Its ending chooses the language. */
  fileName: string;
  text: string;
  problems?: Problem[];
  /** Without it, the text cannot be changed. */
  onChange?: (text: string) => void;
}

/** The places that a compiler's or an interpreter's message names in this file, as in "mine.c:12:5: error: ...". */
export function problemsIn(message: string, fileName: string): Problem[] {
  return message.split("\n").flatMap((text) => {
    const [, path = "", line, rest = ""] = /([^:]+):(\d+):(?:[\d-]+:)? *(.*)/.exec(text) ?? [];
    const plain = path.replace(/[^/ ]+\/\.\.\/|(?<![^ /])\.\//g, "");
    const isHere = plain === fileName || plain.endsWith(` ${fileName}`);
    return isHere && !rest.startsWith("note:") ? [{ line: Number(line), message: rest }] : [];
  });
}

export function CodeEditor({ fileName, text, problems = [], onChange }: CodeEditorProps) {
  const holder = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Mounted>();
  const latest = useRef(onChange);
  latest.current = onChange;

  useEffect(() => {
    const mounting = import("./mirror").then(
      ({ mount }) =>
        holder.current && mount(holder.current, fileName, latest.current && ((typed) => latest.current?.(typed))),
    );
    void mounting.then((mounted) => mounted && setEditor(mounted));
    return () => void mounting.then((mounted) => mounted?.destroy());
  }, [fileName]);
  useLayoutEffect(() => editor?.setText(text), [editor, text]);
  const marked = JSON.stringify(problems);
  useEffect(() => editor?.setProblems(JSON.parse(marked) as Problem[]), [editor, marked]);
  return <div class="code-editor" ref={holder} />;
}
