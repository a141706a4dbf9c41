// Levels of one source, each beside its nearest in the first, closest first.
import { useState } from "preact/hooks";
import { Gallery } from "../../content/gallery";
import { useRequest } from "../../core/api";
import { formatCount, formatNumber } from "../../core/format";
import type { Comparison, Job } from "../../core/types";
import { Notice } from "../../ui/notice";
import { useOpener } from "./layout";
import { formatSpread } from "./measures";

const PAIRS_A_PAGE = 6;

interface NearestProps {
  job: Job;
  found: Comparison;
  labels: string[];
  table: number;
}

type Nearest = NonNullable<Comparison["pairs"][number]["nearest"]>;

function Pairs({ job, table, levels }: { job: Job; table: number; levels: Nearest["levels"] }) {
  const path = `jobs/${job.id}/rows` as const;
  const own = useRequest(path, { rows: levels.map(({ row }) => row), table });
  const near = useRequest(path, { rows: [...new Set(levels.map(({ nearest_row }) => nearest_row))], table: 0 });
  const [ownOpener, nearOpener] = [useOpener(job, table), useOpener(job, 0)];
  const error = own.error ?? near.error;
  if (error) return <Notice tone="error">{error}</Notice>;
  return (
    <div class="nearest-levels" aria-busy={own.isLoading || near.isLoading}>
      {levels.map(({ row, nearest_row, distance }) => {
        const level = own.data?.rows.find((sample) => sample.row === row);
        const nearest = near.data?.rows.find((sample) => sample.row === nearest_row);
        if (!level || !nearest) return null;
        return (
          <figure key={row}>
            <figcaption class="number">{distance === 0 ? "The same" : `${formatNumber(distance)} apart`}</figcaption>
            <Gallery samples={[level, nearest]} onOpen={(one) => (one === level ? ownOpener : nearOpener).open(one)} />
          </figure>
        );
      })}
      {ownOpener.dialog}
      {nearOpener.dialog}
    </div>
  );
}

function Pages({ job, labels, table, nearest: { levels, mean, sd } }: NearestProps & { nearest: Nearest }) {
  const [first, setFirst] = useState(0);
  const end = Math.min(first + PAIRS_A_PAGE, levels.length);
  return (
    <div class="stack compare-part">
      <div class="row">
        <h2>Nearest levels</h2>
        <span class="muted number push">
          {formatCount(first + 1)} to {formatCount(end)} of {formatCount(levels.length)}
        </span>
        <button disabled={first === 0} onClick={() => setFirst(first - PAIRS_A_PAGE)}>
          Closer
        </button>
        <button disabled={end === levels.length} onClick={() => setFirst(end)}>
          Further
        </button>
      </div>
      <p class="muted reported">
        A level of {labels[table]} (left) is {formatSpread(mean, sd)} from its nearest in {labels[0]} (right).
      </p>
      <Pairs job={job} table={table} levels={levels.slice(first, end)} />
    </div>
  );
}

export function NearestLevels(props: NearestProps) {
  const { nearest } = props.found.pairs[props.table - 1] ?? {};
  return nearest ? <Pages key={`${props.job.id} ${props.table}`} {...props} nearest={nearest} /> : null;
}
