import { useLayoutEffect, useRef } from "preact/hooks";
import { bytesOf } from "../core/transfer";
import type { ImagePicture } from "../core/types";

export function imageOf({ width, height, pixels }: ImagePicture): ImageData {
  const image = new ImageData(width, height);
  image.data.set(bytesOf(pixels));
  return image;
}

/** Pixels, scaled up with their edges sharp unless they are smooth. */
export function PixelCanvas({ image, label, isSmooth }: { image: ImageData; label: string; isSmooth?: boolean }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);
  return (
    <canvas
      ref={canvas}
      class={isSmooth ? "picture smooth" : "picture"}
      width={image.width}
      height={image.height}
      role="img"
      aria-label={label}
    />
  );
}
