import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { crc32 } from "node:zlib";
import { csvOf, fixture, folderOf, launch, parseCsv, resultOf, ROOT, until } from "../support/program.js";
import { useServer } from "../support/server.js";

const CLIENT = readFileSync(join(ROOT, "generators/clients/Rangefinder.cs"));

const sourceOf = (members, others = "") => `using System; using System.Linq; using System.Collections.Generic;
${others}
public class Mine {
  ${members}
  static void Main(string[] words) { Rangefinder.Run(words, new Mine()); }
}`;

function compile(source, ...flags) {
  const cwd = folderOf({ "Rangefinder.cs": CLIENT, "mine.cs": source });
  execFileSync("mcs", ["-out:mine.exe", ...flags, "mine.cs", "Rangefinder.cs"], { cwd });
  return join(cwd, "mine.exe");
}

const programOf = (members, others) => compile(sourceOf(members, others));
const rowsOf = async (...words) => parseCsv(await csvOf(["era", ...words]));

// Attributes of Danesh's names, which differ from the client's in their suffixes, and in having properties.
const OTHER_ATTRIBUTES = `public class Generator : Attribute { }
public class Visualiser : Attribute { }
public class Metric : Attribute { public string Name { get; } public Metric(string name) { Name = name; } }
public class TunableAttribute : Attribute {
  public object MinValue { get; } public object MaxValue { get; } public string Name { get; }
  public TunableAttribute(object low, object high, string name) { MinValue = low; MaxValue = high; Name = name; }
}`;
const WALLS = `[Tunable(1, 4, "Size")] public int width = 3;
[Tunable(1, 4, "Size")] public int height = 1;
[Tunable(false, true, "Walled")] public bool isWalled = true;
[Generator] public bool[,] Make() { var map = new bool[width, height]; map[0, 0] = isWalled; return map; }
[Metric("Cells")] public static float Count(object map) => ((bool[,])map).Length;`;

