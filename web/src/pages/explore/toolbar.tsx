import { Hexagon, Palette, Scan, Square } from "lucide-preact";
import { Fragment } from "preact";
import { changeView } from "../../core/address";
import type { Description } from "../../core/types";
import { LogButton } from "../../plot/axis-controls";
import { ColumnSelect } from "../../source/column-select";
import { Segmented } from "../../ui/segmented";
import type { View } from "./view";

export function AxisSelects({ view, about }: { view: View; about?: Description }) {
  const parameters = view.kind === "rera" ? about?.parameters.filter(({ name }) => !view.held.includes(name)) : [];
  return (
    <div class="row explore-axes">
      {about &&
        (["x", "y"] as const).map((axis) => (
          <Fragment key={axis}>
            {" "}
            <ColumnSelect
              label={axis}
              value={view[axis]}
              metrics={about.metrics}
              parameters={parameters}
              offersSeed={view.kind !== "illuminate"}
              onChange={(column) => changeView({ [axis]: column })}
            />
            <LogButton column={view[axis]} logs={view.logs} />
          </Fragment>
        ))}
    </div>
  );
}

export function Toolbar({ view, about }: { view: View; about?: Description }) {
  return (
    <div class="row">
      {!!about?.parameters.length && (
        <Segmented
          label="What to sample"
          value={view.kind}
          onChange={(kind) => changeView({ kind, run: undefined })}
          options={[
            { value: "era", label: "These settings", help: "Expressive range analysis (ERA)" },
            { value: "rera", label: "All settings", help: "Randomised ERA: each sample has random parameters" },
            { value: "illuminate", label: "Illuminate", help: "Search settings and seeds for cells not yet reached" },
          ]}
        />
      )}
      <AxisSelects view={view} about={about} />
      <div class="row push display-options">
        <Segmented
          label="The shape of the bins"
          value={view.shape}
          onChange={(shape) => changeView({ shape })}
          options={[
            { value: "hexagon", label: "Hexagons", icon: <Hexagon /> },
            { value: "square", label: "Squares", icon: <Square /> },
          ]}
        />
        <button
          class="icon"
          aria-label="Logarithmic colours"
          aria-pressed={view.scale === "log"}
          title="A logarithmic colour scale shows the rare bins"
          onClick={() => changeView({ scale: view.scale === "log" ? "linear" : "log" })}
        >
          <Palette />
        </button>
        <button
          class="icon"
          aria-pressed={view.fit}
          title="Fit the axes to the samples"
          aria-label="Fit the axes to the samples"
          onClick={() => changeView({ fit: view.fit ? "0" : "1" })}
        >
          <Scan />
        </button>
      </div>
    </div>
  );
}
