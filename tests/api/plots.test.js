// Plots say only what is true: even data draws evenly, long tails are readable, and the figures agree.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, assertRefused, fileOf, resultOf, run } from "../support/program.js";
import { useServer } from "../support/server.js";
import { csvText, everyPair, lognormal, points } from "../support/tables.js";

const rounded = (values, decimals) => values.map((value) => Number(value.toFixed(decimals)));

const LATTICES = {
  "whole numbers": points(61),
  "k/49": points(50, 1 / 49),
  "k/49 to 2 decimals": rounded(points(50, 1 / 49), 2),
  "k/64 to 2 decimals": rounded(points(65, 1 / 64), 2),
  "k/81 to 3 decimals": rounded(points(82, 1 / 81), 3),
  "k/144 to 6 decimals": rounded(points(145, 1 / 144), 6),
  "k/1600 to 4 decimals": rounded(points(330, 1 / 1600, 0.3), 4),
  "k/49 as 32-bit floats": points(50, 1 / 49).map(Math.fround),
  "multiples of 5": points(47, 5, 15),
  "quarters across zero": points(37, 0.25, -3),
  "odd numbers far from zero": points(45, 2, 1e9 + 1),
  "an offset irrational step": points(53, Math.PI, Math.E),
  "seven values": points(7, 10, 3),
};

const ends = (values) => [values[0], values.at(-1)];
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The counts of the bins that lie wholly among the values, empty ones too. A hexagon reaches 2/3 of a line up. */
function innerCounts(plot, xs, ys) {
  const inBins = ({ range: [low, high], histogram }, values) =>
    ends(values).map((value) => ((value - low) / (high - low)) * histogram.length);
  const [[left, right], [bottom, top]] = [inBins(plot.x, xs), inBins(plot.y, ys)];
  const counts = new Map();
  for (let at = 0; at < plot.cells.length; at += 4) counts.set(`${plot.cells.slice(at, at + 2)}`, plot.cells[at + 2]);
  const isHexagon = plot.shape === "hexagon";
  const cells = everyPair(points(plot.x.histogram.length), points(plot.y.histogram.length)).filter(([column, line]) => {
    const [across, up] = isHexagon ? [column + (line % 2) / 2, line] : [column + 0.5, line + 0.5];
    const reach = isHexagon ? 2 / 3 : 0.5;
    return across - 0.5 > left && across + 0.5 < right && up - reach > bottom && up + reach < top;
  });
  return {
    cells: cells.map((cell) => counts.get(`${cell}`) ?? 0),
    x: plot.x.histogram.filter((_, bin) => bin > left && bin + 1 < right),
    y: plot.y.histogram.filter((_, bin) => bin > bottom && bin + 1 < top),
  };
}

function assertEven(plot, xs, ys, what) {
  for (const [part, counts] of Object.entries(innerCounts(plot, xs, ys))) {
    const [least, most] = [Math.min(...counts), Math.max(...counts)];
    assert.ok(counts.length > 1 && least > 0 && most <= 1.1 * least, `${what}: the ${part} hold ${least} to ${most}`);
  }
  assertNear(sum(plot.cells.filter((_, at) => at % 4 === 2)), plot.plotted, 2, what);
}

