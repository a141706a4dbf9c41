// What an analysis found: a row for each world, the largest shifts, and the components.
import { Download, FolderOpen, X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { changeView } from "../../core/address";
import { countOf, formatCount, formatHundredths, formatNumber, formatShare, labelOf } from "../../core/format";
import { download } from "../../core/transfer";
import type { Components, TopPlace } from "../../core/types";
import { attempt } from "../../ui/toasts";
import { isShift, type WorldsResult } from "./types";
import { changeStudy } from "./view";

const COMPONENTS_SHOWN = 3;

export function WorldRows({ result, shown }: { result: WorldsResult; shown: number }) {
  const headings = isShift(result) ? ["mean shift", "median", "paired", "appeared", "vanished"] : ["places"];
  const rows = isShift(result)
    ? result.worlds.map((each) => [
        ...[each.mean_shift, each.median_shift].map(formatNumber),
        ...[each.paired, each.appeared, each.vanished].map(formatCount),
      ])
    : result.worlds.map((each) => [formatCount(each.samples)]);
  const first = isShift(result) ? 1 : 0;
  return (
    <div class="card world-rows">
      <table class="data">
        <thead>
          <tr>
            <th>{isShift(result) ? `From ${result.base.name} to` : "World"}</th>
            {headings.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {result.worlds.map(({ name }, index) => (
            <tr key={index}>
              <th>
                <button
                  class="quiet"
                  aria-pressed={first + index === shown}
                  onClick={() => changeView({ world: String(first + index), place: undefined })}
                >
                  {name}
                </button>
              </th>
              {rows[index]?.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function TopPlaces({ top, onOpen }: { top: TopPlace[]; onOpen: (row: number) => void }) {
  return (
    <section class="stack tight">
      <h2>The largest shifts</h2>
      {top.length === 0 && <p class="muted">No place shifted.</p>}
      <ol class="top-places">
        {top.map(({ x, y, z, shift, row, moved_most }, rank) => (
          <li key={row}>
            <button class="quiet" onClick={() => onOpen(row)}>
              <span class="rank">{rank + 1}</span>
              <span class="where number">{`x ${x}, y ${y}, z ${z}`}</span>
              <strong class="number">{formatNumber(shift)}</strong>
              <span class="moved">{moved_most.map(labelOf).join(", ")}</span>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

/** The address holds only the components that are shown. */
async function adoptFit(file: File): Promise<void> {
  const read = (await file
    .text()
    .then(JSON.parse)
    .catch(() => undefined)) as (Components & { pca?: Components }) | undefined;
  const fit = read?.pca ?? read;
  if (!Array.isArray(fit?.loadings)) throw new Error(`${file.name} does not hold saved components.`);
  changeStudy({ pca: JSON.stringify({ ...fit, loadings: fit.loadings.slice(0, COMPONENTS_SHOWN) }) });
}

function Weight({ value }: { value?: number }) {
  if (value === undefined) return <td>–</td>;
  const tint = `color-mix(in srgb, var(--series-${value < 0 ? 1 : 2}) ${Math.round(55 * Math.abs(value))}%, transparent)`;
  return <td style={{ background: tint }}>{formatHundredths(value)}</td>;
}

export function Loadings({ pca, isSaved }: { pca?: Components | null; isSaved: boolean }) {
  const picker = useRef<HTMLInputElement>(null);
  const shown = pca?.loadings.slice(0, COMPONENTS_SHOWN) ?? [];
  const save = () => download("components.json", new Blob([JSON.stringify(pca)], { type: "application/json" }));
  const open = (input: HTMLInputElement) => {
    if (input.files?.[0]) attempt(adoptFit(input.files[0]).finally(() => (input.value = "")));
  };
  return (
    <section class="stack tight">
      <div class="panel-heading">
        <h2>{isSaved ? "Saved components" : "Principal components"}</h2>
        <button
          class="icon push"
          title="Save these components"
          aria-label="Save these components"
          disabled={!pca}
          onClick={save}
        >
          <Download />
        </button>
        {isSaved ? (
          <button
            class="icon"
            title="Fit them afresh"
            aria-label="Fit them afresh"
            onClick={() => changeStudy({ pca: undefined })}
          >
            <X />
          </button>
        ) : (
          <button
            class="icon"
            title="Use saved components"
            aria-label="Use saved components"
            onClick={() => picker.current?.click()}
          >
            <FolderOpen />
          </button>
        )}
        <input ref={picker} type="file" accept=".json" hidden onChange={(event) => open(event.currentTarget)} />
      </div>
      {pca ? (
        <table class="data loadings">
          <thead>
            <tr>
              <th>{countOf(pca.rows, "place")}</th>
              {shown.map((_, index) => (
                <th key={index}>pc{index + 1}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr class="explained">
              <th>explained</th>
              {shown.map((_, index) => (
                <td key={index}>{formatShare(pca.explained[index] ?? 0)}</td>
              ))}
            </tr>
            {pca.metrics.map((metric) => (
              <tr key={metric}>
                <th>{labelOf(metric)}</th>
                {shown.map((weights, index) => (
                  <Weight key={index} value={weights[metric]} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p class="muted">
          {pca === null ? "These places are too few, or too alike." : "They are fitted once the places are measured."}
        </p>
      )}
    </section>
  );
}
