// Generators that are not the bundled cave: in Lua, in another process, and saved from the editor.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderOf, launch, needsShared, ROOT, shared, until } from "../support/program.js";
import { median, repeat, secondsOf, timeCommand, withServer } from "./timing.js";

const ONE_MILLISECOND = `import random, time
import rangefinder as rf

@rf.generator
def steady():
    ends = time.perf_counter() + 0.001
    rows = [format(random.getrandbits(40), "040b").replace("0", ".").replace("1", "#") for y in range(40)]
    while time.perf_counter() < ends:
        pass
    return rows

rf.run()`;

async function timeLua(report) {
  if (needsShared.skip) return report.skip("The comparison with cave_numpy.py", needsShared.skip);
  const numpy = JSON.parse(
    execFileSync("/usr/bin/python3", [shared("baselines/cave_numpy.py"), "30000"]),
  ).samples_per_second;
  const words = ["era", join(ROOT, "generators/templates/generator.lua"), "--samples", 5e5, "--workers", 1, "--json"];
  const ours = 5e5 / (await timeCommand(words)).cpu;
  report("The cave in Lua, on the toolkit", ours / numpy, "× NumPy", {
    atLeast: 4,
    beside: `${Math.round(ours)} against ${Math.round(numpy)} a second`,
  });
}

async function timeProgram(report, server) {
  const folder = folderOf({
    "steady.py": ONE_MILLISECOND,
    "rangefinder.py": await server.call("GET", "clients/rangefinder.py"),
  });
  const { child, output } = launch([join(folder, "steady.py"), server.link], { program: "python3" });
  await until(() => output.stderr.includes("Connected"));
  await server.call("GET", "sources/steady.py");
  const seconds = await secondsOf(() => server.run({ kind: "era", source: "steady.py", samples: 5000 }));
  report("Lost to the protocol, at 1 ms a sample in Python", 100 * (1 - 5 / seconds), "%", { atMost: 10 });
  child.kill();
}

async function timeSaving(report, server) {
  const client = await server.connect();
  const cave = readFileSync(join(ROOT, "generators/cave.c"), "utf8");
  const times = await repeat(7, (turn) =>
    secondsOf(async () => {
      await server.save("mine.c", cave.replace("0.45", `0.4${turn}`));
      await server.call("GET", "sources/mine.c");
      client.send({
        tag: turn,
        preview: { kind: "era", source: "mine.c", samples: 10000 },
        plot: { x: "density", y: "openness" },
      });
      await client.next(({ tag, state }) => tag === turn && state === "done");
    }),
  );
  report("From saving C to its 10,000-sample plot", median(times) * 1000, "ms", { atMost: 1000 });
  client.close();
}

export default async function (report) {
  await timeLua(report);
  await withServer({}, async (server) => {
    await timeProgram(report, server);
    await timeSaving(report, server);
  });
  for (const name of ["drunkard", "dungeon", "island", "maze", "melody", "mines"])
    report(
      `${name}, with its default metrics`,
      3e4 / (await timeCommand(["era", name, "--samples", 3e4, "--workers", 1, "--json"], { times: 1 })).cpu,
      "a second a core",
    );
}
