import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { assertNear, assertRefused, fileOf, folderOf, parseCsv, resultOf, run } from "../support/program.js";
import { useServer } from "../support/server.js";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const pairsOf = (items) => items.flatMap((one, place) => items.slice(place + 1).map((other) => [one, other]));

let state = 2024;
const below = (count) => (state = (state * 48271) % 2147483647) % count;
const levelOf = (width, height) => times(height, () => `${times(width, () => "##..ab"[below(6)]).join("")}\n`).join("");
const levelsOf = (count) => times(count, () => levelOf(5 + below(14), 5 + below(9)));
const nameOf = (place) => `${String(place).padStart(3, "0")}.txt`;
const setOf = (levels) => folderOf(Object.fromEntries(levels.map((level, place) => [nameOf(place), level])));

function editDistance(first, second) {
  let above = times(second.length + 1, (x) => x);
  for (const [y, tile] of [...first].entries()) {
    const line = [y + 1];
    for (const [x, other] of [...second].entries())
      line.push(Math.min(above[x] + (tile === other ? 0 : 1), above[x + 1] + 1, line[x] + 1));
    above = line;
  }
  return above.at(-1) / Math.max(first.length, second.length);
}

function hammingDistance(...levels) {
  const [first, second] = levels.map(
    (level) => new Map(level.split("\n").flatMap((line, y) => [...line].map((tile, x) => [`${x},${y}`, tile]))),
  );
  return mean([...new Set([...first.keys(), ...second.keys()])].map((at) => Number(first.get(at) !== second.get(at))));
}

// Node's own zlib is a fork that compresses differently.
const COMPRESSION_DISTANCES = `
import json, sys, zlib
size = lambda text: len(zlib.compress(text.encode()))
print([(size(x + y) - min(size(x), size(y))) / max(size(x), size(y)) for x, y in json.load(sys.stdin)])`;

function divergence(sets, size) {
  const patternsOf = (level) => {
    const lines = level.trim().split("\n");
    const patternAt = (x, y) => times(size, (down) => lines[y + down].slice(x, x + size)).join();
    return times(lines.length - size + 1, (y) => times(lines[0].length - size + 1, (x) => patternAt(x, y))).flat();
  };
  const [first, second] = sets.map((levels) => levels.flatMap(patternsOf));
  const chance = (all, one) => (all.filter((each) => each === one).length + 1e-6) / ((all.length + 1e-6) * (1 + 1e-6));
  const from = (p, q) =>
    [...new Set([...p, ...q])].reduce(
      (sum, one) => sum + chance(p, one) * Math.log(chance(p, one) / chance(q, one)),
      0,
    );
  return (from(first, second) + from(second, first)) / 2;
}

