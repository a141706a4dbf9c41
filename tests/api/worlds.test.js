import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { buildBaseline } from "../bench/timing.js";
import { plain, regionOf, schematic } from "../support/minecraft.js";
import {
  assertNear,
  assertRefused,
  csvOf,
  fileOf,
  fixture,
  folderOf,
  needsShared,
  OPTIMISED,
  parseCsv,
  resultOf,
  run,
  shared,
} from "../support/program.js";
import { useServer } from "../support/server.js";

const NEAR = ["--radius", 16];
const hutAt = (x, y, z) =>
  x >= 4 && x <= 8 && z >= 4 && z <= 8 && y >= 4 && y <= 7 && (y === 7 || x === 4 || z === 4) ? "bricks" : undefined;
const meadow = () => fileOf("meadow.schem", schematic(plain(32)));
const hut = () => fileOf("hut.schem", schematic(plain(32, hutAt)));
const rowsOf = async (words, options) => parseCsv(await csvOf(words, options));
const keyOf = ({ x, y, z }) => `${x} ${y} ${z}`;
const PUBLISHED = shared("data/isovists/VolcanoBaseMap.csv");

describe("isovists", () => {
  it("say when places were sampled, worlds cropped, or a steady metric magnified", async () => {
    const wide = fileOf("wide.schem", schematic(plain(48)));
    const { remarks } = await resultOf(["shift", wide, hut(), ...NEAR, "--fraction", 0.5]);
    assert.match(remarks.join(), /random 50% of the places.*to the 4 chunks .* largest has 9/);
    const village = await resultOf(["shift", "village", "--radius", 8, "--fraction", 0.05]);
    assert.match(village.remarks.join(), /"vista_length" varies by under 1%/);
  });

  it("equal the plain program's", needsShared, async () => {
    const prefix = join(folderOf(), "world");
    execFileSync("python3", [shared("baselines/voxel_world.py"), prefix, "96", "3"]);
    const baseline = buildBaseline("isovist_plain");
    for (const [radius, fraction] of [
      [256, 0.001],
      [64, 0.01],
      [7, 0.05],
    ]) {
      const ours = await rowsOf(["isovists", `${prefix}.schem`, "--radius", radius, "--fraction", fraction], {
        program: OPTIMISED,
      });
      const options = { input: ours.map(keyOf).join("\n"), encoding: "utf8", stdio: "pipe" };
      const theirs = parseCsv(execFileSync(baseline, [`${prefix}.raw`, "96", "128", "96", `${radius}`], options));
      assert.ok(ours.length > 5 && theirs.length === ours.length);
      theirs.forEach((row, index) => {
        for (const [name, value] of Object.entries(row))
          if (value === "") assert.equal(ours[index][name], "");
          else assertNear(Number(ours[index][name]), Number(value), 1e-6, `${name} at ${keyOf(row)}`);
      });
    }
  });

  it("are the same from a chosen area or fraction as from the whole world", async () => {
    const world = fileOf(
      "r.0.0.mca",
      regionOf(plain(48, hutAt), [
        [0, 0],
        [1, 0],
        [2, 0],
      ]),
    );
    const measure = (...words) => rowsOf(["isovists", world, ...NEAR, ...words]);
    const whole = new Map((await measure()).map((row) => [keyOf(row), { ...row, row: "" }]));
    const part = await measure("--area", "12, 9, 9, 2", "--heights", "0,6");
    const picked = await measure("--fraction", 0.25, "--seed", 5);
    assert.equal(part.length, 4 * 8);
    assertNear(picked.length / whole.size, 0.25, 0.06);
    for (const row of [...part, ...picked]) assert.deepEqual({ ...row, row: "" }, whole.get(keyOf(row)));
    await assertRefused(["isovists", world, "--area", "900,0,950,9"], /nowhere to stand.*chosen area/);
    await assertRefused(["isovists", world, "--area", "1,2,3"], /two corners/, 2);
  });

  it("are whole when they are too many for memory, and say which folder cannot take them", async () => {
    const world = fileOf("wide.schem", schematic(plain(135, hutAt)));
    const words = ["isovists", world, "--radius", 3];
    const [TMPDIR, corner] = [folderOf(), ["--area", "0,0,20,20"]];
    const { worlds, metrics, pca } = await resultOf(words, { env: { TMPDIR } });
    const rows = await rowsOf(words);
    assert.ok(rows.length >= 135 * 135 && worlds[0].samples === rows.length);
    assertNear(metrics.area.mean, rows.reduce((sum, { area }) => sum + Number(area), 0) / rows.length, 1e-9);
    assertNear(pca.mean[0], metrics.area.mean, 1e-9);
    assert.deepEqual(readdirSync(TMPDIR), []);

    const nowhere = { env: { TMPDIR: join(TMPDIR, "absent") } };
    assert.match((await run(words, nowhere)).stderr, /Cannot keep the isovists in .*absent: No such file/);
    assert.equal((await run([...words, ...corner], nowhere)).status, 0);
  });

  it("follow the user's block table", async () => {
    const measure = (...words) => resultOf(["isovists", hut(), ...NEAR, ...words]);
    const [usual, glassy] = [await measure(), await measure("--blocks", "brick*=transparent")];
    assert.deepEqual([usual.samples, glassy.samples], [32 * 32 - 9 + 25, 32 * 32 - 9]);
    assert.ok(glassy.metrics.area.min > usual.metrics.area.min);
    await assertRefused(["isovists", hut(), "--blocks", "bricks=transperent"], /Did you mean "transparent"/);
  });

  it("take a grid as one storey", async () => {
    const rows = await rowsOf(["isovists", fileOf("rooms.txt", "...#..\n...#..\n"), "--solid", "#"]);
    assert.deepEqual(rows.map(({ x, area, reachability }) => `${x < 3} ${area} ${reachability}`).sort(), [
      ...Array(4).fill("false 3 4"),
      ...Array(6).fill("true 5 6"),
    ]);
  });

  it("give the published table's components, and keep it apart from ours", needsShared, async () => {
    const expected = JSON.parse(readFileSync(shared("data/isovists/expected_pca.json")));
    const { pca } = await resultOf(["isovists", PUBLISHED], { program: OPTIMISED });
    expected.explained_variance_ratio.forEach((share, index) => assertNear(pca.explained[index], share, 1e-9));
    expected.metrics.forEach((name, index) => {
      const ours = pca.metrics.findIndex(
        (own) => own.replaceAll("_", "") === name.toLowerCase().replace(/_|size/g, ""),
      );
      assertNear(pca.mean[ours], expected.mean[index], 1e-6, name);
    });
    await assertRefused(["isovists", meadow(), "--pca", JSON.stringify(pca)], /other rays/);
  });

  it("never mix a published table with a world", () => {
    const row = (x) => [x, 5, 0, ...Array(17).fill(x + 1.5)].join();
    return assertRefused(["shift", fileOf("theirs.csv", [0, 1, 2].map(row).join("\n")), meadow()], /other rays/);
  });
});

