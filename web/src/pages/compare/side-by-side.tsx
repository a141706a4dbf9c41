// The source against others: overlay, difference map, and how far apart they are.
import { BinSample, fetchRow } from "../../content/bin-sample";
import { changeView, listIn } from "../../core/address";
import { formatCount, formatNumber, formatShare, labelOf } from "../../core/format";
import type { Comparison } from "../../core/types";
import { useResult } from "../../core/use-job";
import { TailsButton } from "../../plot/axis-controls";
import { seriesColour } from "../../plot/colours";
import { filtersOf, useBrush } from "../../plot/use-brush";
import { Empty } from "../../ui/notice";
import { attempt } from "../../ui/toasts";
import { conditionsOf, MOST_RESAMPLED, splitReading, type CompareView } from "./view";
import { DifferencePlot, OverlayPlot, type ContrastProps } from "./contrast-plots";
import { AxisSelects, Layout, useOpener, WideTable } from "./layout";
import { MeasureControls, MeansTable, measuresOf } from "./measures";
import { NearestLevels } from "./nearest-levels";
import { binsFor, fetchAxes, fetchPlots, onSharedAxes, useLoaded, type SharedAxis } from "./plots";
import { OtherSourcePicker, useSharedMetrics, type OtherSource } from "./other-sources";

/** Several ranges share the axes, so each needs finer bins than it would alone. */
const OVERLAY_FINENESS = 4.4;

function Distances({ found, labels }: { found: Comparison; labels: string[] }) {
  const hasTiles = found.pairs.some(({ longest_copy }) => longest_copy !== undefined);
  const size = found.pattern_size ?? 2;
  return (
    <>
      <WideTable label="Distances">
        <thead>
          <tr>
            <th>Pair</th>
            <th>verdict</th>
            <th>energy distance</th>
            <th>p</th>
            {hasTiles && (
              <>
                <th title={`The KL divergence of their ${size} by ${size} patterns of tiles`}>
                  tile KL, {size}×{size}
                </th>
                <th title="The longest run of whole columns in the second that the first has too">longest copy</th>
                <th title="Levels of the second that are in the first">duplicates</th>
              </>
            )}
          </tr>
        </thead>
        <tbody>
          {found.pairs.map((pair) => (
            <tr key={pair.sources.join()}>
              <th scope="row">{pair.sources.map((place) => labels[place]).join(" and ")}</th>
              <td class={pair.differ ? undefined : "muted"}>{pair.differ ? "different" : "not told apart"}</td>
              <td>{formatNumber(pair.energy_distance)}</td>
              <td>{pair.p_value.toFixed(3)}</td>
              {hasTiles &&
                [pair.tile_divergence, pair.longest_copy, pair.duplicates].map((value, place) => (
                  <td key={place}>{formatNumber(value)}</td>
                ))}
            </tr>
          ))}
        </tbody>
      </WideTable>
      <p class="muted reported">
        On {found.compared.map(labelOf).join(", ")}. Coverage of {found.coverage_of.map(labelOf).join(" × ")}
        {found.sources[0]?.coverage_rows && `, from ${formatCount(found.sources[0].coverage_rows)} rows of each`}:{" "}
        {found.sources
          .map(({ coverage, rows }, place) => `${labels[place]} ${formatShare(coverage)} (${formatCount(rows)} rows)`)
          .join("; ")}
        .
      </p>
    </>
  );
}

