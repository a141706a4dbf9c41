// Turning a specification from sideways to upward, or back.
import { showToast } from "../../../ui/toasts";
import { valueOf, type Facts } from "./facts";

const having = (facts: Facts, property: string) =>
  facts.of("has_property", 2).flatMap(([asset = "", held]) => (held === property ? [asset] : []));

/** Nobody can jump up a level in which ground stands only on ground. */
function addLedges(facts: Facts): void {
  const [open, ground] = [having(facts, "passable"), having(facts, "ground")];
  const hasLedges = facts
    .of("compatible", 3)
    .some(([below = "", above = "", way]) => way === "above" && open.includes(below) && ground.includes(above));
  if (hasLedges || !open[0] || !ground[0]) return;
  facts.change(() => false, ["compatible", open[0], ground[0], "above"]);
  showToast(`So that there are ledges to climb, ${ground[0]} may now stand above ${open[0]}.`);
}

/** A level keeps its length and its lanes, so its width and height change places. */
export function setBuild(facts: Facts, build: string, movement: string): void {
  const turned = (text: string) =>
    text.replace(/\b(width|height)\b/g, (side) => (side === "width" ? "height" : "width"));
  facts.together(() => {
    facts.set(["build"], build);
    for (const side of ["width", "height"]) {
      const other = valueOf(facts, "#const", turned(side));
      facts.set(["#const", side], ...(other ? [other] : []));
    }
    for (const [place = "", what = ""] of facts.of("requires", 2))
      if (turned(place) !== place)
        facts.change((fact) => String(fact) === `requires,${place},${what}`, ["requires", turned(place), what]);
    if (build === "upward" && movement === "jumping") addLedges(facts);
  });
}
