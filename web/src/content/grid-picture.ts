import { token } from "../core/theme";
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

const MARKED_SIDE = 512;
const MOST_CELL_PIXELS = 12;

/** With the way to the exit as a line, and a tint on what cannot be reached; or, in a diff, only on what differs. */
export function markedGridImage(picture: GridPicture): ImageData {
  const plain = gridImage(picture);
  const { differing = [] } = picture;
  const isDiff = differing.length > 0;
  const [solution = [], tinted = []] = isDiff ? [[], differing] : [picture.solution, picture.unreachable];
  const { width, height } = plain;
  const scale = Math.max(
    1,
    Math.min(
      MOST_CELL_PIXELS,
      Math.ceil(MARKED_SIDE / Math.min(width, height)),
      Math.floor((4 * MARKED_SIDE) / Math.max(width, height)),
    ),
  );
  if (solution.length + tinted.length === 0) return plain;
  const [small, large] = [1, scale].map((each) => new OffscreenCanvas(width * each, height * each).getContext("2d"));
  if (!small || !large) return plain;
  small.putImageData(plain, 0, 0);
  Object.assign(small, {
    fillStyle: token(isDiff ? "map-differing" : "map-unreachable"),
    globalAlpha: isDiff ? 0.5 : 0.7,
  });
  for (let run = 0; run < tinted.length; run += 2)
    for (let cell = tinted[run] ?? 0, end = cell + (tinted[run + 1] ?? 0); cell < end; cell++)
      small.fillRect(cell % width, Math.floor(cell / width), 1, 1);
  large.imageSmoothingEnabled = false;
  large.scale(scale, scale);
  large.drawImage(small.canvas, 0, 0);
  Object.assign(large, {
    strokeStyle: token("map-path"),
    lineWidth: Math.max(0.34, 1 / scale),
    lineCap: "round",
    lineJoin: "round",
  });
  for (const cell of solution) large.lineTo((cell % width) + 0.5, Math.floor(cell / width) + 0.5);
  large.stroke();
  return large.getImageData(0, 0, width * scale, height * scale);
}
