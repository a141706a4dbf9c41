// The measures that papers report: which to take, and the table of mean ± sd by source.
import { FileDown } from "lucide-preact";
import { changeView, type Query } from "../../core/address";
import { formatNumber, labelOf } from "../../core/format";
import { download } from "../../core/transfer";
import type { Comparison, Job } from "../../core/types";
import { WideTable } from "./layout";

const PATTERN_SIZES = [1, 2, 3, 4, 5, 6, 7, 8];

const FORMATS = [
  { format: "csv", label: "CSV", file: "means.csv" },
  { format: "latex", label: "LaTeX", file: "means.tex" },
] as const;

export function measuresOf({ patterns, diversity, nearest }: Query) {
  return {
    pattern_size: patterns ? Number(patterns) : undefined,
    diversity: diversity ? true : undefined,
    nearest,
  };
}

export function measuresToQuery({ options }: Job): Query {
  const { pattern_size = 2, diversity, nearest } = options as ReturnType<typeof measuresOf>;
  return {
    patterns: pattern_size === 2 ? undefined : String(pattern_size),
    diversity: diversity ? "1" : undefined,
    nearest,
  };
}

export function MeasureControls({ query, found }: { query: Query; found?: Comparison }) {
  const hasTiles = found?.pairs.some(({ levels }) => levels);
  if (!hasTiles && !Object.values(measuresOf(query)).some(Boolean)) return null;
  return (
    <div class="row measure-controls" role="group" aria-label="Measures of tiles">
      <label class="row">
        Patterns
        <select value={query.patterns ?? "2"} onChange={(event) => changeView({ patterns: event.currentTarget.value })}>
          {PATTERN_SIZES.map((size) => (
            <option key={size} value={size}>
              {size}×{size}
            </option>
          ))}
        </select>
      </label>
      <label class="row">
        Nearest levels
        <select
          value={query.nearest ?? ""}
          onChange={(event) => changeView({ nearest: event.currentTarget.value || undefined })}
        >
          <option value="">not shown</option>
          <option value="hamming">tile by tile</option>
          <option value="edit">by edit distance</option>
        </select>
      </label>
      <label class="row" title="The mean distance between two levels of a source">
        <input
          type="checkbox"
          checked={!!query.diversity}
          onChange={(event) => changeView({ diversity: event.currentTarget.checked ? "1" : undefined })}
        />
        Diversity
      </label>
    </div>
  );
}

export function formatSpread(mean?: number | null, sd?: number | null): string {
  return typeof sd === "number" ? `${formatNumber(mean)} ± ${formatNumber(sd)}` : formatNumber(mean);
}

export function MeansTable({ found: { sources, mean_table }, labels }: { found: Comparison; labels: string[] }) {
  if (!mean_table) return null;
  const metrics = Object.keys(sources[0]?.sds ?? {});
  const hasDiversity = sources.some(({ diversity }) => diversity);
  return (
    <div class="stack compare-part">
      <div class="row">
        <h2>Mean ± sd</h2>
        <div class="row push">
          {FORMATS.map(({ format, label, file }) => (
            <button key={format} onClick={() => download(file, new Blob([mean_table[format]]))}>
              <FileDown /> {label}
            </button>
          ))}
        </div>
      </div>
      <WideTable label="Means">
        <thead>
          <tr>
            <th>Source</th>
            {metrics.map((name) => (
              <th key={name}>{labelOf(name)}</th>
            ))}
            {hasDiversity && (
              <>
                <th title="Between two of its levels">compression distance</th>
                <th title="Between two of its levels">edit distance</th>
              </>
            )}
          </tr>
        </thead>
        <tbody>
          {sources.map(({ means, sds, diversity }, place) => (
            <tr key={place}>
              <th scope="row">{labels[place]}</th>
              {metrics.map((name) => (
                <td key={name}>{formatSpread(means[name], sds?.[name])}</td>
              ))}
              {hasDiversity && (
                <>
                  <td>{formatSpread(diversity?.compression_distance, diversity?.compression_sd)}</td>
                  <td>{formatSpread(diversity?.edit_distance, diversity?.edit_sd)}</td>
                </>
              )}
            </tr>
          ))}
        </tbody>
      </WideTable>
    </div>
  );
}
