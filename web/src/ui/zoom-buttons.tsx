import { ZoomIn, ZoomOut } from "lucide-preact";

interface ZoomButtonsProps {
  zoom: number;
  most: number;
  step: number;
  /** The other ways to zoom. */
  hint: string;
  onZoomBy: (factor: number) => void;
}

export function ZoomButtons({ zoom, most, step, hint, onZoomBy }: ZoomButtonsProps) {
  return (
    <>
      <button
        class="icon"
        aria-label="Zoom out"
        title={`Zoom out (${hint})`}
        disabled={zoom <= 1}
        onClick={() => onZoomBy(1 / step)}
      >
        <ZoomOut />
      </button>
      <button
        class="icon"
        aria-label="Zoom in"
        title={`Zoom in (${hint})`}
        disabled={zoom >= most}
        onClick={() => onZoomBy(step)}
      >
        <ZoomIn />
      </button>
    </>
  );
}
