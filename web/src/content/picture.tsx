// A sample's picture, of whatever kind. A new kind is a view in this folder and a case here.
import type { GraphPicture, GridPicture, ImagePicture, Picture, Sample } from "../core/types";
import "./content.css";
import { useErrorBoundary, useMemo, useState } from "preact/hooks";
import { useTheme } from "../core/theme";
import { graphShapes, graphSize } from "./graph-picture";
import { gridWidth, markedGridImage } from "./grid-picture";
import { imageOf, PixelCanvas } from "./image-picture";
import { RecordView } from "./record-picture";
import { ShapesView } from "./shapes-picture";
import { VoxelsView } from "./voxels-picture";

/** Pictures this many times wider than tall, such as platformer levels, are given a whole line. */
const WIDE = 2.5;

const VOXELS_ASPECT = 1.3;

/** Text of more characters than this, such as a table's row, gets a wide card in a gallery. */
const LONG_TEXT = 60;

/** Width over height, for the pictures that can be drawn at any size. */
export function aspectOf(picture: Picture | undefined): number | undefined {
  if (picture?.kind === "shapes" || picture?.kind === "image") return picture.width / picture.height;
  if (picture?.kind === "graph") return graphSize(picture).width / graphSize(picture).height;
  if (picture?.kind === "voxels") return VOXELS_ASPECT;
  return picture?.kind === "grid" ? gridWidth(picture) / picture.rows.length : undefined;
}

export function isWide(picture: Picture | undefined): boolean {
  return (aspectOf(picture) ?? 0) > WIDE;
}

export function nameOf(sample: Sample): string {
  const row = sample.picture?.kind === "text" && sample.picture.row;
  return sample.name ?? (row ? `Row ${row}` : `Seed ${sample.seed}`);
}

function PixelsView({ picture, label }: { picture: GridPicture | ImagePicture; label: string }) {
  const theme = useTheme();
  const image = useMemo(
    () => (picture.kind === "grid" ? markedGridImage(picture) : imageOf(picture)),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- a grid's colours come from the theme
    [picture, theme],
  );
  return <PixelCanvas image={image} label={label} isSmooth={picture.kind === "image" && picture.is_smooth} />;
}

function GraphView({ picture, label, isLarge = false }: { picture: GraphPicture; label: string; isLarge?: boolean }) {
  const theme = useTheme();
  // eslint-disable-next-line react-hooks/exhaustive-deps -- its colours come from the theme
  const shapes = useMemo(() => graphShapes(picture, isLarge), [picture, isLarge, theme]);
  return <ShapesView picture={shapes} label={label} />;
}

export function PictureView({ picture, label, isLarge }: { picture: Picture; label: string; isLarge?: boolean }) {
  // Pictures come from users' code, and one that is malformed must not take the page with it.
  const [malformed, setMalformed] = useState<Picture>();
  useErrorBoundary(() => setMalformed(picture));
  if (malformed === picture) return <div class="picture absent failed">This picture is malformed.</div>;
  switch (picture.kind) {
    case "grid":
    case "image":
      return <PixelsView picture={picture} label={label} />;
    case "shapes":
      return <ShapesView picture={picture} label={label} />;
    case "graph":
      return <GraphView picture={picture} label={label} isLarge={isLarge} />;
    case "record":
      return <RecordView picture={picture} label={label} />;
    case "voxels":
      return <VoxelsView picture={picture} label={label} />;
    case "text":
      return <pre class={picture.text.length > LONG_TEXT ? "picture text long" : "picture text"}>{picture.text}</pre>;
    default:
      return <div class="picture absent">No visualiser</div>;
  }
}

/** The picture, or why there is none. */
export function SamplePicture({ sample, isLarge }: { sample: Sample; isLarge?: boolean }) {
  if (sample.error) return <div class="picture absent failed">{sample.error}</div>;
  if (!sample.picture) return <div class="picture absent">{sample.no_picture ?? "Drawing…"}</div>;
  return <PictureView picture={sample.picture} label={nameOf(sample)} isLarge={isLarge} />;
}
