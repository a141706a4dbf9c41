import { useLayoutEffect } from "preact/hooks";
import type { ShapesPicture } from "../core/types";
import { useSize } from "../core/use-size";

/** What every browser allows a canvas. */
const [LONGEST_SIDE, MOST_PIXELS] = [16384, 4096 * 4096];

function drawShape(
  context: CanvasRenderingContext2D,
  [name, colour, ...rest]: ShapesPicture["shapes"][number],
  pixel: number,
) {
  const numbers = rest.map(Number);
  const [x = 0, y = 0, third = 0, fourth = 0, thickness = 0] = numbers;
  context.fillStyle = context.strokeStyle = colour;
  context.beginPath();
  if (name === "rectangle") context.rect(x, y, third, fourth);
  if (name === "circle") context.arc(x, y, Math.abs(third), 0, 2 * Math.PI);
  if (name === "polygon")
    for (let i = 0; i + 1 < numbers.length; i += 2) context.lineTo(numbers[i] ?? 0, numbers[i + 1] ?? 0);
  context.fill();
  if (name === "line") {
    context.lineWidth = Math.max(thickness, pixel);
    context.lineCap = "round";
    context.moveTo(x, y);
    context.lineTo(third, fourth);
    context.stroke();
  }
  if (name === "text") {
    context.font = `${third}px Inter, sans-serif`;
    context.fillText(String(rest[3]), x, y);
  }
}

/** Draws the picture on a canvas that is about `width` pixels wide. */
function drawShapes(canvas: HTMLCanvasElement, picture: ShapesPicture, width: number): void {
  const scale = Math.min(
    width / picture.width,
    LONGEST_SIDE / Math.max(picture.width, picture.height),
    Math.sqrt(MOST_PIXELS / (picture.width * picture.height)),
  );
  canvas.width = Math.max(1, Math.round(picture.width * scale));
  canvas.height = Math.max(1, Math.round(picture.height * scale));
  const context = canvas.getContext("2d");
  if (!context) return;
  context.scale(scale, scale);
  for (const shape of picture.shapes) drawShape(context, shape, 1 / scale);
}

export function ShapesView({ picture, label }: { picture: ShapesPicture; label: string }) {
  const [canvas, size] = useSize<HTMLCanvasElement>();
  const ratio = picture.width / picture.height;
  // A thumbnail is cropped, so the whole picture may be wider than its box.
  const width = size && Math.max(size.width, size.height * ratio);
  useLayoutEffect(() => {
    if (canvas.current && width) drawShapes(canvas.current, picture, width * Math.max(2, devicePixelRatio));
  }, [canvas, picture, width]);
  return (
    <canvas ref={canvas} class="picture smooth" style={{ aspectRatio: String(ratio) }} role="img" aria-label={label} />
  );
}
