// Voxels as a model on a table, seen from the south-east.
import { useMemo } from "preact/hooks";
import type { Triple, VoxelsPicture } from "../core/types";
import { useSize } from "../core/use-size";
import { PixelCanvas } from "./image-picture";
import { drawVoxels, facing, scaled, STILL, voxelsOf } from "./voxel-rays";

const PITCH = -0.6;
const MOST_PIXELS_ACROSS = 720;

function drawModel(picture: VoxelsPicture, pixels: number): ImageData {
  const voxels = voxelsOf(picture, true);
  const [width, , length] = voxels.size;
  const [forward, right, down] = facing(-Math.PI / 4, PITCH);
  const across = (width + length) * Math.SQRT1_2;
  const tall = -across * Math.sin(PITCH) + voxels.top * Math.cos(PITCH);
  const back = scaled(forward, -(across + voxels.top));
  const from: Triple = [width / 2 + back[0], voxels.top / 2 + back[1], length / 2 + back[2]];
  const span = Math.max(across, tall);
  return drawVoxels(
    voxels,
    { from: [from, scaled(right, span), scaled(down, span)], along: [forward, STILL, STILL] },
    pixels,
    Math.ceil((pixels * tall) / span),
  );
}

export function VoxelsView({ picture, label }: { picture: VoxelsPicture; label: string }) {
  const [frame, size] = useSize<HTMLDivElement>();
  const pixels = Math.min(MOST_PIXELS_ACROSS, Math.round((size?.width ?? 0) * 1.5));
  const image = useMemo(() => (pixels > 0 ? drawModel(picture, pixels) : undefined), [picture, pixels]);
  return (
    <div ref={frame} class="voxels-picture">
      {image && <PixelCanvas image={image} label={label} />}
    </div>
  );
}
