import { Lock, Shuffle } from "lucide-preact";
import { changeView } from "../core/address";
import { labelOf } from "../core/format";

/** `whenFree` says what becomes of a parameter that is not held. */
export function HoldButton({ name, held, whenFree }: { name: string; held: string[]; whenFree: string }) {
  const isHeld = held.includes(name);
  const next = isHeld ? held.filter((other) => other !== name) : [...held, name];
  return (
    <button
      class="icon"
      aria-label={`Hold ${labelOf(name)} at its slider`}
      aria-pressed={isHeld}
      title={isHeld ? "Held at its slider" : whenFree}
      onClick={() => changeView({ held: next.join(","), run: undefined })}
    >
      {isHeld ? <Lock /> : <Shuffle />}
    </button>
  );
}
