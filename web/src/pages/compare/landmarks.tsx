// What stands out in a range: the most telling pairs, clusters, outliers and holes.
import { Gallery } from "../../content/gallery";
import { nameOf } from "../../content/picture";
import { changeView } from "../../core/address";
import { api } from "../../core/api";
import { countOf, formatCount, formatHundredths, formatNumber, formatShare, labelOf } from "../../core/format";
import type { Findings, Range, Sample } from "../../core/types";
import type { Area } from "../../plot/frame";
import { HaloedPath } from "../../plot/marks";

export interface Landmarks extends Findings {
  typical: Sample[];
  lonely: Sample[];
}

const PAIRS_SHOWN = 4;
const DIAMOND = "l5,5l-5,5l-5,-5Z";
const RING = "a4,4 0 1 0 0.01,0";
const COLOURS = { typical: "var(--text)", lonely: "var(--series-1)", hole: "var(--series-3)" };

export const LANDMARK_KEYS = [
  { label: "typical of a cluster", colour: COLOURS.typical, symbol: `M0,-5${DIAMOND}` },
  { label: "outlier", colour: COLOURS.lonely, symbol: `M0,-4${RING}` },
  { label: "hole", colour: COLOURS.hole, symbol: "M-5,-4h10v8h-10Z" },
];

export async function fetchLandmarks(job: string, options: object): Promise<Landmarks> {
  const found = await api("POST", `jobs/${job}/landmarks`, options);
  const wanted = [...found.clusters, ...found.outliers].map(({ row }) => row);
  const { rows } = await api("POST", `jobs/${job}/rows`, { rows: wanted });
  return { ...found, typical: rows.slice(0, found.clusters.length), lonely: rows.slice(found.clusters.length) };
}

export function LandmarkMarks({ landmarks, x, y, area }: { landmarks: Landmarks; x: string; y: string; area: Area }) {
  // A row that lies beyond the axes is marked on their edge.
  const [across, up] = [area.x.copy().clamp(true), area.y.copy().clamp(true)];
  const marksAt = (samples: Sample[], lift: number, shape: string) =>
    samples
      .map(({ metrics }) => [metrics[x] ?? 0, metrics[y] ?? 0])
      .map(([one, other]) =>
        typeof one === "number" && typeof other === "number" ? `M${across(one)},${up(other) - lift}${shape}` : "",
      )
      .join("");
  const boxOf = (across: Range, up: Range) =>
    `M${area.x(across[0])},${area.y(up[0])}H${area.x(across[1])}V${area.y(up[1])}H${area.x(across[0])}Z`;
  const isTheirPair = [x, y].every((name) => name === landmarks.x || name === landmarks.y);
  const holes = isTheirPair
    ? landmarks.holes.map((hole) => (x === landmarks.x ? boxOf(hole.x, hole.y) : boxOf(hole.y, hole.x)))
    : [];
  return (
    <>
      <HaloedPath path={holes.join("")} colour={COLOURS.hole} clip={area.clip} />
      <HaloedPath path={marksAt(landmarks.lonely, 4, RING)} colour={COLOURS.lonely} />
      <HaloedPath path={marksAt(landmarks.typical, 5, DIAMOND)} colour={COLOURS.typical} />
    </>
  );
}

export function LandmarkPanels({ landmarks, onOpen }: { landmarks: Landmarks; onOpen: (sample: Sample) => void }) {
  const { pairs, clusters, holes, typical, lonely } = landmarks;
  const open = (samples: Sample[]) => (shown: Sample) => onOpen(samples.find(({ row }) => row === shown.row) ?? shown);
  return (
    <div class="findings">
      <div>
        <table class="data">
          <thead>
            <tr>
              <th>Most telling pairs</th>
              <th title="Spearman's rank correlation">ρ</th>
              <th title="High where the two differ from each other, and between them stand for the rest">score</th>
            </tr>
          </thead>
          <tbody>
            {pairs.slice(0, PAIRS_SHOWN).map(({ x, y, score, correlation }) => (
              <tr key={`${x} ${y}`}>
                <th scope="row">
                  <button
                    class="link"
                    title="Use as the axes, and look for holes in it"
                    onClick={() => changeView({ x, y })}
                  >
                    {labelOf(x)} × {labelOf(y)}
                  </button>
                </th>
                <td>{formatHundredths(correlation)}</td>
                <td>{formatHundredths(score)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {landmarks.x && landmarks.y && (
          <p class="muted reported">
            {holes.length > 0 ? countOf(holes.length, "hole") : "No holes"} in {labelOf(landmarks.x)} ×{" "}
            {labelOf(landmarks.y)}
            {holes.map((hole) => `; ${hole.x.map(formatNumber).join("–")} × ${hole.y.map(formatNumber).join("–")}`)}.
          </p>
        )}
        {(landmarks.rows < landmarks.matching || landmarks.undefined > 0) && (
          <p class="muted reported">
            These findings come from{" "}
            {landmarks.rows < landmarks.matching && `a random ${formatCount(landmarks.rows)} of `}
            {countOf(landmarks.matching, "row")}
            {landmarks.undefined > 0 && `, and leave out ${formatCount(landmarks.undefined)} that lack a value`}.
          </p>
        )}
      </div>
      <div class="stack">
        <h2>{clusters.length > 1 ? countOf(clusters.length, "cluster") : "One cluster"}, by a typical member</h2>
        <Gallery
          samples={typical.map((sample, place) => ({
            ...sample,
            name: `${formatShare(clusters[place]?.share ?? 0)} · ${nameOf(sample)}`,
          }))}
          onOpen={open(typical)}
        />
      </div>
      <div class="stack">
        <h2>{lonely.length > 0 ? "Outliers" : "No outliers"}</h2>
        <Gallery samples={lonely} onOpen={onOpen} />
      </div>
    </div>
  );
}