describe("shift", () => {
  it("is nothing between a world and itself", async () => {
    const { worlds, top } = await resultOf(["shift", hut(), hut(), ...NEAR]);
    const { max_shift, paired, appeared, vanished } = worlds[0];
    assert.deepEqual([max_shift, paired, appeared, vanished, top], [0, 32 * 32 + 16, 0, 0, []]);
  });

  it("finds a new building, counts what it covered, and lists places that are apart", async () => {
    const { worlds, top } = await resultOf(["shift", meadow(), hut(), meadow(), ...NEAR, "--top", 3, "--spacing", 5]);
    assert.deepEqual(
      worlds.map(({ vanished, appeared }) => [vanished, appeared]),
      [
        [9, 25],
        [0, 0],
      ],
    );
    assert.equal(hutAt(top[0].x, 7, top[0].z), "bricks");
    assert.equal(top.length, 3);
    for (const [index, one] of top.entries())
      for (const other of top.slice(index + 1))
        assert.ok(one.shift >= other.shift && Math.hypot(one.x - other.x, one.z - other.z) >= 5);
  });

  it("pairs raised ground at any fraction, and crops to the chunks that both worlds have", async () => {
    const base = fileOf("r.0.0.mca", regionOf(plain(16), [[0, 0]]));
    const raised = fileOf(
      "r.0.0.mca",
      regionOf(
        plain(32, (x, y) => (y === 4 ? "stone" : undefined)),
        [
          [0, 0],
          [1, 0],
        ],
      ),
    );
    const rows = await rowsOf(["shift", base, raised, ...NEAR, "--fraction", 0.3, "--heights", "0,5"]);
    assertNear(rows.length, 0.3 * 256, 25);
    for (const row of rows)
      assert.deepEqual([row.y, row.y_after, row.x_after, row.area_after], ["5", "6", row.x, row.area_before]);
    await assertRefused(["shift", base, fileOf("r.0.0.mca", regionOf(plain(16), [[5, 5]]))], /do not overlap/);
    await assertRefused(["shift", base], /needs a base world and a changed one/, 2);
  });

  it("can be measured in two raw metrics, or in saved components", async () => {
    const words = ["shift", meadow(), hut(), ...NEAR];
    const { sd, pca } = await resultOf(words);
    for (const row of await rowsOf([...words, "--axes", "area,occlusivity"])) {
      const moved = (name) => (row[`${name}_after`] - row[`${name}_before`]) / sd[name];
      if (row.shift) assertNear(Number(row.shift), Math.hypot(moved("area"), moved("occlusivity")), 1e-9);
    }
    const whole = new Map((await rowsOf(words)).map((row) => [keyOf(row), row.shift]));
    for (const row of await rowsOf([...words, "--fraction", 0.1, "--pca", JSON.stringify(pca)]))
      assert.equal(row.shift, whole.get(keyOf(row)));
    await assertRefused(["shift", meadow(), hut(), "--pca", JSON.stringify(pca)], /fitted at a radius of 16/);
  });

  it("works on a generator's stages, on levels, and on tables that isovists wrote", async () => {
    const village = await resultOf(["shift", "village", "--set", "side=32", ...NEAR, "--fraction", 0.2]);
    assert.deepEqual(
      village.worlds.map(({ name }) => name),
      ["village: trees", "village: roads", "village: houses"],
    );
    assert.ok(village.worlds[2].appeared > village.worlds[0].appeared);
    const dungeon = await resultOf(["shift", "dungeon", "--stages", "rooms,corridors", ...NEAR]);
    assert.ok(dungeon.worlds[0].appeared > 0 && dungeon.worlds[0].metric_changes.reachability > 0);
    assert.equal(
      (await resultOf(["shift", fixture("levels/hall.txt"), fixture("levels/hall.txt"), ...NEAR])).worlds[0].max_shift,
      0,
    );

    const tableOf = async (world) => fileOf("places.csv", await csvOf(["isovists", world, ...NEAR]));
    const direct = await resultOf(["shift", meadow(), hut(), ...NEAR]);
    const later = await resultOf(["shift", await tableOf(meadow()), await tableOf(hut())]);
    assertNear(later.worlds[0].mean_shift, direct.worlds[0].mean_shift, 1e-9);
  });
});