describe("plots", () => {
  const server = useServer();
  let uploads = 0;
  const plotterOf = async (rows) => {
    const source = `table${uploads++}`;
    await server.call("PUT", `sources/${source}`, { files: [{ name: "rows.csv", text: csvText("a,b", rows) }] });
    const { id } = await server.run({ kind: "era", source });
    return (options) => server.call("POST", `jobs/${id}/plot`, { x: "a", y: "b", ...options });
  };

  const lattices = Object.entries(LATTICES);
  for (const [place, [name, xs]] of lattices.entries())
    it(`draw even data evenly, on ${name}`, async () => {
      const [, ys] = lattices[(place + 3) % lattices.length];
      const plot = await plotterOf(
        everyPair(xs, ys).flatMap((row) => (xs.length < 8 || ys.length < 8 ? [row, row] : [row])),
      );
      const shared = { x_range: ends(xs), y_range: ends(ys) };
      const [someXs, someYs] = [xs.slice(1, -1), ys.slice(1, -1)];
      const filters = [
        { column: "a", min: someXs[0], max: someXs.at(-1) },
        { column: "b", min: someYs[0], max: someYs.at(-1) },
      ];
      for (const shape of ["hexagon", "square"])
        for (const [x_bins, y_bins] of [
          [40, 40],
          [58, 51],
          [13, 17],
        ]) {
          const options = { shape, x_bins, y_bins };
          const what = JSON.stringify(options);
          const free = await plot(options);
          assertEven(free, xs, ys, what);
          assert.ok(free.x.histogram.length <= x_bins && free.y.histogram.length <= y_bins);
          assertEven(await plot({ ...options, ...shared }), xs, ys, `${what} on given axes`);
          assertEven(await plot({ ...options, ...shared, filters }), someXs, someYs, `${what} under a brush`);
        }
    });

  it("keep whole counts on axes of their own, and show a value that is really missing", async () => {
    const xs = points(30).filter((value) => value !== 17);
    const plot = await (await plotterOf(everyPair(xs, [0, 1])))({});
    assert.deepEqual([plot.shape, plot.x.range[0], plot.y.range], ["square", -0.5, [-0.5, 1.5]]);
    assert.deepEqual(
      plot.x.histogram.slice(0, 30),
      points(30).map((value) => (value === 17 ? 0 : 2)),
    );
  });

  it("see a lattice through a few stray rows", async () => {
    const even = everyPair(points(45, 2), points(33, 5));
    const repeated = points(10).flatMap(() => [
      [7, 12],
      [31.5, 77],
    ]);
    const scattered = points(14).map((place) => [1 + place * Math.PI, 1 + place * Math.E]);
    for (const rows of [
      [...even, ...even, ...even, ...repeated],
      [...even.slice(0, 990), ...scattered],
    ]) {
      const { x, y } = await (await plotterOf(rows))({});
      assertNear(x.step, 2, 0.01);
      assertNear(y.step, 5, 0.01);
    }
  });

  it("tell apart whole numbers that are far from zero", async () => {
    const { x } = await (await plotterOf(everyPair(points(40, 1, 1.7e12), [0, 1])))({ x_bins: 50 });
    assert.deepEqual(x.histogram.filter(Boolean), Array(40).fill(2));
  });

  it("do not take a second cluster for a tail", async () => {
    for (const far of [50, -50]) {
      const rows = points(1000).map((row) => [Math.sin(row) + (row < 90 ? far : 0), Math.cos(row)]);
      assert.equal((await (await plotterOf(rows))({})).plotted, 1000);
    }
  });

  it("keep no room for the way to a lone outlier", async () => {
    const { x } = await (await plotterOf(points(1000).map((row) => [row ? Math.sin(row) : 1e6, Math.cos(row)])))({});
    assert.ok(x.above === 1 && x.range[1] <= 3, `${x.range}`);
  });

  it("cut a long tail and count the rows in it, unless asked not to", async () => {
    const nodes = lognormal(2000).map((value) => Math.round(value) + 1);
    const plot = await plotterOf(nodes.map((value, row) => [value, Math.sin(row)]));
    const cut = await plot({});
    const beyond = nodes.filter((value) => value > cut.x.range[1]).length;
    assert.ok(beyond > 0 && beyond < 200 && Math.max(...cut.x.histogram) < 1000);
    assert.deepEqual(
      [cut.beyond, cut.x.above, cut.plotted, cut.x.max],
      [beyond, beyond, 2000 - beyond, Math.max(...nodes)],
    );
    const whole = await plot({ tails: true });
    assert.ok(whole.plotted === 2000 && whole.x.histogram[0] > 1600);
    const log = await plot({ x_log: true });
    assert.ok(log.plotted === 2000 && Math.max(...log.x.histogram) < 200);
    assert.ok(log.x.histogram.slice(3, 25).every((count) => count > 0));
  });

  it("put powers of ten evenly on a log axis, which is linear near zero if it must hold zero", async () => {
    const powers = points(400).map((place) => 10 ** ((place + 0.5) / 100));
    const positive = await (await plotterOf(powers.map((value) => [value, value])))({ x_log: true, x_bins: 4 });
    assert.deepEqual(
      [positive.x.range, positive.x.histogram],
      [
        [1, 1e4],
        [100, 100, 100, 100],
      ],
    );
    const plot = await plotterOf([0, ...powers, ...powers.map((value) => -value)].map((value) => [value, 1]));
    const signed = await plot({ x_log: true, x_bins: 5 });
    assert.deepEqual([signed.plotted, Math.max(...signed.x.histogram)], [801, signed.x.histogram[2]]);
    assert.deepEqual(signed.x.histogram, signed.x.histogram.toReversed());
    assert.equal((await plot({ x_log: true, x_range: [1, 1e4] })).x.below, 401);
  });

  it("put the cross where the table has the mean, when some rows lack the other value", async () => {
    const { id, result } = await server.run({ kind: "rera", source: "cave", samples: 1000 });
    const plot = await server.call("POST", `jobs/${id}/plot`, { x: "density", y: "openness" });
    assert.ok(plot.plotted < 960);
    for (const figure of ["count", "mean", "sd"]) assertNear(plot.x[figure], result.metrics.density[figure], 1e-12);
  });
});

