import { api, useRequest } from "../core/api";
import { countOf, formatNumber, formatSettings, labelOf } from "../core/format";
import type { Plot, Sample } from "../core/types";
import type { Bin } from "../plot/bins";
import { isWide, SamplePicture } from "./picture";

export async function fetchRow(job: string, row: number, table = 0): Promise<Sample | undefined> {
  return (await api("POST", `jobs/${job}/rows`, { rows: [row], table })).rows[0];
}

interface BinSampleProps {
  job: string;
  table?: number;
  plot: Plot;
  bin: Bin;
  /** The parameters that differ from row to row. */
  varied?: string[];
}

/** A sample whose value stands for a stretch of an axis is shared among the bins along it. */
function samplesIn({ count }: Bin): string {
  return Number.isInteger(count)
    ? countOf(count, "sample")
    : `About ${formatNumber(Number(count.toPrecision(2)))} samples`;
}

/** A bin's tip: how many samples it holds, and one of them. */
export function BinSample({ job, table = 0, plot, bin, varied = [] }: BinSampleProps) {
  const { data, error, isLoading } = useRequest(`jobs/${job}/rows`, { rows: [bin.example], table });
  const sample = data?.rows[0];
  const settings = Object.entries(sample?.parameters ?? {}).filter(([name]) => varied.includes(name));
  const axes = [...new Set([plot.x.column, plot.y.column])].filter((name) => sample && name in sample.metrics);
  return (
    <div class={isWide(sample?.picture) ? "bin-sample wide" : "bin-sample"} aria-busy={isLoading}>
      {sample ? <SamplePicture sample={sample} /> : <div class="picture absent">{error ?? "Drawing…"}</div>}
      <strong>{sample?.name && bin.count === 1 ? sample.name : `${samplesIn(bin)} in this bin`}</strong>
      <span class="muted number">
        {axes.map((name) => `${labelOf(name)} ${formatNumber(sample?.metrics[name])}`).join(", ")}
      </span>
      {settings.length > 0 && <span class="muted number">{formatSettings(Object.fromEntries(settings))}</span>}
    </div>
  );
}
