import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { crc32 } from "node:zlib";
import { assertNear, folderOf, launch, parseCsv, ROOT, until } from "../support/program.js";
import { useServer } from "../support/server.js";

const version = spawnSync("godot", ["--headless", "--version"], { encoding: "utf8" }).stdout;
const CLIENT = readFileSync(join(ROOT, "generators/clients/rangefinder.gd"));

// Two tiles, of which the second has collision.
const TILE_SET = `
func _enter_tree():
    var tiles := TileSet.new()
    var atlas := TileSetAtlasSource.new()
    atlas.texture = ImageTexture.create_from_image(Image.create(32, 16, false, Image.FORMAT_RGB8))
    tiles.add_physics_layer()
    tiles.add_source(atlas)
    atlas.create_tile(Vector2i(0, 0))
    atlas.create_tile(Vector2i(1, 0))
    atlas.get_tile_data(Vector2i(1, 0), 0).add_collision_polygon(0)
    $Map.tile_set = tiles`;

describe("the Godot client", { skip: !/^4\.([5-9]|\d\d)/.test(version) && "Godot 4.5 or later is absent" }, () => {
  const server = useServer();
  let scenes = 0;

  /** Runs a scene whose root has this script, and gives functions that sample it. */
  async function play(test, code, mapType = "Node") {
    const source = `Level${++scenes}`;
    const folder = folderOf({
      "project.godot": 'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n',
      "rangefinder.gd": CLIENT,
      "level.gd": `extends Node\nconst Client = preload("rangefinder.gd")\n${code}\n`,
      "main.tscn": `[gd_scene format=3]
[ext_resource type="Script" path="res://level.gd" id="1"]
[ext_resource type="Script" path="res://rangefinder.gd" id="2"]
[node name="${source}" type="Node"]
script = ExtResource("1")
[node name="Map" type="${mapType}" parent="."]
[node name="Rangefinder" type="Node" parent="."]
script = ExtResource("2")`,
    });
    const env = { RANGEFINDER_LINK: server.link, HOME: folder };
    const { child, output } = launch(["--headless", "--path", folder], { program: "godot", env });
    test.after(() => {
      child.kill("SIGKILL");
      assert.doesNotMatch(output.stderr, /SCRIPT ERROR(?!.*no_room)|MISTAKE/);
    });
    await until(() => /Connected|refused/.test(output.stdout) || output.stderr.includes("SCRIPT ERROR"));
    assert.match(output.stdout, /Connected/, output.stderr);
    return {
      rowsOf: async (request) => parseCsv(await server.csv(await server.run({ kind: "era", source, ...request }))),
      sample: async (request) => (await server.run({ kind: "generate", source, ...request })).result,
    };
  }

  it("samples a generator at its exports' settings, and at a stage", async (test) => {
    const { rowsOf, sample } = await play(
      test,
      `const STAGES = ["empty"]
@export_range(0.0, 0.6) var wall_chance := 0.3
func generate(size := 20):
    Client.stage("empty", ["..", ".."])
    return range(size).map(func(_y): return range(size).map(func(_x): return randf() < wall_chance))
func metric_height(level): return level.size()`,
    );
    for (const row of await rowsOf({ kind: "rera", samples: 50 })) {
      assertNear(Number(row.density), Number(row.wall_chance), 0.12);
      assert.equal(row.height, "20");
    }
    assert.deepEqual((await sample({ stage: "empty" })).rows, ["..", ".."]);
  });

  it("gives generate the seed, and the random numbers that the game gets from it", async (test) => {
    const { rowsOf } = await play(
      test,
      `var rng := RandomNumberGenerator.new()
func generate(number: int):
    var own := RandomNumberGenerator.new()
    own.seed = number
    var roll := randi()
    seed(number)
    return {"number": "n%d" % number, "same": roll == randi() and own.randi() == rng.randi()}`,
    );
    const rows = await rowsOf({ seeds: [7, 9007199254740991, "18446744073709551614", "glacier"] });
    assert.deepEqual(
      rows.map((row) => [row.number, row.same]),
      [7, 9007199254740991, -2, crc32("glacier")].map((number) => [`n${number}`, "1"]),
    );
  });

  for (const [type, layer] of [
    ["TileMapLayer", ""],
    ["TileMap", "0, "],
  ])
    it(`reads a ${type} that generate paints, and puts the game's own level back`, async (test) => {
      const { sample } = await play(
        test,
        `${TILE_SET}
func _ready(): generate(9)
func _process(_delta):
    if $Map.get_used_rect().size.x != 9 or get_child_count() != 3: printerr("MISTAKE")
func generate(width):
    add_child(Node.new())
    for x in width: $Map.set_cell(${layer}Vector2i(x - 1, 5), 0, Vector2i(x % 2, 0))
func metric_width(map): return map.get_used_rect().size.x`,
        type,
      );
      const { rows, metrics } = await sample({ seed: 3 });
      assert.deepEqual([rows, metrics.width], [[".#."], 3]);
    });

  it("fails a row whose script stopped with a map half painted", async (test) => {
    const { rowsOf } = await play(
      test,
      `func generate(number):
    $Map.set_cell(Vector2i(0, 0), 0, Vector2i(0, 0))
    if number == 3: $Map.no_room()`,
      "TileMapLayer",
    );
    const rows = await rowsOf({ seeds: [2, 3] });
    assert.equal(rows[0].error, "");
    assert.match(rows[1].error, /^level\.gd:5: .*no_room/);
  });

  it("lays out a Dictionary of cells", async (test) => {
    const { sample } = await play(
      test,
      "func generate(): return {Vector2i(-1, 3): 1, Vector2i(0, 3): 0, Vector2i(0, 4): 1}",
    );
    assert.deepEqual((await sample()).rows, ["#.", " #"]);
  });

  for (const [kind, content, expected] of [
    ["heights", "[PackedFloat32Array([0.5, 1.5]), [1.0, 1.0]]", { height_mean: "1" }],
    ["graph", '{"nodes": ["a", "b", "c"], "edges": [Vector2i(0, 1), [1, 2]]}', { diameter: "2" }],
    ["record", "Loot.new()", { gold: "3", rarity: "rare" }],
    ["text", '"The quick brown fox jumps"', { words: "5" }],
  ])
    it(`sends ${kind}, with metrics of text and of many values`, async (test) => {
      const { rowsOf } = await play(
        test,
        `class Loot:
    var gold := 3
    var rarity := &"rare"
func generate(): return ${content}
func metric_side(_made): return "left"
func metric_both(_made): return {"one": 1, "none": NAN}`,
      );
      const [row] = await rowsOf({ samples: 1 });
      assert.deepEqual(row, { ...row, ...expected, side: "left", one: "1", none: "" });
    });

  it("fails a cyclic row alone", async (test) => {
    const { rowsOf } = await play(
      test,
      `func generate(number):
    var loot := {"gold": 1}
    if number == 3: loot["owner"] = [loot]
    return loot`,
    );
    const rows = await rowsOf({ seeds: [2, 3] });
    assert.equal(rows[0].gold, "1");
    assert.match(rows[1].error, /cyclic/);
  });
});
