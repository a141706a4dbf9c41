// The gallery of the rows that are selected, where they are marked good or bad, and saved as level files.
import { ChevronLeft, ChevronRight, Download, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Gallery } from "../../content/gallery";
import { api, useRequest } from "../../core/api";
import { countOf, formatCount } from "../../core/format";
import { bytesOf, download } from "../../core/transfer";
import { isOfKind, isUnderWay, type Filter, type Job, type JobRequest, type Sample } from "../../core/types";
import { ForMembers } from "../../ui/for-members";
import { Notice } from "../../ui/notice";
import { attempt, showToast } from "../../ui/toasts";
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
const LEVEL_FORMATS = { txt: "Text", png: "PNG", tmx: "Tiled (.tmx)", tmj: "Tiled (.tmj)", json: "JSON" };

/** By kind of content, where it is not drawn as a level. */
const FORMATS: Record<string, Record<string, string>> = {
  heights: { csv: "CSV", png: "PNG, 16-bit grey", json: "JSON" },
  graph: { json: "JSON" },
  record: { json: "JSON" },
  text: { txt: "Text" },
};

async function saveLevels(request: JobRequest): Promise<void> {
  let job = await api("POST", "jobs", request);
  while (isUnderWay(job)) job = await api("GET", `jobs/${job.id}?wait=10`);
  await api("DELETE", `jobs/${job.id}`);
  if (!isOfKind(job, "export") || !job.result) throw new Error(job.error);
  const { file, levels, matching } = job.result;
  download(file.name, new Blob([bytesOf(file.base64)]));
  showToast(
    levels < matching
      ? `Saved the first ${formatCount(levels)} of ${formatCount(matching)} levels.`
      : `Saved ${countOf(levels, "level")}.`,
  );
}

/** The request for the selected rows, as level files. */
export function exportOf(compareView: CompareView, { filters, exportWith }: Selection, format: string): JobRequest {
  const { run, sampling } = compareView;
  const whole = run ? { ...compareView, sampling: { ...sampling, samples: run.total } } : compareView;
  return requestOf("export", whole, { format, where: conditionsOf(filters), ...exportWith });
}

function SaveLevels({ compareView, selection }: { compareView: CompareView; selection: Selection }) {
  const formats: Record<string, string> = FORMATS[compareView.about.content] ?? LEVEL_FORMATS;
  const [chosen = "", setFormat] = useState<string>();
  const format = chosen in formats ? chosen : (Object.keys(formats)[0] ?? "");
  const [isSaving, setSaving] = useState(false);
  const save = () => {
    setSaving(true);
    attempt(saveLevels(exportOf(compareView, selection, format)).finally(() => setSaving(false)));
  };
  return (
    <div class="row">
      <select
        aria-label="Format of the levels"
        value={format}
        onChange={(event) => setFormat(event.currentTarget.value)}
      >
        {Object.entries(formats).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <button disabled={isSaving} onClick={save}>
        <Download /> {isSaving ? "Saving…" : "Save these levels"}
      </button>
    </div>
  );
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
          <SaveLevels compareView={compareView} selection={selection} />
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
