// The gallery of the rows that are selected, where they are marked good or bad, and saved as level files.
import { ChevronLeft, ChevronRight, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Gallery } from "../../content/gallery";
import { SaveLevels } from "../../content/save-levels";
import { useRequest } from "../../core/api";
import { countOf } from "../../core/format";
import { isUnderWay, type Filter, type Job, type JobRequest, type Sample } from "../../core/types";
import { ForMembers } from "../../ui/for-members";
import { Notice } from "../../ui/notice";
import { conditionsOf, requestOf, type CompareView } from "./view";
import { FittedMetric, MarkButtons } from "./marking";

export interface Selection {
  table?: number;
  filters: Filter[];
  captions: string[];
  /** Which of several sources they are of. */
  whose?: string;
  /** What the rows are of, where that is not the whole source. */
  of?: string;
  picker?: ComponentChildren;
  /** Given while there is a brush. */
  onClear?: () => void;
  /** How the request that saves these rows differs from the compareView's own. */
  exportWith?: Partial<JobRequest>;
}

const PAGE = 12;

/** The request for the selected rows, as level files. */
export function exportOf(compareView: CompareView, { filters, exportWith }: Selection, format: string): JobRequest {
  const { run, sampling } = compareView;
  const whole = run ? { ...compareView, sampling: { ...sampling, samples: run.total } } : compareView;
  return requestOf("export", whole, { format, where: conditionsOf(filters), ...exportWith });
}

interface SelectionPanelProps {
  compareView: CompareView;
  job?: Job;
  isBusy: boolean;
  selection: Selection;
  onOpen: (sample: Sample) => void;
}

export function SelectionPanel({ compareView, job, isBusy, selection, onOpen }: SelectionPanelProps) {
  const { filters, table = 0, onClear } = selection;
  const chosen = JSON.stringify([job?.id, table, filters]);
  const [paged, setPaged] = useState({ chosen, offset: 0 });
  const offset = paged.chosen === chosen ? paged.offset : 0;
  const isReady = job && !isUnderWay(job) && table < (job.tables?.length ?? 0);
  const asked = useRequest(isReady ? `jobs/${job.id}/rows` : undefined, { filters, table, offset, limit: PAGE });
  const { rows = [], matching = 0 } = asked.data ?? {};
  const turn = (by: number) => setPaged({ chosen, offset: offset + by * PAGE });
  return (
    <aside aria-label="Samples">
      <div>
        <div class="panel-heading">
          <h2>{asked.data ? `${countOf(matching, "sample")}${onClear ? " in the area" : ""}` : "Samples"}</h2>
          {onClear && (
            <button class="icon" aria-label="Clear the area" onClick={onClear}>
              <X />
            </button>
          )}
          <button class="icon push" aria-label="Earlier samples" disabled={offset === 0} onClick={() => turn(-1)}>
            <ChevronLeft />
          </button>
          <button class="icon" aria-label="Later samples" disabled={offset + PAGE >= matching} onClick={() => turn(1)}>
            <ChevronRight />
          </button>
        </div>
        <p class="muted">{selection.of ? `At ${selection.of}. ` : ""}Drag over a plot to choose others.</p>
      </div>
      {selection.picker}
      {rows.some(({ picture }) => picture?.kind === "grid" || picture?.kind === "shapes") && (
        <ForMembers>
          <SaveLevels
            content={compareView.about.content}
            requestFor={(format) => exportOf(compareView, selection, format)}
          />
        </ForMembers>
      )}
      {asked.error && !isBusy && <Notice tone="error">{asked.error}</Notice>}
      <Gallery
        samples={rows}
        captions={selection.captions}
        onOpen={onOpen}
        beside={table === 0 ? (sample) => <MarkButtons compareView={compareView} sample={sample} /> : undefined}
      />
      {table === 0 && <FittedMetric compareView={compareView} />}
    </aside>
  );
}
