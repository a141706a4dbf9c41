// Compare: one source from many sides, and against others.
import type { Filter, Job, Settings } from "../../core/types";
import "./compare.css";
import { useRef } from "preact/hooks";
import { useAddress, type Query } from "../../core/address";
import { formatSettings } from "../../core/format";
import type { Page } from "../../core/page";
import { SourceHeader, SourcePanel } from "../../source/source-panel";
import { settingsToQuery, sourceOfJob } from "../../source/use-source";
import { Notice } from "../../ui/notice";
import { useCompareView, type CompareView, type Sampling } from "./view";
import { ComponentsView } from "./components";
import { CornerView } from "./corner";
import { Filters, MetricChooser, RunSelect } from "./filters";
import { measuresToQuery } from "./measures";
import { MultiplesView } from "./multiples";
import { SideBySideView } from "./side-by-side";

const VIEWS: Record<string, typeof CornerView> = {
  corner: CornerView,
  multiples: MultiplesView,
  pca: ComponentsView,
  compare: SideBySideView,
};

function Compare() {
  const { query } = useAddress();
  const { source, compareView: loaded, error } = useCompareView(query);
  // While the same source is described again, its last description keeps the view in place.
  const last = useRef<CompareView>();
  const compareView = (last.current =
    loaded ?? (!error && last.current?.source.reference === source.reference ? last.current : undefined));
  const View = VIEWS[query.view ?? ""] ?? CornerView;
  return (
    <div class="panes">
      <aside aria-label="The source, its metrics and filters">
        <SourceHeader source={source} />
        {compareView && <RunSelect compareView={compareView} />}
        {compareView && <MetricChooser compareView={compareView} />}
        {compareView && <Filters compareView={compareView} />}
        <SourcePanel source={source} free={compareView?.run?.tables?.[0]?.varied} hasHeader={false} />
      </aside>
      {compareView ? (
        <View key={source.reference} compareView={compareView} />
      ) : (
        <section>{error && <Notice tone="error">{error}</Notice>}</section>
      )}
    </div>
  );
}

function filtersOfJob({ options }: Job): Filter[] {
  const filters = new Map<string, Filter>();
  for (const condition of (options.where ?? []) as string[]) {
    const [, column = "", sign = "", bound] = /^\s*(.+?)\s*([<>]=?|==?)\s*([^<>=]+)$/.exec(condition) ?? [];
    const value = Number(bound);
    if (Number.isNaN(value)) continue;
    // Filters include their ends, so a strict bound moves in by a hair.
    const hair = sign.endsWith("=") ? 0 : Math.max(Math.abs(value), 1) * 1e-12;
    const { min = -Infinity, max = Infinity } = filters.get(column) ?? {};
    const ends = {
      ...(!sign.startsWith("<") && { min: Math.max(min, value + hair) }),
      ...(!sign.startsWith(">") && { max: Math.min(max, value - hair) }),
    };
    filters.set(column, { column, ...filters.get(column), ...ends });
  }
  return [...filters.values()];
}

function viewOfJob(job: Job): Query | undefined {
  if (!(job.kind in VIEWS)) return undefined;
  const {
    set,
    seed,
    samples,
    metrics,
    parameter,
    against,
    each = [],
  } = job.options as Job["options"] & { samples?: number; parameter?: string; against?: Settings; each?: Sampling[] };
  const others = job.sources.slice(1).map(({ name, version }, place) => {
    const own = { ...against, ...each[place + 1]?.set };
    return {
      source: `run:${job.id}:${place + 1}`,
      label: [name, version && `v${version}`, formatSettings(own) && `at ${formatSettings(own)}`]
        .filter(Boolean)
        .join(" "),
      sampling: { seed, samples, ...each[place + 1], set: { ...(name === job.sources[0]?.name && set), ...own } },
    };
  });
  return {
    ...sourceOfJob(job),
    ...settingsToQuery(each[0]?.set ?? {}),
    view: job.kind,
    seed: seed?.toString(),
    samples: (each[0]?.samples ?? samples ?? job.tables?.[0]?.total)?.toString(),
    by: parameter,
    ...measuresToQuery(job),
    metrics: metrics && JSON.stringify(metrics),
    filters: JSON.stringify(filtersOfJob(job)),
    with: JSON.stringify(others),
  };
}

export const comparePage: Page = {
  name: "compare",
  title: "Compare",
  View: Compare,
  sharesSource: true,
  opens: viewOfJob,
};
