// Many people on one server. The clients run on the same machine, and take their share of its cores.
import { readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { surviveCrashes } from "../support/crashes.js";
import { join, openClass } from "../support/people.js";
import { ROOT } from "../support/program.js";
import { peakMegabytes, quantile, repeat, secondsOf, withServer } from "./timing.js";

const PLOT = { x: "density", y: "openness", x_bins: 55, y_bins: 50 };
const SECONDS = 20;

const PLAIN_LUA = `local chance = 0.45
rf.tunable("chance", 0.2, 0.6)
function generate()
  local cells, rows = {}, {}
  for y = 0, 41 do cells[y] = {}; for x = 0, 41 do cells[y][x] = (x % 41 == 0 or y % 41 == 0 or math.random() < chance) and 1 or 0 end end
  for _ = 1, 5 do
    local later = { [0] = cells[0], [41] = cells[41] }
    for y = 1, 40 do
      local above, level, below, line = cells[y - 1], cells[y], cells[y + 1], { [0] = 1, [41] = 1 }
      for x = 1, 40 do
        local count = 0
        for near = x - 1, x + 1 do count = count + above[near] + level[near] + below[near] end
        line[x] = count >= 5 and 1 or 0
      end
      later[y] = line
    end
    cells = later
  end
  for y = 1, 40 do rows[y] = table.concat(cells[y], "", 1, 40):gsub("1", "#"):gsub("0", ".") end
  return rows
end`;

/** Gives the milliseconds until a preview has so many rows plotted, or `patience` if it never does. */
function timePreview(client, tag, preview, rows, patience) {
  const began = performance.now();
  client.send({ as: "sliders", tag, preview, plot: PLOT, gallery: 18 });
  return new Promise((resolve) => {
    const end = () => {
      client.socket.off("message", look);
      client.frames.length = 0;
      clearTimeout(timer);
      resolve(performance.now() - began);
    };
    const look = () => client.frames.at(-1).tag === tag && client.frames.at(-1).plot?.rows >= rows && end();
    const timer = setTimeout(end, patience);
    client.socket.on("message", look);
  });
}

async function enrol(server, count) {
  const { invitation } = await openClass(server, "Crowd");
  return repeat(count, async (number) => {
    const student = await join(server, invitation, `Student ${number}`);
    return { ...student, client: await server.connect(student) };
  });
}

async function timeSliders(report, server) {
  const students = await enrol(server, 400);
  const long = await server.call("POST", "jobs", { kind: "rera", source: "cave", samples: 1e8 });
  const { rate: alone } = await sleep(2000).then(() => server.call("GET", `jobs/${long.id}`));
  const previews = [];
  const dragging = students.map(async ({ client }, number) => {
    await sleep(number * 2.5);
    await repeat(SECONDS, async (turn) => {
      const preview = {
        kind: "era",
        source: "cave",
        samples: 10000,
        set: { solid_chance: 0.35 + (number * SECONDS + turn) / 52000 },
      };
      const [milliseconds] = await Promise.all([timePreview(client, turn, preview, 500, 1000), sleep(1000)]);
      previews.push(milliseconds);
    });
  });
  const { done } = await sleep(1000).then(() => server.call("GET", `jobs/${long.id}`));
  const began = performance.now();
  const others = await repeat(300, (turn) =>
    sleep(50).then(() => secondsOf(() => server.call("GET", ["jobs", "sources", `jobs/${long.id}`][turn % 3]))),
  );
  const advanced = (await server.call("GET", `jobs/${long.id}`)).done - done;
  const share = advanced / ((performance.now() - began) / 1000) / alone;
  await Promise.all(dragging);
  report("400 people dragging: 99% of previews have 500 samples in", quantile(previews, 0.99), "ms", { atMost: 250 });
  report("Meanwhile, 99% of other requests are answered in", quantile(others, 0.99) * 1000, "ms", { atMost: 50 });
  report("Meanwhile, the slowest of them is answered in", Math.max(...others) * 1000, "ms", { atMost: 1000 });
  report("Meanwhile, the 100-million-sample RERA keeps", 100 * share, "% of its speed", { atLeast: 20 });
  report("The daemon's peak memory", peakMegabytes(server.process.child.pid), "MB", { atMost: 500 });
  for (const { client } of students) client.close();
}

async function timeSaves(report, server) {
  const students = await enrol(server, 60);
  const inC = readFileSync(joinPath(ROOT, "generators/templates/generator.c"), "utf8");
  const saving = students.map(async (student, number) => {
    await sleep((number * 37 * 997) % 30000);
    const [name, text] = number % 2 ? ["mine.c", `${inC}/* ${number} */`] : ["mine.lua", `${PLAIN_LUA} -- ${number}`];
    return secondsOf(async () => {
      await server.save(name, text, student);
      const { cost } = await server.call("GET", `sources/${name}`, undefined, student);
      await timePreview(
        student.client,
        0,
        { kind: "era", source: name, samples: Math.min(10000, Math.round(4 / cost)) },
        1,
        10000,
      );
    });
  });
  report(
    "60 students saving in half a minute: the slowest sees points in",
    Math.max(...(await Promise.all(saving))) * 1000,
    "ms",
    { atMost: 2000 },
  );
  for (const { client } of students) client.close();
}

export default async function (report) {
  await withServer({}, (server) => timeSliders(report, server));
  await withServer({}, (server) => timeSaves(report, server));
  const { checked, resumed } = await surviveCrashes(100);
  report("Acknowledged writes found whole after 100 rounds of kill -9", checked, "writes", {
    beside: `${resumed} runs were resumed, all to the same bytes`,
  });
}
