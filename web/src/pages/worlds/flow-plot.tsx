// The flow plot: an arrow from where a place lay before to where it lies after.
import { scaleLinear } from "d3-scale";
import { labelOf } from "../../core/format";
import type { ChangedWorld, Flow, Range } from "../../core/types";
import { PlotFrame, type Area } from "../../plot/frame";
import { KeyLegend } from "../../plot/legend";
import { HaloedPath } from "../../plot/marks";
import { RankMark } from "./rank-mark";

const MARGINS = { top: 48, right: 12, left: 52 };
const ARROW = "M-6,0H6M2,-3L6,0L2,3";
const LARGEST_COLOUR = "var(--series-1)";

function arrow(area: Area, [fromX, fromY, toX, toY]: Flow, headSize: number): string {
  const [left, top] = [area.x(toX), area.y(toY)];
  const [across, down] = [left - area.x(fromX), top - area.y(fromY)];
  const [angle, size] = [Math.atan2(down, across), Math.min(headSize, Math.hypot(across, down) / 2)];
  const barb = (turn: number) => `${left - size * Math.cos(angle + turn)},${top - size * Math.sin(angle + turn)}`;
  return `M${area.x(fromX)},${area.y(fromY)}L${left},${top}M${barb(0.45)}L${left},${top}L${barb(-0.45)}`;
}

function rangeOf(values: number[]): Range {
  const [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const margin = (high - low) * 0.04 || 1;
  return scaleLinear([low - margin, high + margin], [0, 1])
    .nice(20)
    .domain() as Range;
}

interface FlowPlotProps {
  world: ChangedWorld;
  labels: [string, string];
  onOpen: (row: number) => void;
}

export function FlowPlot({ world: { name, flows, top, trend }, labels, onOpen }: FlowPlotProps) {
  const all = [...flows, ...top.map(({ flow }) => flow)];
  const keys = [
    { label: `${flows.length} places`, colour: "var(--muted)", symbol: ARROW },
    { label: "largest", colour: LARGEST_COLOUR, symbol: ARROW },
    { label: "mean of all", colour: "var(--accent)", symbol: ARROW },
  ];
  return (
    <div class="world-figure">
      <PlotFrame
        title={`Flow of ${name}`}
        x={{ label: labelOf(labels[0]), range: rangeOf(all.flatMap((flow) => [flow[0], flow[2]])) }}
        y={{ label: labelOf(labels[1]), range: rangeOf(all.flatMap((flow) => [flow[1], flow[3]])) }}
        margins={MARGINS}
      >
        {(area) => (
          <>
            <g transform={`translate(0,${17 - MARGINS.top})`}>
              <KeyLegend keys={keys} width={area.width} />
            </g>
            <path class="flows" d={flows.map((flow) => arrow(area, flow, 4)).join("")} />
            <path
              class="mark"
              style={{ color: LARGEST_COLOUR }}
              d={top.map(({ flow }) => arrow(area, flow, 7)).join("")}
            />
            {flows.length > 0 && (
              <g class="trend">
                <HaloedPath path={arrow(area, trend, 10)} colour="var(--accent)" />
              </g>
            )}
            {top.map(({ flow: [fromX, fromY, toX, toY], row }, rank) => (
              <RankMark
                key={row}
                left={area.x(0.25 * fromX + 0.75 * toX)}
                top={area.y(0.25 * fromY + 0.75 * toY)}
                rank={rank}
                onOpen={() => onOpen(row)}
              />
            ))}
          </>
        )}
      </PlotFrame>
    </div>
  );
}
