// What a read-only link opens: one job's plot, samples and result, for someone with no account.
import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { BinSample } from "../content/bin-sample";
import { Gallery } from "../content/gallery";
import { SampleDialog } from "../content/sample-dialog";
import { apiFile, usePolled, useRequest } from "../core/api";
import { countOf, formatSettings, labelOf, titleOf } from "../core/format";
import { download } from "../core/transfer";
import { isOfKind, isUnderWay, type Job, type JobTable, type Sample } from "../core/types";
import { useSize } from "../core/use-size";
import { describeReading, originOf } from "../core/view";
import { Statistics } from "../pages/explore/statistics";
import { binsToFill, RangePlot } from "../plot/range-plot";
import { Brand } from "../ui/brand";
import { Notice } from "../ui/notice";
import { Remarks } from "../ui/remarks";
import { attempt } from "../ui/toasts";
import { Gate } from "./gate";

function TableView({ job, table, index }: { job: Job; table: JobTable; index: number }) {
  const columns = [...table.metrics, ...table.varied, "failed"];
  const [first = "failed", second = first] = columns;
  const [axes, setAxes] = useState({ x: first, y: second });
  const [holder, size] = useSize<HTMLDivElement>();
  const [opened, setOpened] = useState<Sample>();
  const options = size && { ...axes, ...binsToFill(size, "hexagon", table.total), fit: true, table: index };
  const plot = useRequest(options && `jobs/${job.id}/plot`, options, table.rows).data;
  const samples = useRequest(`jobs/${job.id}/rows`, { table: index }, Math.min(table.rows, 12)).data?.rows ?? [];
  const save = async () => download(`${table.name}.csv`, await apiFile(`jobs/${job.id}/table.csv?table=${index}`));
  return (
    <section class="card stack guest-plot">
      <div class="row">
        <h2>{table.name}</h2>
        {(["x", "y"] as const).map((axis) => (
          <label key={axis} class="inline-field">
            {axis}
            <select value={axes[axis]} onChange={(event) => setAxes({ ...axes, [axis]: event.currentTarget.value })}>
              {columns.map((name) => (
                <option key={name} value={name}>
                  {labelOf(name)}
                </option>
              ))}
            </select>
          </label>
        ))}
        <button class="push" onClick={() => attempt(save())}>
          <Download /> CSV
        </button>
      </div>
      <div class="plot" ref={holder}>
        {plot && (
          <RangePlot
            title={titleOf(job)}
            plot={plot}
            tipFor={(bin) => <BinSample job={job.id} table={index} plot={plot} bin={bin} varied={table.varied} />}
          />
        )}
      </div>
      <Gallery samples={samples} captions={[axes.x, axes.y]} onOpen={setOpened} />
      {opened && <SampleDialog sample={opened} origin={originOf(job, index)} onClose={() => setOpened(undefined)} />}
    </section>
  );
}

export function GuestView({ token }: { token: string }) {
  const link = useRequest("link", { token });
  const path = link.data?.job ? (`jobs/${link.data.job}` as const) : undefined;
  const { data: job, error = link.error } = usePolled(path, (job) => !isUnderWay(job));
  const summary = useRequest(path && `${path}/summary`, undefined, job?.state).data;
  if (error) return <Gate title="This result cannot be opened" problem={error} />;
  if (!job) return null;
  const facts = [countOf(job.done, "sample"), job.state, describeReading(job), formatSettings(job.options.set)];
  return (
    <>
      <header class="top-bar">
        <Brand />
        <span class="muted">A shared result, which you can only read</span>
      </header>
      <main>
        <div class="sheet">
          <div>
            <h1>{titleOf(job)}</h1>
            <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
          </div>
          {job.error && <Notice tone="error">{job.error}</Notice>}
          <p>{summary?.reading}</p>
          {isOfKind(job, "era", "rera", "illuminate") && job.result ? (
            <>
              <Statistics result={job.result} />
              <Remarks job={job} />
            </>
          ) : (
            summary?.text && (
              <pre class="listing report" tabIndex={0}>
                {summary.text}
              </pre>
            )
          )}
          {job.tables?.map((table, index) => (
            <TableView key={index} job={job} table={table} index={index} />
          ))}
        </div>
      </main>
    </>
  );
}
