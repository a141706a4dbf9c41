import "./solid-tiles.css";
import { useState } from "preact/hooks";
import { tileColour } from "../content/tile-colours";
import type { Tile } from "../core/types";

const NUMBER = /^-?\d+/;

/** The option "solid": names between commas. Where the comma is itself a tile, characters run together. */
function solidOption(tiles: Tile[], solid: string[]): string {
  return solid.join(tiles.some(({ name }) => name === ",") ? "" : ",");
}

/** Numbered tiles come first, by number. The others keep their order. */
function sorted(tiles: Tile[]): Tile[] {
  const rankOf = ({ name }: Tile) => Number(NUMBER.exec(name)?.[0] ?? Number.MAX_SAFE_INTEGER);
  return [...tiles].sort((one, other) => rankOf(one) - rankOf(other));
}

/** Level files do not say which tiles block the way, so the user can. */
export function SolidTiles({ tiles, onChange }: { tiles: Tile[]; onChange: (solid: string) => void }) {
  // Until the server answers with new tiles, each click builds on the last.
  const [clicked, setClicked] = useState<{ of: Tile[]; solid: string[] }>();
  const solid = clicked?.of === tiles ? clicked.solid : tiles.filter((tile) => tile.solid).map(({ name }) => name);
  const toggle = (toggled: string) => {
    const next = tiles.map(({ name }) => name).filter((name) => solid.includes(name) !== (name === toggled));
    setClicked({ of: tiles, solid: next });
    onChange(solidOption(tiles, next));
  };
  return (
    <section class="stack">
      <h2>Solid tiles</h2>
      <div class="row tile-toggles solid-tiles">
        {sorted(tiles).map((tile) => (
          <button
            key={tile.name}
            aria-pressed={solid.includes(tile.name)}
            aria-label={`${tile.name} is solid`}
            onClick={() => toggle(tile.name)}
          >
            {tile.picture ? (
              <img src={tile.picture} alt="" />
            ) : (
              <span class="swatch" style={{ backgroundColor: tileColour(tile) }} />
            )}
            {tile.name === " " ? "space" : tile.name}
          </button>
        ))}
      </div>
    </section>
  );
}
