// Principal components: the range along the first two, with each metric's loading as an arrow.
import { format } from "d3-format";
import { BinSample } from "../../content/bin-sample";
import { countOf, formatShare, labelOf } from "../../core/format";
import type { PcaResult, Range } from "../../core/types";
import { useJob, useResult } from "../../core/use-job";
import { useSize } from "../../core/use-size";
import { TailsButton } from "../../plot/axis-controls";
import type { Area } from "../../plot/frame";
import { HaloedPath } from "../../plot/marks";
import { binsToFill, RangePlot } from "../../plot/range-plot";
import { filtersOf, useBrush } from "../../plot/use-brush";
import { measuredBy, rangeRequest, requestOf, type CompareView } from "./view";
import { Layout, useOpener, WideTable } from "./layout";
import { fetchPlots, useLoaded } from "./plots";

const formatWeight = format(".2f");
const COMPONENTS_SHOWN = 5;
const ARROW_COLOUR = "var(--series-1)";
const LABEL_HEIGHT = 13;

/** The arrows go at most this far toward the edge, and the plot spans at least this many standard deviations. */
const [ARROW_SHARE, LEAST_SPAN] = [0.8, 2.5];

function Arrows({ loadings: [first = {}, second = {}], area }: { loadings: PcaResult["loadings"]; area: Area }) {
  const [left, top] = [area.x(0), area.y(0)];
  const room = (weight: number, back: number, forth: number) => (weight < 0 ? back : forth) / Math.abs(weight);
  const reach = Math.min(
    ...Object.values(first).map((weight) => room(weight, left, area.width - left) * ARROW_SHARE),
    ...Object.values(second).map((weight) => room(weight, area.height - top, top) * ARROW_SHARE),
  );
  const tips = Object.entries(first).map(([name, weight]) => ({
    name,
    x: left + weight * reach,
    y: top - (second[name] ?? 0) * reach,
  }));
  const lowest = { left: -Infinity, right: -Infinity };
  return tips
    .sort((one, other) => one.y - other.y)
    .map(({ name, x, y }) => {
      const side = x < left ? "left" : "right";
      const line = (lowest[side] = Math.max(y, lowest[side] + LABEL_HEIGHT));
      const width = name.length * 6.6 + 8;
      const start = Math.max(0, Math.min(area.width - width, side === "left" ? x - width - 4 : x + 4));
      return (
        <g key={name}>
          <HaloedPath path={`M${left},${top}L${x},${y}m0,-2a2,2 0 1 0 0.01,0`} colour={ARROW_COLOUR} />
          <rect class="label-ground" x={start} y={line - 7} width={width} height={LABEL_HEIGHT + 1} rx={3} />
          <text class="axis-label" x={start + width / 2} y={line} dy="0.35em" text-anchor="middle">
            {labelOf(name)}
          </text>
        </g>
      );
    });
}

function Loadings({ found: { explained, loadings, constant, rows_left_out } }: { found: PcaResult }) {
  const shown = loadings.slice(0, COMPONENTS_SHOWN);
  return (
    <>
      <WideTable label="Loadings">
        <thead>
          <tr>
            <th>Loadings</th>
            {shown.map((_, place) => (
              <th key={place}>
                pc {place + 1} · {formatShare(explained[place] ?? 0)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Object.keys(shown[0] ?? {}).map((name) => (
            <tr key={name}>
              <th scope="row">{labelOf(name)}</th>
              {shown.map(({ [name]: weight = 0 }, place) => (
                <td key={place} class={Math.abs(weight) < 0.3 ? "muted" : undefined}>
                  {formatWeight(weight)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </WideTable>
      {(constant.length > 0 || rows_left_out > 0) && (
        <p class="muted reported">
          Left out:{" "}
          {[
            ...constant.map((name) => `${labelOf(name)}, which is constant`),
            ...(rows_left_out > 0 ? [`${countOf(rows_left_out, "row")} with an undefined value`] : []),
          ].join("; ")}
          .
        </p>
      )}
    </>
  );
}

export function ComponentsView({ compareView }: { compareView: CompareView }) {
  const { about, filters, tails } = compareView;
  const request = requestOf("pca", compareView);
  const fitted = useResult(["pca"], request);
  const found = fitted.job?.result ?? undefined;
  const y = found?.explained.length === 1 ? "pc_1" : "pc_2";
  const derive = [compareView.source.request.derive, found?.derive].filter(Boolean).join("; ");
  const projected = useJob(
    found && !fitted.isStale
      ? { ...rangeRequest(compareView, [...new Set(["pc_1", y, ...measuredBy(compareView)])]), derive }
      : undefined,
  );
  const { job } = projected;
  const [canvas, size] = useSize<HTMLDivElement>();
  const bins = size && binsToFill(size, "hexagon", found?.rows ?? 1);
  const [x_cover, y_cover] = [0, 1].map((place): Range => {
    const { explained = [] } = found ?? {};
    const span = LEAST_SPAN * Math.sqrt((explained[place] ?? 1) * explained.length);
    return [-span, span];
  });
  const loaded = useLoaded(projected, [filters, bins, tails], (id) =>
    fetchPlots(id, [{ x: "pc_1", y, ...bins, x_cover, y_cover, filters, tails }]),
  );
  const plot = loaded.data?.[0];
  const opener = useOpener(job);
  const [brushed, setBrushed] = useBrush("pca", ...compareView.metrics);

  const title = `Principal components of ${about.name}`;
  const shown = (found?.explained[0] ?? 0) + (found?.explained[1] ?? 0);
  return (
    <Layout
      compareView={compareView}
      view="pca"
      title={title}
      summary={found && `${countOf(found.rows, "sample")} · the plot shows ${formatShare(shown)} of the variance`}
      request={request}
      job={job ?? fitted.job}
      state={fitted.error ? { error: fitted.error, isBusy: false } : loaded}
      opener={opener}
      controls={<TailsButton tails={tails} isCut={!!plot?.beyond} />}
      selection={{
        filters: [...filters, ...filtersOf(brushed)],
        captions: ["pc_1", y],
        onClear: brushed && (() => setBrushed(undefined)),
        exportWith: { derive },
      }}
    >
      <div class="canvas" ref={canvas}>
        {found && plot && (
          <RangePlot
            title={title}
            plot={plot}
            scale="log"
            keys={[{ label: "loadings", colour: ARROW_COLOUR }]}
            brush={brushed}
            onBrush={(brush) => setBrushed(brush && { ...brush, columns: ["pc_1", y] })}
            onPick={(bin) => bin && opener.openRow(bin.example)}
            tipFor={(bin) => job && <BinSample job={job.id} plot={plot} bin={bin} />}
          >
            {(area) => <Arrows loadings={found.loadings} area={area} />}
          </RangePlot>
        )}
      </div>
      {found && <Loadings found={found} />}
    </Layout>
  );
}