describe("the measures that papers use", { concurrency: 2 }, () => {
  const server = useServer();
  const sets = [levelsOf(9), levelsOf(7)];
  sets[1].push(sets[0][4], `b${sets[0][2].slice(1, -2)}b\n`);
  const folders = sets.map(setOf);

  it("gives a set's diversity as the mean distance over its pairs", async () => {
    const { sources } = await resultOf(["compare", ...folders, "--diversity"]);
    for (const [place, { diversity }] of sources.entries()) {
      const pairs = pairsOf(sets[place]);
      const compressed = execFileSync("python3", ["-c", COMPRESSION_DISTANCES], { input: JSON.stringify(pairs) });
      assert.equal(diversity.pairs, pairs.length);
      assertNear(diversity.edit_distance, mean(pairs.map((pair) => editDistance(...pair))), 1e-12);
      assertNear(diversity.compression_distance, mean(JSON.parse(compressed)), 1e-12);
    }
  });

  it("takes random pairs of a large set, and says why a source has no diversity", async () => {
    const many = times(90, () => levelOf(5, 4));
    const others = [setOf([levelOf(5, 4)]), fileOf("table.csv", "density\n0.1\n0.2\n")];
    const { sources, remarks } = await resultOf(["compare", setOf(many), ...others, "--diversity", "--solid", "#"]);
    assertNear(sources[0].diversity.edit_distance, mean(pairsOf(many).map((pair) => editDistance(...pair))), 0.01);
    assert.deepEqual([sources[1].diversity.edit_distance, sources[2].diversity], [null, undefined]);
    assert.match(remarks.join(), /2,000 random pairs, of the 4,005.*only one level.*No grids of table/);
  });

  it("leaves out the distances that levels are too large for", async () => {
    const large = setOf([levelOf(400, 300), levelOf(400, 300)]);
    const { sources, remarks } = await resultOf(["compare", large, folders[0], "--diversity"]);
    assert.deepEqual([sources[0].diversity.compression_distance, sources[0].diversity.edit_distance], [null, null]);
    assert.match(remarks.join(), /a level of over 100,000 tiles/);
    await assertRefused(["compare", large, folders[0], "--nearest", "edit"], /too large to search by edit distance/);
  });

  for (const [method, between] of Object.entries({ hamming: hammingDistance, edit: editDistance }))
    it(`finds each level's nearest in the first source by ${method} distance`, async () => {
      const { nearest } = (await resultOf(["compare", ...folders, "--nearest", method])).pairs[0];
      const expected = sets[1].map((level, row) => {
        const distances = sets[0].map((other) => between(level, other));
        const distance = Math.min(...distances);
        const nearest_row = distances.indexOf(distance);
        return { id: nameOf(row), row, nearest_id: nameOf(nearest_row), nearest_row, distance };
      });
      assert.deepEqual(
        nearest.levels,
        expected.sort((one, other) => one.distance - other.distance),
      );
      assertNear(nearest.mean, mean(expected.map(({ distance }) => distance)), 1e-12);
    });

  it("names a generator's levels by their seeds, on a server too", async () => {
    const words = ["compare", "cave", "cave", "--seeds", "5,9", "--nearest", "edit", "--diversity"];
    const { pairs, sources } = await resultOf([...words, "--server", server.link]);
    assert.deepEqual(
      pairs[0].nearest.levels.map(({ id, nearest_id, distance }) => [id, nearest_id, distance].join()),
      ["5,5,0", "9,9,0"],
    );
    assert.deepEqual(sources, (await resultOf(words)).sources);
    assert.match((await run(words)).stdout, /compression_distance[^]*id +nearest_id +distance\n5 +5 +0\n/);
  });

  it("gives the divergence of patterns of any size", async () => {
    for (const size of [1, 2, 3, 5]) {
      const { pairs } = await resultOf(["compare", ...folders, "--pattern-size", size]);
      assertNear(pairs[0].tile_divergence, divergence(sets, size), 1e-9);
    }
    const { pairs, remarks } = await resultOf(["compare", setOf([levelOf(9, 3)]), folders[0], "--pattern-size", 4]);
    assert.equal(pairs[0].tile_divergence, null);
    assert.match(remarks.join(), /no level of 4 by 4 tiles/);
  });

  const tables = [
    fileOf("=1+1.csv", "a_b%,style\n1,calm\n2,wild\n3,calm\n,calm\n"),
    fileOf("[x]~^&{$#.csv", "a_b%,style\n10,calm\n30,wild\n"),
  ];

  it("prints only a CSV of mean and deviation, in which names stay text", async () => {
    const { stdout, stderr } = await run(["compare", ...tables, "--table", "csv"]);
    assert.deepEqual(parseCsv(stdout), [
      { source: "'=1+1.csv", "a_b%_mean": "2", "a_b%_sd": "1", "a_b%_n": "3" },
      { source: "[x]~^&{$#.csv", "a_b%_mean": "20", "a_b%_sd": String(Math.sqrt(200)), "a_b%_n": "2" },
    ]);
    assert.match(stderr, /were left out/);
  });

  it("prints the same for LaTeX", async () => {
    assert.equal(
      (await run(["compare", ...tables, "--table", "latex"])).stdout,
      String.raw`\begin{tabular}{lr}
\hline
Source & {a\_b\%} \\
\hline
{=1+1.csv} & $2.0 \pm 1.0$ \\
{[x]\textasciitilde{}\textasciicircum{}\&\{\$\#.csv} & $20.0 \pm 14.1$ \\
\hline
\end{tabular}
`,
    );
  });
});