export function SideBySideView({ compareView }: { compareView: CompareView }) {
  const { about, query, filters, logs, tails } = compareView;
  const others = listIn<OtherSource>(query.with);
  const { source, shared, own } = splitReading(compareView.source.request);
  const sources = [source, ...others.map((other) => other.source)];
  const labels = [about.name, ...others.map(({ label }) => label)];
  // Files are compared whole, since their first rows need not be like the rest. A saved other may be files.
  const { seed, samples } = about.rows ? { ...compareView.sampling, samples: undefined } : compareView.sampling;
  const isSaved = (other: OtherSource) => compareView.source.library?.saved.some(({ name }) => name === other.source);
  const each = [
    { ...compareView.sampling, samples, ...own },
    ...others.map((other) => ({
      ...(other.sampling ?? { seed, samples: isSaved(other) ? undefined : samples }),
      ...other.reading,
    })),
  ];
  const isChosen = query.metrics ?? about.side_on;
  const common = useSharedMetrics(compareView.metrics, isChosen ? sources.slice(1) : [], shared);
  const request = {
    ...shared,
    kind: "compare",
    sources,
    each,
    ...measuresOf(query),
    where: conditionsOf(filters),
    metrics: isChosen ? common : undefined,
  };
  const followed = useResult(["compare"], others.length > 0 && common ? request : undefined);
  const { job } = followed;
  const found = job?.result?.sources.length === sources.length ? job.result : undefined;
  const among = found?.compared ?? compareView.metrics;
  const [x = compareView.x, y = x] = [compareView.x, compareView.y].map((name, place) =>
    among.includes(name) ? name : (among[place] ?? among[0]),
  );

  const setPicked = (place: number) => changeView({ shown: String(place) });
  const table = Math.min(Number(query.shown ?? 1) || 0, others.length);
  const opener = useOpener(job, table);
  const [brushed, setBrushed] = useBrush("compare", x, y);
  const loaded = useLoaded(followed, [x, y, logs, tails], async (id) => {
    const bins = binsFor(Math.max(0, ...(job?.tables ?? []).map(({ rows }) => rows)), 32, OVERLAY_FINENESS);
    const axes = await fetchAxes(id, { columns: [x, y], filters, bins, logs, tails, tables: sources.length });
    const options = onSharedAxes(...(axes as [SharedAxis, SharedAxis]), filters);
    return (await Promise.all(sources.map((_, place) => fetchPlots(id, [options], place)))).flat();
  });

  const plots = others.length > 0 ? loaded.data : undefined;
  const contrast: ContrastProps | undefined = plots && {
    plots,
    labels,
    brush: brushed,
    onBrush: (brush) => setBrushed(brush && { ...brush, columns: [x, y] }),
    onPick: (bin) => {
      setPicked(bin.table);
      if (job) attempt(fetchRow(job.id, bin.example, bin.table).then(opener.open));
    },
    tipFor: (bin) => (
      <>
        <p class="muted">{labels[bin.table]}</p>
        {job && plots[0] && <BinSample job={job.id} table={bin.table} plot={plots[0]} bin={bin} />}
      </>
    ),
  };
  const picker = (
    <div class="row tile-toggles chips" role="group" aria-label="Whose samples to show">
      {labels.map((label, place) => (
        <button key={place} aria-pressed={place === table} onClick={() => setPicked(place)}>
          <span class="swatch" style={{ background: seriesColour(place) }} />
          <span>{label}</span>
        </button>
      ))}
    </div>
  );
  return (
    <Layout
      compareView={compareView}
      view="compare"
      title={`${about.name} side by side`}
      request={request}
      job={job}
      state={others.length > 0 ? loaded : { isBusy: false }}
      opener={opener}
      controls={
        others.length > 0 && (
          <>
            <AxisSelects compareView={{ ...compareView, x, y }} among={among} />
            <TailsButton tails={tails} isCut={!!plots?.some(({ beyond }) => beyond > 0)} />
          </>
        )
      }
      selection={{
        table,
        whose: labels[table],
        picker: others.length > 0 && picker,
        filters: [...filters, ...filtersOf(brushed)],
        captions: [x, y],
        onClear: brushed && (() => setBrushed(undefined)),
        exportWith: {
          source: sources[table],
          ...Object.fromEntries(Object.keys(own).map((name) => [name, undefined])),
          set: undefined,
          samples: undefined,
          each: [{ ...each[table], samples: job?.tables?.[table]?.total }],
          metrics: among,
        },
      }}
    >
      <OtherSourcePicker compareView={compareView} />
      {others.some(({ source, sampling }) => source.startsWith("run:") && sampling?.samples === MOST_RESAMPLED) && (
        <p class="muted reported">A stored run is compared by at most {formatCount(MOST_RESAMPLED)} of its rows.</p>
      )}
      <div class="canvas pair">
        {others.length === 0 && (
          <Empty title="Choose something to compare with">
            Add another source, version or run above. Or pin these settings, and then move a slider.
          </Empty>
        )}
        {contrast && <OverlayPlot {...contrast} />}
        {contrast && <DifferencePlot {...contrast} against={Math.max(1, table)} />}
      </div>
      {found && <Distances found={found} labels={labels} />}
      {found && <MeansTable found={found} labels={labels} />}
      {others.length > 0 && <MeasureControls query={query} found={found} />}
      {found && job && <NearestLevels job={job} found={found} labels={labels} table={Math.max(1, table)} />}
    </Layout>
  );
}
