// Small multiples: a plot for each value of a parameter or, for files and stored runs, each stretch of a column.
import { useMemo } from "preact/hooks";
import { BinSample } from "../../content/bin-sample";
import { changeView } from "../../core/address";
import { countOf, formatNumber, formatSetting, labelOf } from "../../core/format";
import { isOfKind, type Axis, type Filter, type Setting } from "../../core/types";
import { useJob } from "../../core/use-job";
import { TailsButton } from "../../plot/axis-controls";
import { HaloedPath, meanAndSpread } from "../../plot/marks";
import { describeTails, describeUndrawn, pooledAxes } from "../../plot/omissions";
import { PanelGrid, type Panel } from "../../plot/panel-grid";
import { filtersOf, useBrush } from "../../plot/use-brush";
import { ColumnSelect } from "../../source/column-select";
import { conditionsOf, measuredBy, rangeOf, rangeRequest, requestOf, type CompareView } from "./view";
import { AxisSelects, Layout, useOpener } from "./layout";
import { binsFor, fetchAxes, fetchPlots, onSharedAxes, useLoaded, type SharedAxis } from "./plots";

interface Group {
  heading: string;
  filter: Filter;
  value?: Setting;
}

const STRETCHES = 4;
const MOST_WHOLE_VALUES = 9;
const MOST_BEYOND = 0.2;

/** A preview holds 250,000 rows, and a parameter has at most 24 panels. */
const MOST_SAMPLES = 10_000;
const SPLIT_READING =
  "The plots share their axes and colours. A difference between them goes with the column, but need not be caused by it.";
const KEYS = [{ label: "mean ± sd", colour: "var(--text)", symbol: "M-5,0H5M0,-5V5" }];

function stretchesOf({ column, min, max, step, choices }: Axis): Group[] {
  const [low, high] = [min ?? 0, max ?? 0];
  const isWhole = step >= 1 && Number.isInteger(low) && Number.isInteger(high);
  if (low === high || choices || (isWhole && high - low < MOST_WHOLE_VALUES))
    return Array.from({ length: high - low + 1 }, (_, place) => ({
      heading: choices?.names[low + place - choices.first] ?? formatNumber(low + place),
      filter: { column, min: low + place, max: low + place },
    }));
  return Array.from({ length: STRETCHES }, (_, step) => {
    const [from, to] = [step, step + 1].map((end) => low + ((high - low) * end) / STRETCHES) as [number, number];
    // Filters include both ends, and a row belongs in one panel only.
    const top = step === STRETCHES - 1 ? high : to - (high - low) * 1e-12;
    return { heading: `${formatNumber(from)} to ${formatNumber(to)}`, filter: { column, min: from, max: top } };
  });
}

