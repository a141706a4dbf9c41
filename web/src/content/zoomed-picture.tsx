// A sample's picture as large as the dialog allows, and larger on request.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Sample } from "../core/types";
import { useSize } from "../core/use-size";
import { ZoomButtons } from "../ui/zoom-buttons";
import { aspectOf, nameOf, SamplePicture } from "./picture";

const STEP = 1.5;
const MOST_ZOOM = 32;

/** A long level opens at least this tall, and scrolls sideways. */
const LEAST_HEIGHT = 240;

export function ZoomedPicture({ sample }: { sample: Sample }) {
  const [scroller, size] = useSize<HTMLDivElement>();
  const [chosen, setChosen] = useState<number>();
  const aspect = sample.error ? undefined : aspectOf(sample.picture);
  const fitting = size && aspect ? Math.min(size.width, size.height * aspect) : 0;
  const zoom = chosen ?? (size && aspect ? Math.max(1, (Math.min(LEAST_HEIGHT, size.height) * aspect) / fitting) : 1);
  const zoomBy = (factor: number) => setChosen(Math.min(MOST_ZOOM, Math.max(1, zoom * factor)));

  // The middle of the view stays where it is.
  const shown = useRef(zoom);
  useLayoutEffect(() => {
    const box = scroller.current;
    const grown = zoom / shown.current;
    shown.current = zoom;
    if (!box || chosen === undefined) return;
    box.scrollLeft = (box.scrollLeft + box.clientWidth / 2) * grown - box.clientWidth / 2;
    box.scrollTop = (box.scrollTop + box.clientHeight / 2) * grown - box.clientHeight / 2;
  }, [zoom, chosen, scroller]);

  if (!aspect) return <SamplePicture sample={sample} />;
  const turn = (event: WheelEvent) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(STEP ** (-Math.sign(event.deltaY) / 2));
  };
  return (
    <div class="zoomed">
      <div ref={scroller} role="group" aria-label={`${nameOf(sample)}, enlarged`} tabIndex={0} onWheel={turn}>
        <div style={{ width: `${Math.floor(fitting * zoom)}px` }}>
          {size && <SamplePicture sample={sample} isLarge />}
        </div>
      </div>
      <div class="row">
        <ZoomButtons zoom={zoom} most={MOST_ZOOM} step={STEP} hint="or Ctrl and the wheel" onZoomBy={zoomBy} />
        <button class="quiet" disabled={zoom <= 1} onClick={() => setChosen(1)}>
          Show all
        </button>
      </div>
    </div>
  );
}
