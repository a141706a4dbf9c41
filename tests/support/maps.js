// Maps as rows of text, measured without the engine.

export const textOf = (rows) => `${rows.join("\n")}\n`;

export function blankMap([start, exit], side = 32, fill = "#") {
  const rows = Array.from({ length: side }, () => Array(side).fill(fill));
  rows[start[1]][start[0]] = "S";
  rows[exit[1]][exit[0]] = "E";
  return rows.map((row) => row.join(""));
}

/** A start and an exit at least 8 cells apart, anywhere on a 32×32 map. */
export function endsFor(seed) {
  for (let state = seed * 7919 + 1; ;) {
    const next = () => (state = (state * 48271) % 2147483647) % 32;
    const ends = [0, 1].map(() => [next(), next()]);
    if (Math.abs(ends[0][0] - ends[1][0]) + Math.abs(ends[0][1] - ends[1][1]) >= 8) return ends;
  }
}

export const cellsOf = (rows) => rows.flatMap((row, y) => [...row].map((_, x) => [x, y]));
export const isFloor = (rows, [x, y]) => (rows[y]?.[x] ?? "#") !== "#";
export const floorOf = (rows) => cellsOf(rows).filter((cell) => isFloor(rows, cell));
const find = (rows, glyph) => cellsOf(rows).find(([x, y]) => rows[y][x] === glyph);
const sides = ([x, y]) =>
  [-1, 1].flatMap((step) => [
    [x + step, y],
    [x, y + step],
  ]);
const block = ([x, y]) => [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => [x + across, y + down]));

function stepsFrom(first, cells) {
  const steps = new Map([[String(first), 0]]);
  for (const [key, count] of steps)
    for (const side of sides(key.split(",").map(Number)).map(String))
      if (cells.has(side) && !steps.has(side)) steps.set(side, count + 1);
  return steps;
}

/** Maps each cell, as "x,y", to the number of its region. */
export function regionsOf(cells) {
  const all = new Set(cells.map(String));
  const regions = new Map();
  for (const [number, cell] of cells.entries())
    if (!regions.has(String(cell))) for (const key of stepsFrom(cell, all).keys()) regions.set(key, number);
  return regions;
}

export function measure(rows) {
  const floor = floorOf(rows);
  const [start, exit] = [find(rows, "S"), find(rows, "E")];
  const steps = stepsFrom(start, new Set(floor.map(String)));
  const centres = floor.filter((cell) => block(cell).every((near) => isFloor(rows, near)));
  return {
    floorShare: floor.length / cellsOf(rows).length,
    reachable: steps.size / floor.length,
    path: steps.get(String(exit)),
    winding: steps.get(String(exit)) / (Math.abs(start[0] - exit[0]) + Math.abs(start[1] - exit[1])),
    narrow: floor.filter((cell) => sides(cell).filter((side) => isFloor(rows, side)).length <= 2).length / floor.length,
    roomy: new Set(centres.flatMap(block).map(String)).size / floor.length,
    rooms: new Set(regionsOf(centres).values()).size,
  };
}

export const changedCells = (a, b) => cellsOf(a).filter((cell) => isFloor(a, cell) !== isFloor(b, cell));
export const changedShare = (a, b) => changedCells(a, b).length / cellsOf(a).length;
export const keptShare = (before, after) =>
  floorOf(before).filter((cell) => isFloor(after, cell)).length / Math.max(1, floorOf(before).length);

/** Whether the floor that both have falls into the same regions in each. */
export function hasSameRegions(before, after) {
  const [was, now] = [regionsOf(floorOf(before)), regionsOf(floorOf(after))];
  const pairs = new Set([...was].filter(([key]) => now.has(key)).map(([key, region]) => `${region}>${now.get(key)}`));
  return [was, now].every((regions) => new Set(regions.values()).size === pairs.size);
}

/** How much of their mixes of 3×3 patterns two maps have in common. */
export function patternLikeness(...maps) {
  const [a, b] = maps.map((rows) =>
    floorOf(rows).map((cell) => String(block(cell).map((near) => isFloor(rows, near)))),
  );
  const shareIn = (patterns, pattern) => patterns.filter((each) => each === pattern).length / patterns.length;
  return [...new Set(a)].reduce((sum, pattern) => sum + Math.min(shareIn(a, pattern), shareIn(b, pattern)), 0);
}