describe("worlds on a server", () => {
  const server = useServer();
  const save = (name, world) =>
    server.call("PUT", `sources/${name}`, { files: [{ name, base64: schematic(world).toString("base64") }] });
  const floats = (base64) => new Float32Array(new Uint8Array(Buffer.from(base64, "base64")).buffer);

  it("keep their tables, maps and views through a restart", async () => {
    await save("meadow.schem", plain(32));
    await save("hut.schem", plain(32, hutAt));
    const job = await server.run({ kind: "shift", sources: ["meadow.schem", "hut.schem"], radius: 16 });
    await server.stop();
    await server.start();
    assert.equal(await server.csv(job), await csvOf(["shift", meadow(), hut(), ...NEAR]));

    const map = await server.call("POST", "sources/hut.schem/map", { cut: 6 });
    assert.deepEqual([map.width, map.places, map.blocks.map(({ alias }) => alias)], [32, 1040, ["stone", "bricks"]]);
    const heightAt = async (box) =>
      floats((await server.call("POST", `jobs/${job.id}/overlay`, { box, columns: ["area_after"] })).heights)[
        6 * 32 + 6
      ];
    assert.deepEqual([await heightAt(map.bounds), await heightAt(map.box)], [9, 5]);

    const blocksIn = async (table) =>
      (await server.call("POST", `jobs/${job.id}/view`, { table, place: [6, 5, 6] })).palette.map(({ alias }) => alias);
    assert.deepEqual(
      [await blocksIn(job.result.base.table), await blocksIn(0)],
      [
        ["air", "stone"],
        ["air", "stone", "bricks"],
      ],
    );
    const { rows } = await server.call("POST", `jobs/${job.id}/rows`, { rows: [job.result.top[0].row] });
    assert.equal(rows[0].metrics.shift, job.result.top[0].shift);
  });

  it("give a fair sample in their first rows", async () => {
    const { metrics } = await resultOf(["era", meadow(), "--samples", 200, "--metrics", "x,z"]);
    for (const axis of ["x", "z"]) assertNear(metrics[axis].mean, 15.5, 2, axis);
  });

  it("are ordinary sources, whose rows have pictures", async () => {
    await save("hut.schem", plain(32, hutAt));
    const job = await server.run({ kind: "era", source: "hut.schem", samples: 3 });
    const [{ metrics, picture }] = (await server.call("POST", `jobs/${job.id}/rows`, { rows: [2] })).rows;
    assert.deepEqual([picture.kind, picture.eye], ["voxels", [metrics.x, metrics.y, metrics.z]]);
  });
});
