// What the views of Compare share: the tabs, the card around the plot, and the gallery beside it.
import { FileDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { fetchRow } from "../../content/bin-sample";
import { SampleDialog } from "../../content/sample-dialog";
import { changeView } from "../../core/address";
import { countOf, formatCount } from "../../core/format";
import { isUnderWay, type Job, type JobRequest, type Sample } from "../../core/types";
import { useReading } from "../../core/use-job";
import { originOf } from "../../core/view";
import { LogButton } from "../../plot/axis-controls";
import { ColumnSelect } from "../../source/column-select";
import { EarlierQuestion } from "../../source/earlier-question";
import { JobProgress } from "../../ui/job-progress";
import { Notice } from "../../ui/notice";
import { Remarks } from "../../ui/remarks";
import { Segmented } from "../../ui/segmented";
import { attempt } from "../../ui/toasts";
import type { CompareView } from "./view";
import { saveReport } from "./report";
import { exportOf, SelectionPanel, type Selection } from "./selection";

/** A job that ends sooner needs no progress bar, which would only flash. */
const SLOW_SECONDS = 0.4;

const VIEWS = [
  { value: "corner", label: "Corner plot", help: "Every pair of metrics at once" },
  { value: "multiples", label: "Small multiples", help: "One plot for each value of a parameter" },
  { value: "pca", label: "Components", help: "Principal component analysis (PCA)" },
  { value: "compare", label: "Side by side", help: "Against other runs, versions, generators or levels" },
];

export interface Opener {
  open: (sample?: Sample) => void;
  openRow: (row: number) => void;
  dialog: ComponentChildren;
}

export function useOpener(job: Job | undefined, table = 0): Opener {
  const [opened, open] = useState<Sample>();
  return {
    open,
    openRow: (row) => job && attempt(fetchRow(job.id, row, table).then(open)),
    dialog: opened && job && (
      <SampleDialog sample={opened} origin={originOf(job, table)} onClose={() => open(undefined)} />
    ),
  };
}

export function AxisSelects({
  compareView: { about, available, x, y, logs },
  among = available,
}: {
  compareView: Pick<CompareView, "about" | "available" | "x" | "y" | "logs">;
  among?: string[];
}) {
  const metrics = about.metrics.filter(({ name }) => among.includes(name));
  return (
    <>
      <ColumnSelect label="x" value={x} metrics={metrics} onChange={(x) => changeView({ x })} />
      <LogButton column={x} logs={logs} />
      <ColumnSelect label="y" value={y} metrics={metrics} onChange={(y) => changeView({ y })} />
      <LogButton column={y} logs={logs} />
    </>
  );
}

/** On a narrow screen it scrolls sideways. */
export function WideTable({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="wide-table" role="group" aria-label={label} tabIndex={0}>
      <table class="data">{children}</table>
    </div>
  );
}

interface LayoutProps {
  compareView: CompareView;
  title: string;
  summary?: string | false;
  /** What gives this view's figures on the command line: one request, or one for each panel. */
  request: JobRequest | JobRequest[];
  view: string;
  /** In place of the analysis's own. */
  reading?: string;
  job?: Job;
  state: { error?: string; isBusy: boolean };
  controls?: ComponentChildren;
  selection: Selection;
  opener: Opener;
  children: ComponentChildren;
}

/** Where a view has fewer rows than one would take it to have. The server remarks on subsamples of files. */
function describeShortfalls({ run, about }: CompareView, { id, tables = [] }: Job): string[] {
  const unfinished = tables
    .filter(({ rows, total }) => rows < total)
    .map(
      ({ rows, total, name }) =>
        `The plots show the first ${formatCount(rows)} of the ${countOf(total, "row")} of ${name}.`,
    );
  const made = tables[0]?.total ?? Infinity;
  const isResampled = run && run.id !== id && !about.rows && made < run.total;
  return isResampled
    ? [
        ...unfinished,
        `This view is of the first ${formatCount(made)} of the stored run’s ${countOf(run.total, "sample")}.`,
      ]
    : unfinished;
}

export function Layout({
  compareView,
  title,
  summary,
  request,
  view,
  job,
  state,
  controls,
  selection,
  opener,
  children,
  ...props
}: LayoutProps) {
  const usualReading = useReading(view);
  const reading = props.reading ?? usualReading;
  const card = useRef<HTMLDivElement>(null);
  const shortfalls = job && !isUnderWay(job) ? describeShortfalls(compareView, job) : [];
  const isSlow = job && isUnderWay(job) && job.seconds > SLOW_SECONDS;
  const report = () => {
    if (!card.current || !job) return;
    const { table = 0, whose = compareView.about.name, filters } = selection;
    const samples = { table, whose, filters, request: exportOf(compareView, selection, "txt") };
    const requests = [request].flat();
    attempt(saveReport({ title, reading, card: card.current, requests, job, filters: compareView.filters, samples }));
  };
  return (
    <>
      <section aria-label={title}>
        <div class="row">
          <Segmented label="View" value={view} options={VIEWS} onChange={(view) => changeView({ view })} />
          <button
            class="push"
            disabled={state.isBusy || !job || !!state.error}
            title="One HTML file with the plots, settings, seeds and command"
            onClick={report}
          >
            <FileDown /> Report
          </button>
        </div>
        <div class="card compare-card" aria-busy={state.isBusy} ref={card}>
          <div class="row">
            <h1>{title}</h1>
            <span class="muted number">{summary}</span>
            <div class="row push">{controls}</div>
          </div>
          <EarlierQuestion
            run={compareView.run}
            source={compareView.source}
            free={compareView.run?.tables?.[0]?.varied}
          />
          {state.error && <Notice tone="error">{state.error}</Notice>}
          {shortfalls.map((sentence) => (
            <Notice key={sentence} tone="warning">
              <span class="reported">{sentence}</span>
            </Notice>
          ))}
          {isSlow && <JobProgress job={job} />}
          {children}
          <Remarks job={job} about={compareView.about} />
          <p class="muted">{reading}</p>
        </div>
      </section>
      <SelectionPanel
        compareView={compareView}
        job={state.error ? undefined : job}
        isBusy={state.isBusy}
        selection={selection}
        onOpen={opener.open}
      />
      {opener.dialog}
    </>
  );
}