describe("the corner plot's findings", () => {
  it("have no holes in even data", async () => {
    for (const count of [7, 12, 20, 24]) {
      const rows = points(2900).map((row) => [row % count, Math.floor(row / count) % 11]);
      assert.deepEqual((await resultOf(["corner", fileOf("even.csv", csvText("a,b", rows))])).holes, []);
    }
  });

  it("show a usual row of a heavy tail as typical, not one near its mean", async () => {
    const sizes = lognormal(2000);
    const { clusters } = await resultOf([
      "corner",
      fileOf(
        "tail.csv",
        csvText(
          "a,b",
          sizes.map((size) => [size, 2 * size]),
        ),
      ),
    ]);
    assertNear(sizes[clusters[0].seed - 1], Math.exp(4), 10);
  });
});

describe("the plot in a terminal", () => {
  const tail = fileOf(
    "tail.csv",
    csvText(
      "nodes,depth",
      lognormal(2000).map((value, row) => [value, Math.sin(row)]),
    ),
  );

  it("has one shade for even data", async () => {
    const { stdout } = await run([
      "era",
      fileOf("even.csv", csvText("a,b", everyPair(points(61), points(50, 1 / 49)))),
    ]);
    const inner = stdout.split("\n").filter((line) => /^ +│/.test(line));
    assert.ok(inner.length >= 10);
    for (const line of inner) assert.match(line, /│█{60}/);
  });

  it("says how many rows lie beyond it, and draws them on request", async () => {
    const [, drawn, beyond] = /([\d,]+) samples drawn.*\n +(\d+) beyond the plot, with nodes above/.exec(
      (await run(["era", tail])).stdout,
    );
    assert.equal(Number(drawn.replace(",", "")) + Number(beyond), 2000);
    assert.match((await run(["era", tail, "--log", "x"])).stdout, /nodes \(log\).*\n +2,000 samples drawn/);
    assert.match((await run(["era", tail, "--tails"])).stdout, /2,000 samples drawn/);
    await assertRefused(["era", tail, "--log", "x", "--json"], /draw none/, 2);
    await assertRefused(["pca", tail, "--tails"], /draws no plot/, 2);
  });
});
