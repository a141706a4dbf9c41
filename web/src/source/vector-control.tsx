// A vector has too many numbers for a slider each, so it is drawn from its prior, or taken from a sample.
import { Dices, RotateCcw } from "lucide-preact";
import { labelOf } from "../core/format";
import type { Parameter, Setting } from "../core/types";

interface VectorControlProps {
  parameter: Parameter;
  value: Setting;
  onChange: (value: Setting) => void;
}

export function VectorControl({ parameter, value, onChange }: VectorControlProps) {
  const draw = typeof value === "string" ? Number(value.replace("random:", "")) : 0;
  const isDefault = String(value) === String(parameter.default);
  const label = labelOf(parameter.name);
  return (
    <span class="row vector">
      <span class="muted">
        {parameter.length} numbers{isDefault ? "" : draw ? `, draw ${draw}` : ", set"}
      </span>
      <button
        class="icon"
        title="Draw from its prior"
        aria-label={`Draw ${label} from its prior`}
        onClick={() => onChange(`random:${draw + 1}`)}
      >
        <Dices />
      </button>
      <button
        class="icon"
        title="Back to its default"
        aria-label={`Put ${label} back to its default`}
        disabled={isDefault}
        onClick={() => onChange(parameter.default)}
      >
        <RotateCcw />
      </button>
    </span>
  );
}
