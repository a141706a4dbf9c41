import type { GridPicture } from "../core/types";
import { tileColour } from "./tile-colours";

const mixer = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
const pixels = new Map<string, number>();

/** A CSS colour as the four bytes of an ImageData. */
export function pixelOf(colour: string): number {
  if (mixer && !pixels.has(colour)) {
    mixer.clearRect(0, 0, 1, 1);
    mixer.fillStyle = colour;
    mixer.fillRect(0, 0, 1, 1);
    pixels.set(colour, new Uint32Array(mixer.getImageData(0, 0, 1, 1).data.buffer)[0] ?? 0);
  }
  return pixels.get(colour) ?? 0;
}

export function gridWidth({ rows }: GridPicture): number {
  return [...(rows[0] ?? "")].length;
}

/** A pixel a cell. */
export function gridImage(picture: GridPicture): ImageData {
  const palette = new Map(picture.legend.map((tile) => [tile.glyph, pixelOf(tileColour(tile))]));
  const image = new ImageData(Math.max(1, gridWidth(picture)), Math.max(1, picture.rows.length));
  const cells = new Uint32Array(image.data.buffer);
  let cell = 0;
  for (const row of picture.rows) for (const glyph of row) cells[cell++] = palette.get(glyph) ?? 0;
  return image;
}
