// Small parts that the forms share.
import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { tileColour } from "../../../content/tile-colours";
import { showToast } from "../../../ui/toasts";
import { useTypedField } from "../../../ui/typed-field";
import { pictureOf, toName, unquote, valueOf, type Facts } from "./facts";

export function colourOf(facts: Facts, asset: string): string {
  const colour = unquote(valueOf(facts, "colour", asset));
  const glyph = unquote(valueOf(facts, "glyph", asset)) || asset.charAt(0);
  const solid = !facts.of("has_property", 2).some((terms) => terms.join() === `${asset},passable`);
  return /^#[\da-f]{6}$/i.test(colour) ? colour : tileColour({ name: asset, glyph, solid });
}

export function AssetName({ facts, asset }: { facts: Facts; asset: string }) {
  const picture = pictureOf(facts, asset);
  return (
    <span class="asset-name">
      <span class="asset-swatch" style={{ backgroundColor: colourOf(facts, asset) }}>
        {picture && <img src={picture} alt="" />}
      </span>
      {asset}
    </span>
  );
}

interface TermInputProps {
  label: string;
  value: string | undefined;
  placeholder?: string;
  onChange: (...term: string[]) => void;
}

/** A whole number, or a constant's name. Emptying it gives no term. */
export function TermInput({ label, value = "", placeholder, onChange }: TermInputProps) {
  const field = useTypedField(value, (text) => {
    const term = text.replace(/\s/g, "").replace("−", "-").replace(/^\+/, "");
    if (!term) return onChange();
    if (/^-?(\d+|[a-z]\w*)([-+*/](\d+|[a-z]\w*))*$/.test(term)) return onChange(term.replace(/\b0+(?=\d)/g, ""));
    return `${label} must be a whole number, or the name of a constant.`;
  });
  return <input class="number term" aria-label={label} placeholder={placeholder} {...field} />;
}

const RESERVED = ["not", "width", "height", "right", "above", "first", "last"];

interface AddNameProps {
  what: string;
  facts: Facts;
  taken: string[];
  onAdd: (name: string) => void;
}

export function AddName({ what, facts, taken, onAdd }: AddNameProps) {
  const [typed, setTyped] = useState("");
  const add = (event: Event) => {
    event.preventDefault();
    const name = toName(typed);
    if (!name) return showToast("A name needs a letter from a to z.", "error");
    if ([...taken, ...RESERVED].includes(name)) return showToast(`The name ${name} is taken. Choose another.`, "error");
    // The solver would put the constant's number wherever the name stood.
    const isConstant = facts.of("#const").some(([constant]) => constant === name);
    if (isConstant) showToast(`${name} is a constant here, so the ${what} is called ${name}_${what}.`);
    if (!isConstant || !taken.includes(`${name}_${what}`)) onAdd(isConstant ? `${name}_${what}` : name);
    setTyped("");
  };
  return (
    <form class="row" onSubmit={add}>
      <input
        aria-label={`New ${what}`}
        placeholder={`New ${what}`}
        value={typed}
        maxLength={40}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button aria-label={`Add the ${what}`} disabled={!typed}>
        <Plus /> Add
      </button>
    </form>
  );
}

export function propertiesOf(facts: Facts): string[] {
  return [...new Set(["passable", "ground", "dangerous", ...facts.of("has_property", 2).map(([, name = ""]) => name)])];
}
