// Counts, preferences, variation, movement, and what certain tiles must be.
import { Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { Segmented } from "../../../ui/segmented";
import { setBuild } from "./build";
import { AssetName, propertiesOf, TermInput } from "./controls";
import { assetsOf, valueOf, type Facts } from "./facts";

const COUNTS = [
  { name: "at_least", title: "At least", placeholder: "0" },
  { name: "at_most", title: "At most", placeholder: "any" },
  { name: "preference", title: "Points", placeholder: "0" },
];
const BUILDS = ["sideways", "upward"].map((value) => ({ value, label: value }));
const MOVEMENTS = [
  { value: "jumping", label: "jumping", help: "Seen from the side: the player walks, jumps and falls" },
  { value: "walking", label: "walking", help: "Seen from above" },
  { value: "none", label: "none", help: "No way through is promised" },
];

function Counts({ facts }: { facts: Facts }) {
  const set = (name: string, asset: string, terms: string[]) =>
    facts.change(
      (fact) => fact.length === 3 && fact[0] === name && fact[1] === asset,
      ...terms.map((term): [string, string, string] => [name, asset, term]),
    );
  return (
    <table class="rule-table">
      <thead>
        <tr>
          <th>In each strip</th>
          {COUNTS.map(({ title }) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {assetsOf(facts).map((asset) => (
          <tr key={asset}>
            <th scope="row">
              <AssetName facts={facts} asset={asset} />
            </th>
            {COUNTS.map(({ name, title, placeholder }) => (
              <td key={name}>
                <TermInput
                  label={`${title}: ${asset}`}
                  placeholder={placeholder}
                  value={valueOf(facts, name, asset)}
                  onChange={(...terms) => set(name, asset, terms)}
                />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface PairProps {
  facts: Facts;
  name: string;
  labels: [string, string];
  usual: string[];
}

function Pair({ facts, name, labels, usual }: PairProps) {
  const terms = facts.of(name, 2)[0] ?? usual;
  return labels.map((label, place) => (
    <label key={label} class="inline-field">
      {label}
      <TermInput
        label={`${name}, ${label}`}
        value={terms[place]}
        onChange={(term = usual[place] ?? "") =>
          facts.set([name], ...terms.map((each, index) => (index === place ? term : each)))
        }
      />
    </label>
  ));
}

function placeWords(place: string): string {
  return place
    .replace(/^(first|last)$/, "the $1 strip")
    .replace(/^lane\(height\)$/, "the top lane")
    .replace(/^lane\(width\)$/, "the right lane")
    .replace(/^lane\((height|width)-1\)$/, "the last lane but one")
    .replace(/^lane\((.*)\)$/, "lane $1");
}

function Requirements({ facts, isUpward }: { facts: Facts; isUpward: boolean }) {
  const far = isUpward ? "width" : "height";
  const places = ["lane(1)", "lane(2)", "lane(3)", `lane(${far}-1)`, `lane(${far})`, "first", "last"];
  const [place, setPlace] = useState("lane(1)");
  const [property, setProperty] = useState("ground");
  const require = () =>
    facts.change((fact) => String(fact) === `requires,${place},${property}`, ["requires", place, property]);
  return (
    <>
      {facts.of("requires", 2).map(([where = "", what = ""]) => (
        <div key={where + what} class="row">
          Every tile of {placeWords(where)} is {what}.
          <button
            class="icon"
            aria-label={`Remove the rule that ${placeWords(where)} is ${what}`}
            onClick={() => facts.set(["requires", where, what])}
          >
            <Trash2 />
          </button>
        </div>
      ))}
      <div class="row">
        <select aria-label="Which tiles" value={place} onChange={(event) => setPlace(event.currentTarget.value)}>
          {places.map((each) => (
            <option key={each} value={each}>
              {placeWords(each)}
            </option>
          ))}
        </select>
        is
        <select
          aria-label="What they must be"
          value={property}
          onChange={(event) => setProperty(event.currentTarget.value)}
        >
          {[...new Set([...propertiesOf(facts), ...assetsOf(facts)])].map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <button onClick={require}>
          <Plus /> Require
        </button>
        <span class="muted">Lane 1 is at the {isUpward ? "left" : "bottom"}.</span>
      </div>
    </>
  );
}

function usualMovement(facts: Facts): string {
  const held = facts.of("has_property", 2).map(([, property]) => property);
  if (!held.includes("passable")) return "none";
  return held.includes("ground") ? "jumping" : "walking";
}

export function LimitsForm({ facts }: { facts: Facts }) {
  const build = valueOf(facts, "build") ?? "sideways";
  const movement = valueOf(facts, "movement") ?? usualMovement(facts);
  return (
    <>
      <div class="rule-lines">
        <h2>Build</h2>
        <div class="row">
          <Segmented
            label="Build"
            value={build}
            options={BUILDS}
            onChange={(value) => value !== build && setBuild(facts, value, movement)}
          />
        </div>
        <h2>A way through by</h2>
        <div class="row">
          <Segmented
            label="Movement"
            value={movement}
            options={MOVEMENTS}
            onChange={(value) => facts.set(["movement"], value)}
          />
          {movement === "jumping" && <Pair facts={facts} name="jump" labels={["up", "along"]} usual={["2", "3"]} />}
        </div>
        <h2>Variation</h2>
        <div class="row">
          <Pair facts={facts} name="variation" labels={["from", "to"]} usual={["0", "100"]} />
          <span class="muted">% of tiles change from strip to strip</span>
        </div>
        <h2>Required</h2>
        <div class="requirements">
          <Requirements facts={facts} isUpward={build === "upward"} />
        </div>
      </div>
      <Counts facts={facts} />
      <p class="muted">Each point doubles the chance of a strip for every tile of that asset in it.</p>
    </>
  );
}
