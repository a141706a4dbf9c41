// The corner plot: every pair of metrics, with a brush in one panel lighting up the same rows in the others.
import { useMemo } from "preact/hooks";
import { BinSample } from "../../content/bin-sample";
import { countOf, formatCount, formatList, labelOf } from "../../core/format";
import type { Filter, Plot } from "../../core/types";
import { useJob } from "../../core/use-job";
import { TailsButton } from "../../plot/axis-controls";
import { describeTails } from "../../plot/omissions";
import { PanelGrid, type Panel } from "../../plot/panel-grid";
import { filtersOf, useBrush } from "../../plot/use-brush";
import { Empty } from "../../ui/notice";
import { rangeOf, requestOf, type CompareView } from "./view";
import { fetchLandmarks, LANDMARK_KEYS, LandmarkMarks, LandmarkPanels } from "./landmarks";
import { Layout, useOpener } from "./layout";
import { binsFor, fetchAxes, fetchPlots, onSharedAxes, useLoaded, type SharedAxis } from "./plots";

const MOST_PANELS_ACROSS = 8;

function pairsOf(axes: SharedAxis[]) {
  return axes.flatMap((y, row) => axes.slice(0, row).map((x, column) => ({ x, y, column, row })));
}

function fetchPairs(job: string, axes: SharedAxis[], filters: Filter[]): Promise<Plot[]> {
  return fetchPlots(
    job,
    pairsOf(axes).map(({ x, y }) => onSharedAxes(x, y, filters)),
  );
}

function describePartial(axes: SharedAxis[]): string | undefined {
  const most = Math.max(...axes.map(({ count }) => count));
  const partial = axes.filter(({ count }) => count < most);
  const missing = partial.map(({ column, count }) => `${formatCount(most - count)} with no ${labelOf(column)}`);
  return partial.length > 0 ? `Left out of the panels that need the value: ${formatList(missing)}.` : undefined;
}

export function CornerView({ compareView }: { compareView: CompareView }) {
  const { filters, query, logs, tails } = compareView;
  const metrics = compareView.metrics.slice(0, MOST_PANELS_ACROSS);
  const followed = useJob(rangeOf(compareView));
  const { job } = followed;
  const opener = useOpener(job);
  const [brushed, setBrushed] = useBrush("corner", ...metrics);

  const fetchWhole = async (id: string) => {
    const bins = binsFor(job?.done ?? 0, 88 / metrics.length);
    const axes = await fetchAxes(id, { columns: metrics, filters, bins, logs, tails });
    return { axes, plots: await fetchPairs(id, axes, filters) };
  };
  const whole = useLoaded(followed, [metrics, filters, logs, tails], fetchWhole, true);
  const axes = whole.data?.axes;
  const chosen = [...filters, ...filtersOf(brushed)];
  const lit = useLoaded(followed, [axes, chosen], async (id) =>
    brushed && axes && !whole.isBusy ? { axes, plots: await fetchPairs(id, axes, chosen) } : undefined,
  );
  const pair =
    query.x && metrics.includes(compareView.x) && metrics.includes(compareView.y)
      ? { x: compareView.x, y: compareView.y }
      : {};
  const landmarks = useLoaded(followed, [metrics, filters, pair], (id) =>
    fetchLandmarks(id, { metrics, filters, ...pair }),
  ).data;

  const litPlots = brushed && lit.data?.axes === axes ? lit.data?.plots : undefined;
  const panels = useMemo(() => {
    const { axes = [], plots = [] } = whole.data ?? {};
    const ranges = pairsOf(axes).flatMap(({ x, y, column, row }, index): Panel[] => {
      const plot = plots[index];
      if (!plot) return [];
      return [
        {
          column,
          row,
          shows: litPlots?.[index] ?? plot,
          behind: litPlots && plot,
          brush: brushed?.panel === index ? brushed : undefined,
          onBrush: (brush) => setBrushed(brush && { ...brush, columns: [x.column, y.column], panel: index }),
          marks: (area) => landmarks && <LandmarkMarks landmarks={landmarks} x={x.column} y={y.column} area={area} />,
        },
      ];
    });
    return [...ranges, ...axes.map((axis, place) => ({ column: place, row: place, shows: axis }))];
  }, [whole.data, litPlots, brushed, setBrushed, landmarks]);

  const more = compareView.metrics.slice(MOST_PANELS_ACROSS).map(labelOf);
  const leftOut = more.length > 0 ? `There is no room for ${formatList(more)}.` : undefined;
  const title = `Corner plot of ${compareView.about.name}`;
  return (
    <Layout
      compareView={compareView}
      view="corner"
      title={title}
      summary={axes && countOf(Math.max(...axes.map(({ count }) => count)), "sample")}
      request={requestOf("corner", compareView, {
        ...(compareView.run && !compareView.sampling.randomise && { samples: compareView.run.total }),
      })}
      job={job}
      state={whole}
      controls={<TailsButton tails={tails} isCut={!!axes && !!describeTails(axes)} />}
      opener={opener}
      selection={{
        filters: chosen,
        captions: brushed?.columns ?? metrics.slice(0, 2),
        onClear: brushed && (() => setBrushed(undefined)),
      }}
    >
      <div class="canvas" style={{ minHeight: `min(${Math.max(560, metrics.length * 110)}px, 100vw)` }}>
        {metrics.length < 2 && <Empty title="A corner plot needs two metrics">Choose more on the left.</Empty>}
        {metrics.length > 1 && job && whole.data && (
          <PanelGrid
            title={title}
            panels={panels}
            isLog
            keys={LANDMARK_KEYS}
            notes={[describeTails(whole.data.axes), describePartial(whole.data.axes), leftOut]}
            tipFor={(plot, bin) => <BinSample job={job.id} plot={plot} bin={bin} varied={job.tables?.[0]?.varied} />}
            onPick={({ example }) => opener.openRow(example)}
          />
        )}
      </div>
      {landmarks && <LandmarkPanels landmarks={landmarks} onOpen={opener.open} />}
    </Layout>
  );
}
