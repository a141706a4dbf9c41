// Choosing what the source is compared with: other sources, earlier versions, stored runs, or itself as it is now.
import { Pin, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { changeList, listIn } from "../../core/address";
import { api } from "../../core/api";
import { formatSettings, formatTime, titleOf } from "../../core/format";
import { useLive } from "../../core/socket";
import type { Job } from "../../core/types";
import { seriesColour } from "../../plot/colours";
import { samplingOf, splitReading, type CompareView, type Sampling } from "./view";

export interface OtherSource {
  source: string;
  label: string;
  sampling?: Sampling;
  /** For the same source at another version: how that is read. */
  reading?: Sampling;
}

const MOST_OTHERS = 5;
const EARLIER_VERSIONS = 5;

/** The finished runs that have one range each. */
export function useStoredRanges(): Job[] {
  const jobs = useLive("jobs").data?.jobs ?? [];
  return jobs.filter(({ kind, state }) => state === "done" && (kind === "era" || kind === "rera"));
}

/** Of these metrics, the ones that every other source has too. It is undefined until that is known. */
export function useSharedMetrics(metrics: string[], references: string[], reading: object): string[] | undefined {
  const key = JSON.stringify([references, reading]);
  const [known, setKnown] = useState<{ key: string; theirs: string[][] }>();
  useEffect(() => {
    const [references, reading] = JSON.parse(key) as [string[], Record<string, string>];
    const abort = new AbortController();
    const namesOf = async (reference: string) => {
      const path = `sources/${encodeURIComponent(reference)}?${new URLSearchParams(reading)}` as const;
      return (await api("GET", path, undefined, abort)).metrics.map(({ name }) => name.toLowerCase());
    };
    // A source that cannot be described fails the comparison itself, which says why.
    void Promise.all(references.map(namesOf))
      .catch(() => [])
      .then((theirs) => abort.signal.aborted || setKnown({ key, theirs }));
    return () => abort.abort();
  }, [key]);
  return known?.key === key
    ? metrics.filter((name) => known.theirs.every((own) => own.includes(name.toLowerCase())))
    : undefined;
}

export function OtherSourcePicker({ compareView: { query, source, about, sampling } }: { compareView: CompareView }) {
  const others = listIn<OtherSource>(query.with);
  const { own } = splitReading(source.request);
  const named = ({ name }: { name: string }): OtherSource => ({ source: name, label: name });
  const earlier = Array.from(
    { length: Math.min(EARLIER_VERSIONS, about.version - 1) },
    (_, back) => about.version - back - 1,
  );
  const groups: Record<string, OtherSource[]> = {
    "Earlier versions": earlier.map((version) => ({
      source: `${about.name}@${version}`,
      label: `${about.name} v${version}`,
      reading: own,
    })),
    "Your library": source.library?.saved.map(named) ?? [],
    Bundled: source.library?.bundled.map(named) ?? [],
    Runs: useStoredRanges().map((job) => ({
      source: `run:${job.id}`,
      label: `${titleOf(job)}, ${formatTime(job.created)}`,
      sampling: samplingOf(job),
    })),
  };
  const add = (other?: OtherSource) => other && changeList("with", [...others, other]);
  const isChosen = (wanted: OtherSource) =>
    others.some((other) => other.source === wanted.source && other.label === wanted.label);
  const moved = about.parameters.filter((each) => source.settings[each.name] !== each.default);
  const pinned =
    formatSettings(Object.fromEntries(moved.map(({ name }) => [name, source.settings[name] ?? ""]))) || "the defaults";
  return (
    <div class="row chips">
      {others.map((other, place) => (
        <span key={place} class="chip">
          <span class="swatch" style={{ background: seriesColour(place + 1) }} />
          {other.label}
          <button
            class="icon"
            aria-label={`Remove ${other.label}`}
            onClick={() => changeList("with", others.toSpliced(place, 1))}
          >
            <X />
          </button>
        </span>
      ))}
      <select
        aria-label="Compare with"
        value=""
        disabled={others.length >= MOST_OTHERS}
        onChange={({ currentTarget }) => {
          add(
            Object.values(groups)
              .flat()
              .find(({ source }) => source === currentTarget.value),
          );
          currentTarget.value = "";
        }}
      >
        <option value="">Compare with…</option>
        {Object.entries(groups).map(
          ([title, group]) =>
            group.length > 0 && (
              <optgroup key={title} label={title}>
                {group.map((other) => (
                  <option key={other.source} value={other.source} disabled={isChosen(other)}>
                    {other.label}
                  </option>
                ))}
              </optgroup>
            ),
        )}
      </select>
      {about.parameters.length > 0 && (
        <button
          disabled={others.length >= MOST_OTHERS}
          title="Keep these settings to compare with, and then move the sliders"
          onClick={() =>
            add({
              source: String(source.request.source),
              label: `${about.name}${about.version ? ` v${about.version}` : ""} at ${pinned}${own.stage ? `, stage ${own.stage}` : ""}`,
              sampling,
              reading: own,
            })
          }
        >
          <Pin /> Pin these settings
        </button>
      )}
    </div>
  );
}
