// One discovered parameter: its name and bounds to edit, and what it makes at each end.
import { isWide, PictureView } from "../../content/picture";
import { formatSetting } from "../../core/format";
import { LIMITS } from "../../core/limits";
import type { End, Exposed, Found, Picture } from "../../core/types";
import { BoundsFields } from "./bounds-fields";

function whyItStops({ stop, beyond = NaN, has_margin }: End, further: string): string {
  const at = formatSetting(beyond) + (has_margin ? " on some seeds" : "");
  return {
    no_effect: `No more effect ${further} this`,
    error: `Fails at ${at}`,
    crash: `Crashes at ${at}`,
    hang: `Hangs at ${at}`,
    too_slow: `Too slow at ${at}`,
    reach: "The search went no further",
    limit: "The limit that you set",
    type: "Its type holds no more",
    zero: "Kept from going below zero",
    size: "A size is at least 1",
    chance: "A chance goes no further",
  }[stop];
}

function Example({ picture, title, note, detail }: Partial<End> & { title: string; note?: string }) {
  return (
    <figure>
      <PictureView picture={picture ?? { kind: "none" }} label={title} />
      <figcaption>
        <b class="number">{title}</b>
        <span class="muted">{note}</span>
        {detail && (
          <code class="muted" title={detail}>
            {detail}
          </code>
        )}
      </figcaption>
    </figure>
  );
}

function Examples({ found: { type, low, high, needs, choices, ...found }, usual }: { found: Found; usual?: Picture }) {
  if (type === "bool")
    return (
      <>
        <Example picture={low.picture} title="Off" note={found.default ? undefined : "As written"} />
        <Example picture={high.picture} title="On" note={found.default ? "As written" : undefined} />
      </>
    );
  const end = (each: End, further: string) =>
    choices ? (
      <Example {...each} title={choices[each.value] ?? ""} />
    ) : (
      <Example {...each} title={formatSetting(each.value)} note={whyItStops(each, further)} />
    );
  return (
    <>
      {end(low, "below")}
      {Object.keys(needs).length === 0 && (
        <Example picture={usual} title={formatSetting(found.default)} note="As written" />
      )}
      {end(high, "above")}
    </>
  );
}

interface FoundCardProps {
  found: Found;
  usual?: Picture;
  edited: Exposed;
  isTicked: boolean;
  onEdit: (edited: Exposed) => void;
  onTick: (isTicked: boolean) => void;
}

export function FoundCard({ found, usual, edited, isTicked, onEdit, onTick }: FoundCardProps) {
  const needs = Object.entries(found.needs).map(([name, value]) => `${name} at ${formatSetting(value)}`);
  return (
    <article class="card found" aria-label={found.variable} data-ticked={isTicked}>
      <div class="row">
        <input
          type="checkbox"
          aria-label={`Accept ${found.variable}`}
          checked={isTicked}
          onChange={(event) => onTick(event.currentTarget.checked)}
        />
        <input
          class="found-name"
          aria-label={`The name of ${found.variable}`}
          value={edited.name}
          maxLength={LIMITS.MAX_NAME_BYTES}
          onInput={(event) => onEdit({ ...edited, name: event.currentTarget.value })}
        />
        <BoundsFields value={edited} initial={Number(found.default)} onChange={onEdit} />
      </div>
      <div class={isWide(usual) ? "found-ends wide" : "found-ends"}>
        <Examples found={found} usual={usual} />
      </div>
      {found.choices && <p class="muted">Its choices are {found.choices.join(", ")}.</p>}
      {found.name !== found.variable && (
        <p class="muted">
          The code calls it <code>{found.variable}</code>.
        </p>
      )}
      {needs.length > 0 && <p class="muted">It does nothing at the defaults. This is with {needs.join(" and ")}.</p>}
    </article>
  );
}
