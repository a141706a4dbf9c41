import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import {
  assertNear,
  assertRefused,
  csvOf,
  fileOf,
  fixture,
  folderOf,
  launch,
  parseCsv,
  resultOf,
  run,
  until,
} from "../support/program.js";
import { useServer } from "../support/server.js";

const folder = folderOf(
  Object.fromEntries(
    ["scatter.py", "scatter.mjs", "scatter.lua"].map((name) => [name, readFileSync(fixture(`programs/${name}`))]),
  ),
);
const compile = (name, source, ...flags) =>
  execFileSync("mcs", ["-debug", `-out:${name}`, ...flags, "Rangefinder.cs", fixture(`programs/${source}`)], {
    cwd: folder,
  });

const PROGRAMS = [
  { name: "scatter.py", program: "python3", raised: /^scatter\.py:16: ValueError: no room$/ },
  { name: "scatter.mjs", program: "node", raised: /^scatter\.mjs:14: RangeError: no room$/ },
  { name: "scatter.exe", program: "mono", raised: /InvalidOperationException: no room$/ },
  { name: "scatter.lua", raised: /^scatter\.lua:\d+: no room$/ },
];

describe("generators that run elsewhere", () => {
  const server = useServer();
  before(async () => {
    for (const language of ["python", "javascript", "csharp", "lua"]) await run(["client", language], { cwd: folder });
    compile("scatter.exe", "Scatter.cs");
  });

  // A program that has no HTTP of its own is connected by the command line.
  async function connect(test, program, path) {
    const started = launch(program ? [path, server.link] : ["connect", path, "--server", server.link], { program });
    test.after(() => started.child.kill("SIGKILL"));
    await until(() => started.output.stderr.includes("Connected") || started.child.exitCode !== null);
    assert.match(started.output.stderr, /Connected/);
    return started;
  }

  for (const { name, program, raised } of PROGRAMS) {
    const path = join(folder, name);

    it(`runs ERA and RERA of ${name} on a server, as on the command line`, async (test) => {
      await connect(test, program, path);
      const era = await server.run({ kind: "era", source: name, set: { wall_chance: 0.5 } });
      assertNear(era.result.metrics.density.mean, 0.5, 0.005);
      assertNear(era.result.metrics.corner_is_wall.mean, 0.5, 0.09);
      assert.deepEqual(era.remarks, []);
      const rera = await server.run({ kind: "rera", source: name, samples: 200, set: { fault: "none" } });
      const table = await server.csv(rera);
      for (const row of parseCsv(table)) assertNear(Number(row.density), Number(row.wall_chance), 0.12);
      assert.equal(await csvOf(["rera", path, "--samples", 200, "--set", "fault=none"]), table);
      const { result } = await server.run({ kind: "generate", source: name, stage: "empty", set: { size: 2 } });
      assert.deepEqual(result.rows, ["..", ".."]);
      assert.equal((await server.run({ kind: "generate", source: name })).result.output, "made with none\n");
    });

    it(`gives ${name}'s exceptions and endless loops their rows`, async () => {
      const errorsWith = async (fault, samples) =>
        parseCsv(await csvOf(["era", path, "--samples", samples, "--set", `fault=${fault}`, "--timeout", 0.5])).map(
          (row) => row.error,
        );
      const thrown = await errorsWith("raise", 30);
      const first = thrown.findIndex((error, row) => error && thrown.slice(0, row).includes(""));
      assert.match(thrown[first], raised);
      const hung = await errorsWith("hang", first + 1);
      hung.forEach((error, row) => assert.match(error, thrown[row] ? /timed out after 0.5 s$/ : /^$/));
    });
  }

  it("names the row that ends a program, or returns the wrong type", async () => {
    const errorsWith = async (fault) =>
      (await resultOf(["era", join(folder, "scatter.py"), "--samples", 12, "--set", `fault=${fault}`])).failures;
    const [exits, wrong] = [await errorsWith("exit"), await errorsWith("type")];
    assert.deepEqual(
      [exits[0].error, exits[0].seed, exits[0].count],
      ["exited with status 7", wrong[0].seed, wrong[0].count],
    );
    assert.match(wrong[0].error, /^scatter\.py:\d+: TypeError/);
    await assertRefused(["era", fileOf("broken.py", "\nx = (")], /line 2[^]*SyntaxError[^]*did not introduce itself/);
  });

  it("takes metrics that are added in Lua", async () => {
    const script = fileOf("more.lua", 'rf.metric("water", function(map) return map:count("~") / 400 end)');
    const { metrics } = await resultOf([
      "era",
      join(folder, "scatter.py"),
      "--samples",
      20,
      "--set",
      "wet=true",
      "--with",
      script,
    ]);
    assert.deepEqual(metrics.water, metrics.density);
  });

  it("is a world, at any of its stages", async () => {
    const words = [join(folder, "scatter.py"), "--radius", 8, "--set", "size=10"];
    const { rows } = await resultOf(["generate", words[0], "--set", "size=10"]);
    assert.equal((await resultOf(["isovists", ...words])).samples, rows.join("").replaceAll("#", "").length);
    assert.equal((await resultOf(["isovists", ...words, "--stages", "empty"])).samples, 100);
  });

  it("shares a run between copies, waits when all have gone, and opens it with none running", async (test) => {
    const path = join(folder, "slow.py");
    writeFileSync(
      path,
      readFileSync(join(folder, "scatter.py"), "utf8").replace(
        "    print(",
        '    __import__("time").sleep(0.005)\n    print(os.getpid())\n    print(',
      ),
    );
    const copies = [await connect(test, "python3", path), await connect(test, "python3", path)];
    const job = await server.call("POST", "jobs", { kind: "era", source: "slow.py", samples: 700, timeout: 1 });
    const makers = async () =>
      new Set(
        (await server.request("POST", `jobs/${job.id}/rows`, { limit: 200 })).body.rows?.map((row) =>
          parseInt(row.picture.output),
        ),
      );
    await until(async () => (await makers()).size === 2);
    for (const { child } of copies) child.kill("SIGKILL");
    await until(async () => (await server.call("GET", `jobs/${job.id}`)).waiting_for === "slow.py");
    assert.equal((await server.call("POST", `jobs/${job.id}/rows`, { rows: [5] })).rows[0].picture.rows.length, 20);
    await connect(test, "python3", path);
    assert.equal((await server.finish(job)).result.failed, 0);
    assert.equal(await server.csv(job), await csvOf(["era", join(folder, "scatter.py"), "--samples", 700]));
  });

  it("leaves their owner's places to other runs while they are gone", async (test) => {
    const { child } = await connect(test, "python3", join(folder, "scatter.py"));
    const jobs = [];
    for (let seed = 1; seed <= 4; seed++)
      jobs.push(await server.call("POST", "jobs", { kind: "era", source: "scatter.py", samples: 1e8, seed }));
    child.kill("SIGKILL");
    assert.equal((await server.run({ kind: "era", source: "cave", seed: 77 })).result.failed, 0);
    for (const { id } of jobs) await server.call("DELETE", `jobs/${id}`);
  });

  it("have a token that serves one program, and nothing else", async () => {
    const own = await server.call("POST", "tokens", { name: "For a scene", for_program: true });
    const hello = { fingerprint: "1", description: { content: "grid", parameters: [], metrics: [] } };
    const { program } = await server.call("PUT", "programs/scene", hello, own);
    assert.deepEqual(await server.call("POST", "programs/scene/work", { program }, own), {});
    assert.match((await server.request("PUT", "programs/other", hello, own)).body.error, /is for scene/);
    for (const [method, path] of [
      ["GET", "sources"],
      ["GET", "me"],
      ["POST", "sign-in"],
      ["POST", "programs/scene/work?workspace=2"],
    ])
      assert.equal((await server.request(method, path, undefined, own)).status, 403, path);
  });

  it("never serves a program from the cache, or finishes a run with an edited one", async (test) => {
    const path = join(folderOf({ "rangefinder.py": await server.call("GET", "clients/rangefinder.py") }), "edited.py");
    writeFileSync(path, readFileSync(join(folder, "scatter.py")));
    const first = await connect(test, "python3", path);
    await server.run({ kind: "era", source: "edited.py", samples: 10 });
    assert.equal((await server.run({ kind: "era", source: "edited.py", samples: 10 })).reused, 0);
    const job = await server.call("POST", "jobs", { kind: "era", source: "edited.py", samples: 1e6, timeout: 0.5 });
    first.child.kill("SIGKILL");
    writeFileSync(path, readFileSync(path, "utf8").replace("< wall_chance", "> wall_chance"));
    await connect(test, "python3", path);
    assert.match((await server.finish(job)).error, /has been edited since/);
    const fresh = await server.run({ kind: "era", source: "edited.py", samples: 10 });
    assert.ok(fresh.sources[0].version === 2 && fresh.result.metrics.density.mean > 0.6);
  });

  // Each makes a wall of the width that `part` gives, and loads `part` only when the setting `late` is on.
  const python = (top, later) => `import importlib, os, sys
import rangefinder as rf
sys.path.insert(0, os.path.dirname(__file__) + "/../lib")
${top}
@rf.generator(late=bool)
def wall(late=False):
    if not late:
        return ["#"]
    ${later}
    return ["#" * found.WIDTH]
rf.run()`;
  const javascript = (top, later) => `import { run } from "./rangefinder.mjs";
${top}
run({ parameters: { late: { default: false } }, generate: async ({ late }) => ["#".repeat(late ? (${later}).WIDTH : 1)] });`;
  const csharp = (later) => `public class Wall {
  [Tunable] public bool late;
  [Generator] public string[] Make() { return new[] { new string('#', late ? Width() : 1) }; }
  static int Width() { return ${later}; }
  static void Main(string[] words) { Rangefinder.Run(words, new Wall()); }
}`;
  const plugIn = `(int)System.Reflection.Assembly.LoadFrom(System.AppDomain.CurrentDomain.BaseDirectory + "/mods/part.dll")
    .GetType("Part").GetField("Width").GetValue(null)`;
  const LAYOUTS = [
    ["sibling.py", python("import part as found", "pass"), "lib/part.py"],
    ["late.py", python("", "from styles import part as found"), "lib/styles/part.py", "loads late"],
    ["computed.py", python("", 'found = importlib.import_module("pa" + "rt")'), "lib/part.py", "loads late"],
    ["sibling.mjs", javascript('import * as part from "../lib/part.mjs";', "part"), "lib/part.mjs"],
    ["linked.mjs", javascript("", 'await import("linked/part.mjs")'), "lib/part.mjs", "loads late"],
    ["computed.mjs", javascript("", 'await import(`../lib/${"part"}.mjs`)'), "lib/part.mjs", "loads late"],
    ["referring.exe", csharp("Part.Width"), "app/part.dll"],
    ["plugged.exe", csharp(plugIn), "app/mods/part.dll", "loads late"],
  ];

  function layOut(name, code, part) {
    const clients = ["rangefinder.py", "rangefinder.mjs", "Rangefinder.cs"];
    const root = folderOf({
      ...Object.fromEntries(clients.map((client) => [`app/${client}`, readFileSync(join(folder, client))])),
      [`app/${name.replace(".exe", ".cs")}`]: code,
      [part]: "",
    });
    const mcs = (...words) => execFileSync("mcs", words, { cwd: join(root, "app") });
    const edit = (width) => {
      if (!part.endsWith(".dll"))
        return writeFileSync(join(root, part), `${part.endsWith(".py") ? "" : "export const "}WIDTH = ${width}`);
      writeFileSync(join(root, "part.cs"), `public class Part { public static int Width = ${width}; }`);
      mcs("-target:library", `-out:../${part}`, "../part.cs");
    };
    edit(2);
    mkdirSync(join(root, "node_modules"));
    symlinkSync(join(root, "lib"), join(root, "node_modules/linked"));
    if (name.endsWith(".exe")) mcs(`-r:../${part}`, name.replace(".exe", ".cs"), "Rangefinder.cs");
    return { path: join(root, "app", name), edit };
  }

  for (const [name, code, part, loadsLate] of LAYOUTS)
    it(`takes an edit of ${part} for a new version of ${name}, and a restart for none`, async (test) => {
      const { path, edit } = layOut(name, code, part);
      const { program } = PROGRAMS.find((each) => each.name.endsWith(name.split(".")[1]));
      let copy;
      const restart = async () => {
        copy?.child.kill("SIGKILL");
        copy = await connect(test, program, path);
        return (await server.call("GET", "sources")).saved.find((each) => each.name === name);
      };
      const request = { kind: "generate", source: name, set: { late: true } };
      assert.equal((await restart()).version, 1);
      const { version, connections } = await restart();
      assert.deepEqual([version, connections], [1, 2]);
      edit(10);
      assert.equal((await restart()).version, 2);
      if (!loadsLate) return;
      edit(3);
      const { body } = await server.request("POST", "jobs", request);
      assert.match(body.error ?? (await server.finish(body)).error, /has been edited since/);
      const { sources, result } = await server.run(request);
      assert.deepEqual([sources[0].version, result.rows], [3, ["###"]]);
    });

  it("ends a local run when a copy that is started again has other code", async () => {
    const code = python("import part as found", 'open(found.__file__, "w").write("WIDTH = 10"); os._exit(1)');
    const { path } = layOut("edits.py", code, "lib/part.py");
    writeFileSync(path, code.replace("    open(", "    if found.WIDTH == 2: open("));
    await assertRefused(["era", path, "--set", "late=true", "--workers", 1], /has been edited since/);
  });

  it("runs as a component in a stand-in for Unity, through a script reload", async (test) => {
    compile("scene.exe", "UnityStandIn.cs", "-define:UNITY_5_3_OR_NEWER");
    const scene = await connect(test, "mono", join(folder, "scene.exe"));
    const request = { kind: "rera", source: "Caves", samples: 400, timeout: 1 };
    const steady = await server.run(request);
    const rows = parseCsv(await server.csv(steady));
    assert.ok(rows.every((row) => row.StepsSeen === row.Steps && Math.abs(row.Density - row.chance) < 0.25));
    const reloaded = await server.call("POST", "jobs", request);
    scene.child.stdin.write("reload\n");
    assert.deepEqual((await server.finish(reloaded)).result, steady.result);
    const [{ picture }] = (await server.call("POST", `jobs/${steady.id}/rows`, { limit: 1 })).rows;
    assert.deepEqual([...Buffer.from(picture.pixels, "base64")], [0, 0, 255, 255, 255, 0, 0, 255]);
    assert.doesNotMatch(scene.output.stderr, /MISTAKE/);
  });
});