export function MultiplesView({ compareView }: { compareView: CompareView }) {
  const { about, run, filters, x, y, available, logs, tails } = compareView;
  const parameters = about.parameters.filter(({ name }) => !run || run.tables?.[0]?.varied.includes(name));
  const columns = [...parameters.map(({ name }) => name), ...available];
  const by =
    columns.find((name) => name === compareView.query.by) ?? parameters[0]?.name ?? compareView.metrics.at(-1) ?? x;
  const parameter = parameters.find(({ name }) => name === by);
  const isSwept = parameter && !run;
  const metrics = [...new Set([...measuredBy(compareView), ...(parameter ? [] : [by])])];
  const request = isSwept
    ? requestOf("multiples", compareView, {
        parameter: by,
        metrics,
        samples: Math.min(compareView.sampling.samples ?? 0, MOST_SAMPLES),
      })
    : rangeRequest(compareView, metrics);
  const followed = useJob(run ? rangeOf(compareView) : { ...request, where: undefined });
  const { job } = followed;
  const opener = useOpener(job);
  const [brushed, setBrushed] = useBrush(by, x, y);

  const fetchGroups = async (id: string) => {
    const wanted = { filters: [], logs, tails };
    const [split] = isSwept ? [] : await fetchAxes(id, { ...wanted, columns: [by], bins: 4 * STRETCHES });
    const groups: Group[] = !split
      ? ((isOfKind(job, "multiples") && job.result?.panels) || []).map(({ value, number }) => ({
          heading: labelOf(formatSetting(value)),
          value,
          filter: { column: by, min: number, max: number },
        }))
      : stretchesOf(split);
    const bins = binsFor((job?.done ?? 0) / groups.length, 28);
    const fetchPanels = async (holding?: Axis[][]) => {
      const [across, up] = (await fetchAxes(id, { ...wanted, columns: [x, y], bins, holding })) as [
        SharedAxis,
        SharedAxis,
      ];
      return fetchPlots(
        id,
        groups.map(({ filter }) => onSharedAxes(across, up, [...filters, filter])),
      );
    };
    const plots = await fetchPanels();
    // What is a tail of all the rows together may be the whole of one panel.
    const isHidden = plots.some(({ plotted, beyond }) => beyond > MOST_BEYOND * (plotted + beyond));
    return { groups, plots: isHidden ? await fetchPanels([plots.map(({ x }) => x), plots.map(({ y }) => y)]) : plots };
  };
  const loaded = useLoaded(followed, [by, x, y, filters, logs, tails], fetchGroups, !isSwept);

  const panels = useMemo(() => {
    const { groups = [], plots = [] } = loaded.data ?? {};
    const across = Math.ceil(Math.sqrt(plots.length));
    return plots.map((plot, index): Panel => ({
      column: index % across,
      row: Math.floor(index / across),
      heading: `${groups[index]?.heading} · ${countOf(plot.matching, "sample")}`,
      shows: plot,
      brush: brushed?.panel === index ? brushed : undefined,
      onBrush: (brush) => setBrushed(brush && { ...brush, columns: [x, y], panel: index }),
      marks: (area) => <HaloedPath path={meanAndSpread(plot, area)} colour="var(--text)" clip={area.clip} />,
    }));
  }, [loaded.data, brushed, setBrushed, x, y]);

  const group = loaded.data?.groups[brushed?.panel ?? 0];
  const tailsNote = describeTails(pooledAxes(loaded.data?.plots ?? []));
  const title = `${about.name} by ${labelOf(by)}`;
  return (
    <Layout
      compareView={compareView}
      view="multiples"
      reading={isSwept || parameter ? undefined : SPLIT_READING}
      title={title}
      request={
        isSwept
          ? request
          : (loaded.data?.groups ?? []).map(({ filter }) => ({
              ...request,
              samples: run?.total ?? request.samples,
              where: conditionsOf([...filters, filter]),
            }))
      }
      job={job}
      state={loaded}
      opener={opener}
      controls={
        <>
          <ColumnSelect
            label="by"
            value={by}
            parameters={parameters}
            metrics={about.metrics.filter(({ name }) => available.includes(name))}
            onChange={(by) => changeView({ by })}
          />
          <AxisSelects compareView={compareView} />
          <TailsButton tails={tails} isCut={!!tailsNote} />
        </>
      }
      selection={{
        of: group && `${labelOf(by)} ${group.heading}`,
        filters: [...filters, ...filtersOf(brushed), ...(group ? [group.filter] : [])],
        captions: [x, y],
        onClear: brushed && (() => setBrushed(undefined)),
        exportWith:
          group?.value === undefined
            ? {}
            : { set: { ...compareView.sampling.set, [by]: group.value }, samples: request.samples },
      }}
    >
      <div class="canvas">
        {job && loaded.data && (
          <PanelGrid
            title={title}
            panels={panels}
            keys={KEYS}
            notes={[tailsNote, describeUndrawn(loaded.data.plots)]}
            tipFor={(plot, bin) => <BinSample job={job.id} plot={plot} bin={bin} varied={[by]} />}
            onPick={({ example }) => opener.openRow(example)}
          />
        )}
      </div>
    </Layout>
  );
}