describe("the C# client", () => {
  const server = useServer();

  it("works beside another set of attributes with the same names", async () => {
    const [row] = await rowsOf(
      programOf(WALLS, OTHER_ATTRIBUTES),
      "--samples",
      1,
      "--set",
      "Size=2",
      "--set",
      "height=4",
    );
    assert.deepEqual([row.Cells, row.density], ["8", "0.125"]);
  });

  it("gives the seed as it was typed, as a number, and to System.Random", async () => {
    const path = programOf(`[Generator] public string[] Make(string typed, long number, int low, Random random) {
      Console.Write(typed + " " + number + " " + low + " " + (random.Next() == new Random(low).Next()));
      return new[] { "#." };
    }`);
    for (const [seed, number] of [
      ["3000000000", 3000000000n],
      ["18446744073709551614", -2n],
      ["glacier", BigInt(crc32("glacier"))],
    ]) {
      const { output } = await resultOf(["generate", path, "--seed", seed]);
      assert.equal(output, `${seed} ${number} ${BigInt.asIntN(32, number)} True`);
    }
  });

  const TILE = "public class Tile { public int x; public bool seen; public bool IsWalkable { get; set; } }";
  const TILES = "new[,] { { new Tile(), new Tile { x = 1, IsWalkable = true } } }";
  for (const [what, members, others, rows] of [
    ["objects with one flag for walls", `[Generator] Tile[,] Make() => ${TILES};`, TILE, ["#", "."]],
    [
      "an object that holds one array",
      `[Generator] Level Make() => new Level { tiles = ${TILES} };`,
      `${TILE} public class Level { public Tile[,] tiles; }`,
      ["#", "."],
    ],
    [
      "cells that a hook reads",
      `[Generator] Tile[,] Make() => ${TILES}; [Content] char Glyph(Tile tile) => "~#"[tile.x];`,
      TILE,
      ["~", "#"],
    ],
    [
      "content that a hook in another class reads whole",
      "[Generator] int Make() => 3;",
      "class Glue { [Content] static string[] Rows(int width) => new[] { new string('#', width) }; }",
      ["###"],
    ],
    [
      "an enum whose first value is the wall",
      "[Generator] Kind[,] Make() => new[,] { { Kind.Wall, Kind.Floor } };",
      "enum Kind { Wall, Floor }",
      ["#", "."],
    ],
  ])
    it(`makes a grid of ${what}`, async () =>
      assert.deepEqual((await resultOf(["generate", programOf(members, others)])).rows, rows));

  it("gives metrics the original, and leaves out those that are for other content", async () => {
    const path = programOf(
      `[Generator] Tile[,] Make() => ${TILES}; [Content] bool Blocks(Tile tile) => true;`,
      `${TILE} class Metrics {
        [Metric] static float Typed(string text) => 1;
        [Metric] static float Cast(object map) => ((bool[,])map).Length;
        [Metric] static float Guarded(object map) => map is float[,] ? 1 : 0;
        [Metric] static float Zero(object map) => map is Tile[,] ? ((Tile[,])map)[0, 0].x : 0;
        [Metric] static float Rest(object map) => map is float[,] ? -1 : Second(map);
        static float Second(object map) => ((Tile[,])map)[0, 1].x;
      }`,
    );
    const { metrics, remarks } = await resultOf(["era", path, "--samples", 2]);
    assert.deepEqual([metrics.Zero.mean, metrics.Rest.mean, metrics.density.mean], [0, 1, 1]);
    assert.match(remarks.join(), /left out: Typed, Cast, Guarded\./);
  });

  for (const [kind, content, expected] of [
    ["heights", "new[,] { { 0.5f, 1.5f }, { 1f, 1f } }", { height_mean: "1" }],
    [
      "graph",
      'new { Nodes = new[] { "a", "b", "c" }, Edges = new[] { Tuple.Create(0, 1), Tuple.Create(1, 2) } }',
      { diameter: "2" },
    ],
    [
      "record",
      "new { gold = 0.3f, day = DayOfWeek.Friday, runes = new List<int> { 1, 2 } }",
      { gold: "0.3", day: "Friday", runes_count: "2" },
    ],
    ["text", '"The quick brown fox jumps"', { words: "5" }],
  ])
    it(`sends ${kind}, with metrics of text and of many values`, async () => {
      const path = programOf(`[Generator] object Make() => ${content};
        [Metric] string Side(object made) => "left";
        [Metric] object Both(object made) => new Dictionary<string, int> { { "one", 1 }, { "two", 2 } };`);
      const [row] = await rowsOf(path, "--samples", 1);
      assert.deepEqual(row, { ...row, ...expected, Side: "left", one: "1", two: "2" });
    });

  it("fails a cyclic row, unless the generator's own metrics are all that is asked of it", async () => {
    const room = "public class Room { public int size = 4; public Room next; }";
    const make =
      "[Generator] Room Make(int seed) { var room = new Room(); if (seed > 1) room.next = room; return room; }";
    const rows = await rowsOf(programOf(make, room), "--seeds", "1,2");
    assert.equal(rows[0].size, "4");
    assert.match(rows[1].error, /cyclic: a Room holds itself/);
    const measured = programOf(`${make} [Metric] int Size(Room room) => room.size;`, room);
    assert.equal((await rowsOf(measured, "--seeds", 2))[0].Size, "4");
  });

  it("describes a Unity component after Start, gives its visualiser a texture, and leaves no objects behind", async (test) => {
    const source = readFileSync(fixture("programs/UnityScene.cs"));
    const scene = launch([compile(source, "-define:UNITY_5_3_OR_NEWER;UNITY_5_4_OR_NEWER"), server.link], {
      program: "mono",
    });
    test.after(() => scene.child.kill("SIGKILL"));
    await until(() => scene.output.stderr.includes("Connected") || scene.child.exitCode !== null);
    const { result } = await server.run({ kind: "generate", source: "Maze" });
    assert.deepEqual(Object.keys(result.parameters), ["width"]);
    assert.deepEqual([result.metrics.density, result.picture.width], [0.25, 500]);
    assert.doesNotMatch(scene.output.stderr, /MISTAKE/);
  });

  const sdk = spawnSync("dotnet", ["--version"], { encoding: "utf8" }).stdout?.match(/^\d+/)?.[0];
  it("builds with no warning in a new .NET project, and runs", { skip: !sdk && "dotnet is absent" }, async () => {
    for (const others of ["", OTHER_ATTRIBUTES]) {
      const cwd = folderOf({
        "Rangefinder.cs": CLIENT,
        "Mine.cs": sourceOf(WALLS, others),
        "nuget.config": "<configuration><packageSources><clear /></packageSources></configuration>",
        "mine.csproj": `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
          <OutputType>Exe</OutputType><TargetFramework>net${sdk}.0</TargetFramework><UseAppHost>false</UseAppHost>
          <ImplicitUsings>enable</ImplicitUsings><Nullable>enable</Nullable>
        </PropertyGroup></Project>`,
      });
      const env = { ...process.env, DOTNET_CLI_TELEMETRY_OPTOUT: "1", DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1" };
      const words = ["build", "-warnaserror", "--disable-build-servers", "-o", "out"];
      const built = spawnSync("dotnet", words, { cwd, env, encoding: "utf8" });
      assert.equal(built.status, 0, built.stdout);
      assert.equal((await rowsOf(join(cwd, "out/mine.dll"), "--samples", 1))[0].Cells, "3");
    }
  });
});
