// Tiles with no colour of their own get one from their character, so that a tile looks the same in every level.
import { token } from "../core/theme";
import type { Tile } from "../core/types";

const BACKGROUND = ".- 0";
const GROUND = "#X1W";
const GOLDEN_ANGLE = 137.508;

export function tileColour(tile: Tile): string {
  if (tile.colour) return tile.colour;
  if (tile.solid ? GROUND.includes(tile.glyph) : BACKGROUND.includes(tile.glyph))
    return token(tile.solid ? "tile-solid" : "tile-open");
  const hue = Math.round(((tile.glyph.codePointAt(0) ?? 0) * GOLDEN_ANGLE) % 360);
  return tile.solid ? `hsl(${hue} 38% 38%)` : `hsl(${hue} 58% 68%)`;
}
