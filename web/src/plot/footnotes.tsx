// Small print under a plot's axes. It is drawn inside the plot, so that it is exported with it.
const CHARACTER_WIDTH = 5.6;
const LINE_HEIGHT = 14;

/** Room for the buttons that save the plot. */
const INDENT = 20;

function linesOf(notes: (string | undefined)[], width: number): string[] {
  const line = new RegExp(`\\S.{0,${Math.max(20, Math.floor((width - INDENT) / CHARACTER_WIDTH))}}(?=\\s|$)|\\S+`, "g");
  return notes.join(" ").match(line) ?? [];
}

export function heightOfFootnotes(notes: (string | undefined)[], width: number): number {
  return linesOf(notes, width).length * LINE_HEIGHT;
}

/** With the top left at (0, `top`). */
export function Footnotes({ notes, width, top }: { notes: (string | undefined)[]; width: number; top: number }) {
  return (
    <g class="footnotes">
      {linesOf(notes, width).map((line, place) => (
        <text key={place} x={INDENT} y={top + (place + 0.75) * LINE_HEIGHT}>
          {line}
        </text>
      ))}
    </g>
  );
}
