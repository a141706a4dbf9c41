// Isovists beside the plain C program, real worlds, reading regions, and memory.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { plain as meadow, region, schematic } from "../support/minecraft.js";
import { csvOf, fileOf, folderOf, needsShared, OPTIMISED, parseCsv, resultOf, shared } from "../support/program.js";
import { Server } from "../support/server.js";
import { buildBaseline, timeCommand } from "./timing.js";

const BASELINE_PLACES = 40;
const REAL_WORLDS = { "1.15.2_village": 0.02, "1.12.2_pair_after": 0.01, "1.18.1_four_regions": 0.01, "1.8.9": 0.03 };
const PEAK_OF_COMMAND = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)`;

const regionsIn = (name) => shared(`data/minecraft/regions/${name}`);

/** CPU seconds a place on one worker, with reading the world included. */
async function costOf(world, fraction) {
  const words = ["isovists", world, "--fraction", fraction, "--workers", 1];
  const { samples } = await resultOf(words, { program: OPTIMISED });
  return (await timeCommand(words, { times: 1 })).cpu / samples;
}

async function compareWithBaseline(report, baseline, seed) {
  const prefix = join(folderOf(), "world");
  execFileSync("python3", [shared("baselines/voxel_world.py"), prefix, "256", `${seed}`]);
  const picked = parseCsv(await csvOf(["isovists", `${prefix}.schem`, "--fraction", 0.001], { program: OPTIMISED }));
  const input = picked
    .slice(0, BASELINE_PLACES)
    .map(({ x, y, z }) => `${x} ${y} ${z}\n`)
    .join("");
  const plain = JSON.parse(spawnSync(baseline, [`${prefix}.raw`, "256", "128", "256", "256"], { input }).stderr);
  const ours = await costOf(`${prefix}.schem`, 0.05);
  const beside = `${(1000 * ours).toFixed(2)} against ${(1000 * plain.seconds_per_place).toFixed(0)} ms a place`;
  report(`Isovists at radius 256, world ${seed}`, plain.seconds_per_place / ours, "× plain C", {
    atLeast: 100,
    beside,
  });
}

/** Full regions, `side` by `side` of them, tiled from the chunks of a real 1.18 world. */
function tiledWorld(side) {
  const file = readFileSync(join(regionsIn("1.18.1_four_regions"), "r.0.0.mca"));
  const chunkAt = (x, z) => {
    const bytes = inflateSync(file.subarray((file.readUInt32BE(4 * ((x % 12) + 32 * (z % 12))) >> 8) * 4096 + 5));
    bytes.writeInt32BE(x, bytes.indexOf("\x03\x00\x04xPos") + 7);
    bytes.writeInt32BE(z, bytes.indexOf("\x03\x00\x04zPos") + 7);
    return { x, z, bytes };
  };
  const regions = Array.from({ length: side * side }, (_, index) => {
    const [across, down] = [index % side, Math.floor(index / side)];
    const chunks = Array.from({ length: 1024 }, (_, slot) =>
      chunkAt(32 * across + (slot % 32), 32 * down + (slot >> 5)),
    );
    return [`r.${across}.${down}.mca`, region(chunks)];
  });
  return folderOf(Object.fromEntries(regions));
}

async function reportDaemonMemory(report) {
  const files = [7, 5].map((every) => {
    const pillars = (x, y, z) =>
      y < 6 && (x + z) % 3 === 0 && (31 * x * x + 17 * z + x * z) % every === 0 ? "stone" : undefined;
    return fileOf(`${every}.schem`, schematic(meadow(1400, pillars)));
  });
  for (const [kind, sources] of Object.entries({ isovists: ["7.schem"], shift: ["7.schem", "5.schem"] })) {
    const server = await new Server({ program: OPTIMISED, words: [...files, "--workers", 1] }).start();
    await server.run({ kind, sources, radius: 3 });
    const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.process.child.pid}/status`, "utf8"));
    report(`The daemon's memory for ${kind} of 1,960,000 places`, peak / 1024, "MB");
    await server.stop();
  }
}

export default async function (report) {
  await reportDaemonMemory(report);
  if (needsShared.skip) return report.skip("Isovists and Minecraft worlds", needsShared.skip);
  const baseline = buildBaseline("isovist_plain");
  for (const seed of [1, 7]) await compareWithBaseline(report, baseline, seed);
  for (const [name, fraction] of Object.entries(REAL_WORLDS))
    report(`Isovists of ${name}`, 1000 * (await costOf(regionsIn(name), fraction)), "ms a place");
  const large = tiledWorld(3);
  report("Reading a full 1.18 region", (await timeCommand(["describe", join(large, "r.0.0.mca")])).cpu, "s", {
    atMost: 1,
  });
  report("Reading nine of them", (await timeCommand(["describe", large], { times: 1 })).cpu, "s", { atMost: 9 });
  const words = ["isovists", large, "--area", "256,256,1279,1279", "--fraction", "0.0002", "--workers", "1"];
  const peak = Number(execFileSync("python3", ["-c", PEAK_OF_COMMAND, OPTIMISED, ...words]));
  report("A worker on a 1024×1024 area, with all that is in sight of it", peak / 1024, "MB", { atMost: 2048 });
}
