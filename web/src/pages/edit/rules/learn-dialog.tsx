import { useState } from "preact/hooks";
import type { Library } from "../../../core/types";
import { useResult } from "../../../core/use-job";
import { SourceSelect } from "../../../source/source-picker";
import { FIRST_SOURCE, isCode } from "../../../source/use-source";
import { Dialog } from "../../../ui/dialog";
import { Notice } from "../../../ui/notice";

interface LearnDialogProps {
  library?: Library;
  onLearn: (text: string) => void;
  onClose: () => void;
}

export function LearnDialog({ library, onLearn, onClose }: LearnDialogProps) {
  const [source, setSource] = useState(library?.saved.find(({ name }) => !isCode(name))?.name ?? FIRST_SOURCE);
  const { job, error, isStale } = useResult(["learn"], { kind: "learn", source });
  const rules = isStale ? undefined : job?.result?.rules;
  return (
    <Dialog title="Learn from example levels" isWide onClose={onClose}>
      <div class="row">
        <SourceSelect label="The examples" library={library} value={source} onChange={setSource} />
        <span class="muted">Levels that you have imported, or any generator of grids.</span>
      </div>
      {error ? (
        <Notice tone="error">{error}</Notice>
      ) : (
        <pre class="listing atoms" tabIndex={0}>
          {rules ?? "Reading the levels…"}
        </pre>
      )}
      <div class="row">
        <button class="primary push" disabled={!rules} onClick={() => rules && onLearn(rules)}>
          Use these in place of my rules
        </button>
      </div>
    </Dialog>
  );
}
