// A sample's picture, of whatever kind. A new kind is a view in this folder and a case here.
import "./content.css";
import type { Picture, Sample } from "../core/types";
import { GridView, gridWidth } from "./grid-picture";

/** Pictures this many times wider than tall, such as platformer levels, are given a whole line. */
const WIDE = 2.5;

export function isWide(picture: Picture | undefined): boolean {
  return picture?.kind === "grid" && gridWidth(picture) > WIDE * picture.rows.length;
}

export function nameOf(sample: Sample): string {
  return sample.name ?? `Seed ${sample.seed}`;
}

export function PictureView({ picture, label }: { picture: Picture; label: string }) {
  switch (picture.kind) {
    case "grid":
      return <GridView picture={picture} label={label} />;
    default:
      return <div class="picture absent">No visualiser</div>;
  }
}

/** The picture, or why there is none. */
export function SamplePicture({ sample }: { sample: Sample }) {
  if (sample.error) return <div class="picture absent failed">{sample.error}</div>;
  if (!sample.picture) return <div class="picture absent">{sample.no_picture ?? "Drawing…"}</div>;
  return <PictureView picture={sample.picture} label={nameOf(sample)} />;
}
