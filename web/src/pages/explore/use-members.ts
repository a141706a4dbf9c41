// A mix, by member: each one's share of the samples outlined on the plot of the whole.
import { useEffect, useState } from "preact/hooks";
import { api } from "../../core/api";
import type { Job, PlotOptions } from "../../core/types";
import { seriesColour } from "../../plot/colours";
import type { Overlay } from "../../plot/range-plot";

/** The first colours belong to the pinned run and the sliders. */
const FIRST_COLOUR = 1;

export function useMemberOverlays(
  members: string[] | undefined,
  job: Job | undefined,
  axes: PlotOptions | undefined,
): Overlay[] {
  const key = members && job?.state === "done" && axes ? JSON.stringify([members, job.id, axes]) : undefined;
  const [found, setFound] = useState<{ key: string; overlays: Overlay[] }>();
  useEffect(() => {
    if (!key) return;
    const [names, id, options] = JSON.parse(key) as [string[], string, PlotOptions];
    const abort = new AbortController();
    const outline = async (label: string, index: number) => {
      const filters = [{ column: "member", min: index + 1, max: index + 1 }];
      const plot = await api("POST", `jobs/${id}/plot`, { ...options, filters }, abort);
      return { label, plot, colour: seriesColour(FIRST_COLOUR + index) };
    };
    // A preview that is replaced meanwhile takes its rows with it, and the next one's outlines will follow.
    Promise.all(names.map(outline)).then(
      (overlays) => setFound({ key, overlays }),
      () => undefined,
    );
    return () => abort.abort();
  }, [key]);
  return found && found.key === key ? found.overlays : [];
}
