// One map: the colleague's controls, the designer's map, and the suggestion beside it.
import { ChartScatter, ChevronLeft, FileDown, LayoutGrid, Link, PenLine } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { changeView, linkTo } from "../../core/address";
import { plainNote } from "../../core/format";
import { LIMITS } from "../../core/limits";
import { useIsOffline, useLive } from "../../core/socket";
import type { Suggestion } from "../../core/types";
import { linkToShare, useIsMember } from "../../core/workspace";
import { Empty, Notice } from "../../ui/notice";
import { copyAndSay } from "../../ui/toasts";
import { ZoomButtons } from "../../ui/zoom-buttons";
import { Controls } from "./controls";
import { DrawingPane } from "./drawing-pane";
import { FileDialog, FileNotices } from "./file-dialog";
import { useFileLink } from "./file-link";
import { Fitness } from "./measures";
import { RangeDialog } from "./range";
import { SuggestionPane } from "./suggestion-pane";
import { useMap, type OpenMap } from "./use-map";
import { MOST_ZOOM, useZoom, ZOOM_STEP } from "./use-zoom";
import { VarietyDialog } from "./variety";

function PenNotice({ open }: { open: OpenMap }) {
  const isMember = useIsMember();
  if (!isMember) return <Notice>As a viewer, you can only watch.</Notice>;
  if (!open.isWatching && !open.refusal) return null;
  return (
    <Notice tone={open.refusal ? "warning" : "info"}>
      <div class="row">
        {open.refusal
          ? `Your last changes are not saved yet. ${open.refusal}`
          : `${open.map.pen?.name} has the pen, and you are watching.`}
        <button class="push" onClick={() => open.change({ take_pen: true })}>
          <PenLine /> Take the pen
        </button>
        {open.refusal && <button onClick={open.discard}>Discard my changes</button>}
      </div>
    </Notice>
  );
}

function MapPanes({ open }: { open: OpenMap }) {
  const { map } = open;
  const { data: live, error: refusal } = useLive(`maps/${map.id}/turn`);
  const turn = live?.rows ? (live as Suggestion) : undefined;
  const link = useFileLink(open);
  const isOffline = useIsOffline();
  const { panes, zoom, zoomBy } = useZoom();
  const [chosen, setChosen] = useState<Suggestion>();
  const [dialog, setDialog] = useState<"variety" | "range" | "file">();
  const close = () => setDialog(undefined);
  const lookAt = (suggestion: Suggestion) => {
    setChosen(suggestion);
    changeView({ peek: "on" });
  };
  useEffect(() => setChosen(undefined), [turn?.number]);
  const unsaved = isOffline ? "Kept here until the server is back" : "Saving…";
  return (
    <div class="panes map-editor">
      <aside aria-label="Colleague">
        <Controls open={open} />
        {turn && <Fitness turn={turn} />}
        {map.file?.notes?.map((note) => (
          <Notice key={note}>{plainNote(note)}</Notice>
        ))}
      </aside>
      <section aria-label="Map">
        <div class="row">
          <a class="button icon" href={linkTo("map")} aria-label="All maps" title="All maps">
            <ChevronLeft />
          </a>
          <h1 class="unseen">{map.name}</h1>
          <input
            class="map-name"
            aria-label="Name"
            key={map.name}
            defaultValue={map.name}
            maxLength={LIMITS.LONGEST_TITLE}
            disabled={open.isWatching}
            onChange={({ currentTarget: field }) =>
              field.value.trim() ? open.change({ name: field.value.trim() }) : (field.value = map.name)
            }
          />
          <span class="muted">{open.isSaved ? "Saved" : unsaved}</span>
          <span class="push" />
          <ZoomButtons
            zoom={zoom}
            most={MOST_ZOOM}
            step={ZOOM_STEP}
            hint="or + and -, Ctrl and the wheel, or a pinch"
            onZoomBy={zoomBy}
          />
          <div class="row">
            <button title="A grid of varied suggestions over two measures." onClick={() => setDialog("variety")}>
              <LayoutGrid /> Variety
            </button>
            <button title="Your map as a point on a generator's expressive range." onClick={() => setDialog("range")}>
              <ChartScatter /> Range
            </button>
            <button
              title="Others in this workspace can watch, and take over the pen."
              onClick={() => copyAndSay(linkToShare(), "the link")}
            >
              <Link /> Share
            </button>
            <button onClick={() => setDialog("file")}>
              <FileDown /> File
            </button>
          </div>
        </div>
        <PenNotice open={open} />
        {refusal && <Notice tone="warning">There are no new suggestions. {refusal}</Notice>}
        <FileNotices open={open} state={link} />
        <div ref={panes} class="map-panes">
          <DrawingPane open={open} zoom={zoom} />
          <SuggestionPane open={open} zoom={zoom} turn={turn} chosen={chosen} onChoose={setChosen} />
        </div>
      </section>
      {dialog === "variety" && <VarietyDialog id={map.id} onChoose={lookAt} onClose={close} />}
      {dialog === "range" && <RangeDialog map={map} suggestion={chosen ?? turn} onClose={close} />}
      {dialog === "file" && <FileDialog map={map} state={link} onClose={close} />}
    </div>
  );
}

export function Editor({ id }: { id: string }) {
  const { open, error } = useMap(id);
  if (open) return <MapPanes open={open} />;
  return error ? (
    <Empty title={error}>
      <a href={linkTo("map")}>See all maps</a>
    </Empty>
  ) : null;
}
