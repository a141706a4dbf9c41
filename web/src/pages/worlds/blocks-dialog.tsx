// The block table: what each of a world's blocks is to a player.
import { useState } from "preact/hooks";
import { formatCount, labelOf } from "../../core/format";
import type { Block, Terrain } from "../../core/types";
import { Dialog } from "../../ui/dialog";

const TRAITS = ["transparent", "passable", "standable"] as const;
type Trait = (typeof TRAITS)[number];

interface BlocksDialogProps {
  blocks: Terrain["blocks"];
  chosen: Record<string, string>;
  onChange: (chosen: Record<string, string>) => void;
  onClose: () => void;
}

export function BlocksDialog({ blocks, chosen, onChange, onClose }: BlocksDialogProps) {
  const [edits, setEdits] = useState(chosen);
  const [search, setSearch] = useState("");
  const has = (block: Block, trait: Trait) => edits[block.name]?.includes(trait) ?? block[trait];
  const toggle = (block: Block, toggled: Trait) => {
    const traits = TRAITS.filter((trait) => has(block, trait) !== (trait === toggled));
    setEdits({ ...edits, [block.name]: traits.join("+") || "none" });
  };
  const finish = (choices: Record<string, string>) => {
    onChange(choices);
    onClose();
  };
  const shown = blocks
    .filter(({ name, alias }) => labelOf(`${name} ${alias}`).includes(labelOf(search.trim().toLowerCase())))
    .sort((one, other) => Number(one.known) - Number(other.known) || other.count - one.count);
  return (
    <Dialog title="Blocks" onClose={onClose}>
      <p class="muted">Sight goes through what is transparent. A place is two passable cells above a standable one.</p>
      <input
        type="search"
        aria-label="Find a block"
        placeholder="Find a block"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <div class="block-table">
        <table class="data">
          <thead>
            <tr>
              {["Block", "count", ...TRAITS].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((block) => (
              <tr key={block.name}>
                <th title={block.name}>
                  <span class="swatch" style={{ background: block.colour }} /> {labelOf(block.alias)}
                  {!block.known && <span class="muted"> (unknown)</span>}
                </th>
                <td>{formatCount(block.count)}</td>
                {TRAITS.map((trait) => (
                  <td key={trait}>
                    <input
                      type="checkbox"
                      aria-label={`${labelOf(block.alias)} is ${trait}`}
                      checked={has(block, trait)}
                      onChange={() => toggle(block, trait)}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="row">
        <button onClick={() => finish({})}>Back to the defaults</button>
        <button class="primary push" onClick={() => finish(edits)}>
          Apply
        </button>
      </div>
    </Dialog>
  );
}
