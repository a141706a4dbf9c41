// What a read-only link opens: one job's plot, samples and result, for someone with no account.
import { Download } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { BinSample, type Rows } from "../content/bin-sample";
import { Gallery } from "../content/gallery";
import { SampleDialog } from "../content/sample-dialog";
import { apiFile, useRequest } from "../core/api";
import { countOf, formatSettings, labelOf, titleOf } from "../core/format";
import { download } from "../core/transfer";
import { isUnderWay, type Job, type JobTable, type Plot, type Sample } from "../core/types";
import { useSize } from "../core/use-size";
import { binsToFill, RangePlot } from "../plot/range-plot";
import { attempt } from "../ui/toasts";
import { Gate } from "./gate";

const POLL_MILLISECONDS = 2000;

function TableView({ job, table, index }: { job: Job; table: JobTable; index: number }) {
  const [axes, setAxes] = useState({ x: table.metrics[0] ?? "failed", y: table.metrics[1] ?? "failed" });
  const [holder, size] = useSize<HTMLDivElement>();
  const [opened, setOpened] = useState<Sample>();
  const options = size && { ...axes, ...binsToFill(size, "hexagon", table.total), fit: true, table: index };
  const plot = useRequest<Plot>(options && `jobs/${job.id}/plot`, options, table.rows).data;
  const samples = useRequest<Rows>(`jobs/${job.id}/rows`, { table: index }, Math.min(table.rows, 12)).data?.rows ?? [];
  const save = async () => download(`${table.name}.csv`, await apiFile(`jobs/${job.id}/table.csv?table=${index}`));
  return (
    <section class="card stack guest-plot">
      <div class="row">
        <h2>{table.name}</h2>
        {(["x", "y"] as const).map((axis) => (
          <label key={axis} class="inline-field">
            {axis}
            <select value={axes[axis]} onChange={(event) => setAxes({ ...axes, [axis]: event.currentTarget.value })}>
              {[...table.metrics, ...table.varied, "failed"].map((name) => (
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
      {opened && <SampleDialog sample={opened} source={table.name} isKept onClose={() => setOpened(undefined)} />}
    </section>
  );
}

export function GuestView({ token }: { token: string }) {
  const link = useRequest<{ job?: string }>("link", { token });
  const [polls, setPolls] = useState(0);
  const path = link.data?.job && `jobs/${link.data.job}`;
  const { data: job, error } = useRequest<Job>(path, undefined, polls);
  const summary = useRequest<{ reading: string; text: string }>(path && `${path}/summary`, undefined, job?.state).data;
  useEffect(() => {
    const timer = isUnderWay(job) ? setTimeout(() => setPolls((count) => count + 1), POLL_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [job]);
  if (link.error ?? error)
    return <Gate title="This link does not work" problem="It has been revoked, or its run has been deleted." />;
  if (!job) return null;
  const facts = [
    countOf(job.done, "sample"),
    job.state,
    formatSettings(job.options.set),
    "a read-only link to Rangefinder",
  ];
  return (
    <main>
      <div class="sheet">
        <div>
          <h1>{titleOf(job)}</h1>
          <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        <p>{summary?.reading}</p>
        {job.tables?.map((table, index) => (
          <TableView key={index} job={job} table={table} index={index} />
        ))}
        {summary?.text && <pre class="listing">{summary.text}</pre>}
      </div>
    </main>
  );
}
