// What one person keeps while another does their worst.
import { readdirSync } from "node:fs";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { join, openClass } from "../support/people.js";
import { until } from "../support/program.js";
import { TOKEN } from "../support/server.js";
import { quantile, repeat, secondsOf, withServer } from "./timing.js";

const SECONDS = 3;
const many = (count, make) => Promise.all(Array.from({ length: count }, (_, number) => make(number)));

async function rateOf(server, person) {
  const { id } = await server.call("POST", "jobs", { kind: "rera", source: "cave", samples: 1e8 }, person);
  const done = async () => (await server.call("GET", `jobs/${id}`, undefined, person)).done;
  const before = await sleep(500).then(done);
  const rate = ((await sleep(SECONDS * 1000).then(done)) - before) / SECONDS;
  await server.call("DELETE", `jobs/${id}`, undefined, person);
  return rate;
}

async function slowestSuggestion(server, person) {
  const { id } = await server.call("POST", "maps", {}, person);
  const client = await server.connect(person);
  client.send({ follow: `/api/maps/${id}/turn` });
  const times = await repeat(10, (turn) =>
    secondsOf(async () => {
      const { revision } = await server.call("PATCH", `maps/${id}`, { edits: [[5 + turn, 5, "floor"]] }, person);
      await client.next(({ data }) => data.done && data.revision === revision);
    }),
  );
  client.close();
  return Math.max(...times) * 1000;
}

/** Each gives how many to keep going at once, and one of them. */
const GREED = {
  "40 maps at top effort": async (call) => {
    const maps = await many(40, () => call("POST", "maps", { width: 64, height: 64, settings: { effort: 7 } }));
    const stroke = (number, turn) => ({
      edits: [[1 + (turn % 60), 5 + (number % 2), turn % 120 < 60 ? "floor" : "wall"]],
    });
    return [
      40,
      (number, turn) => call("PATCH", `maps/${maps[number].id}`, stroke(number, turn)).then(() => sleep(1000)),
    ];
  },
  "30 Variety requests": async (call) => {
    const { id } = await call("POST", "maps", {});
    return [30, (number) => call("GET", `maps/${id}/variety?seed=${number}`)];
  },
  "30 fetches of large rows": async (call) => {
    const large = { kind: "era", source: "cave", samples: 400, set: { width: 200, height: 200 } };
    const { id } = await call("GET", `jobs/${(await call("POST", "jobs", large)).id}?wait=30`);
    return [30, () => call("POST", `jobs/${id}/rows`, { limit: 200 })];
  },
  "30 plots of a million rows": async (call) => {
    const started = await call("POST", "jobs", { kind: "era", source: "cave", samples: 1e6 });
    const { id } = await call("GET", `jobs/${started.id}?wait=30`);
    return [30, () => call("POST", `jobs/${id}/plot`, { x: "density", y: "openness" })];
  },
};

async function timeGreed(report, server, what, prepare) {
  const { invitation } = await openClass(server, "Greed");
  const [ann, ben] = [await join(server, invitation, "Ann"), await join(server, invitation, "Ben")];
  const alone = await rateOf(server, ann);
  const [count, act] = await prepare((method, path, body) => server.call(method, path, body, ben));
  let isOver = false;
  many(count, async (number) => {
    for (let turn = 0; !isOver; turn++) await act(number, turn);
  }).catch((error) => isOver || console.error(error));
  report(`Beside ${what}, a run keeps`, (100 * (await rateOf(server, ann))) / alone, "%", { atLeast: 40 });
  report("  and the slowest of 10 suggestions takes", await slowestSuggestion(server, ann), "ms", { atMost: 300 });
  isOver = true;
}

async function timeIdlePrograms(report, server) {
  const agent = new Agent({ keepAlive: true });
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const hello = { fingerprint: "1", description: { content: "grid", parameters: [], metrics: [] } };
  const programs = await repeat(50, (number) => server.call("PUT", `programs/idle-${number}`, hello));
  let asked = 0;
  const ask = (number) =>
    request(`${server.url}api/programs/idle-${number % 50}/work`, { method: "POST", agent, headers }, (answer) =>
      answer.resume().on("end", () => ask(number)),
    )
      .on("error", () => asked--)
      .end(JSON.stringify({ program: programs[number % 50].program }), () => asked++);
  await repeat(5000, (number) => (ask(number), number % 50 || sleep(20)));
  await until(() => asked >= 5000);
  await sleep(3000);
  const times = await repeat(300, () => sleep(10).then(() => secondsOf(() => server.call("GET", "jobs"))));
  const threads = readdirSync(`/proc/${server.process.child.pid}/task`).length;
  report("With 5,000 idle programs, 99% of requests are answered in", quantile(times, 0.99) * 1000, "ms", {
    atMost: 50,
    beside: `${threads} threads`,
  });
  agent.destroy();
}

export default async function (report) {
  for (const [what, prepare] of Object.entries(GREED))
    await withServer({}, (server) => timeGreed(report, server, what, prepare));
  await withServer({}, (server) => timeIdlePrograms(report, server));
}
