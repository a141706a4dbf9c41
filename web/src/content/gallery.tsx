import type { ComponentChildren } from "preact";
import { formatNumber, labelOf } from "../core/format";
import type { Sample } from "../core/types";
import { isWide, nameOf, SamplePicture } from "./picture";

interface GalleryProps {
  samples: Sample[];
  /** The metrics whose values go under each picture. */
  captions?: string[];
  onOpen?: (sample: Sample) => void;
  /** Buttons to show beside each caption. */
  beside?: (sample: Sample) => ComponentChildren;
}

export function Gallery({ samples, captions = [], onOpen, beside }: GalleryProps) {
  return (
    <div class={samples.some(({ picture }) => isWide(picture)) ? "gallery wide" : "gallery"}>
      {samples.map((sample, place) => {
        const shown = [...new Set(captions)].filter((name) => !sample.error && name in sample.metrics);
        const values = shown.map((name) => formatNumber(sample.metrics[name]));
        const title = [nameOf(sample), ...shown.map((name, index) => `${labelOf(name)} ${values[index]}`)].join("\n");
        const card = (
          <button key={place} class="sample-card" title={title} onClick={() => onOpen?.(sample)}>
            <SamplePicture sample={sample} />
            <span class="number">{[sample.name, ...values].filter(Boolean).join(" · ") || nameOf(sample)}</span>
          </button>
        );
        if (!beside) return card;
        return (
          <div key={place} class="sample-with-actions">
            {card}
            <div>{beside(sample)}</div>
          </div>
        );
      })}
    </div>
  );
}
