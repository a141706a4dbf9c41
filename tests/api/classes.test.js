import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { asHolderOf, join, openClass } from "../support/people.js";
import { fileOf, OPTIMISED, until } from "../support/program.js";
import { TOKEN, useServer } from "../support/server.js";

const generator = (rows) => `function generate() return { "${rows}" } end`;

describe("a class", () => {
  const server = useServer({ words: ["--storage-quota", 2, "--workers", 2] });
  const textOf = async (name, who) => (await server.call("GET", `sources/${name}/files`, undefined, who)).files[0].text;
  const teach = (room, name, text) =>
    server.call("PUT", `sources/${name}?workspace=${room.id}`, { files: [{ name, text }] });

  it("gives each student a private workspace with the teacher's generators, and a way back", async () => {
    const room = await openClass(server, "Period 3");
    await teach(room, "start.lua", generator("#."));
    const [ada, ben] = [await join(server, room.invitation, "Ada"), await join(server, room.invitation, "Ben")];
    await assert.rejects(join(server, room.invitation, " ada"), /come back with your code/);
    assert.equal(await textOf("start.lua", ada), generator("#."));
    const job = await server.run({ kind: "era", source: "start.lua", samples: 3 }, ada);
    assert.equal((await server.request("GET", `jobs/${job.id}`, undefined, ben)).status, 404);
    assert.equal((await server.request("GET", `members?workspace=${room.id}`, undefined, ben)).status, 403);
    assert.equal((await server.call("GET", `jobs?workspace=${ada.workspace}`)).jobs[0].id, job.id);

    const comeBack = (code) =>
      server.request("POST", "log-in", { login: `ADA@${room.id}`, password: code }, { token: null });
    assert.equal(asHolderOf(await comeBack(ada.code.toUpperCase().replaceAll("-", " "))).workspace, ada.workspace);
    const { code } = await server.call("POST", `members/${ada.person}/reset?workspace=${room.id}`);
    assert.deepEqual(
      [
        (await server.request("GET", "me", undefined, ada)).status,
        (await comeBack(ada.code)).status,
        (await comeBack(code)).status,
      ],
      [401, 401, 200],
    );
    assert.equal((await server.request("POST", `members/1/reset?workspace=${room.id}`)).status, 403);
  });

  it("hands out more without covering a student's own work, and is exported and deleted whole", async () => {
    const room = await openClass(server, "Évening");
    await teach(room, "start.lua", generator("#."));
    const [ada, ben] = [await join(server, room.invitation, "../Ada"), await join(server, room.invitation, "Bén")];
    await server.save("start.lua", generator("##"), ada);
    await teach(room, "start.lua", generator(".."));
    for (let twice = 0; twice < 2; twice++)
      await server.call("POST", `sources/start.lua/hand-out?workspace=${room.id}`);
    assert.deepEqual(
      [await textOf("start.lua", ada), await textOf("teacher-start.lua", ada), await textOf("start.lua", ben)],
      ["##", "..", ".."].map(generator),
    );
    assert.equal((await server.call("GET", "sources/start.lua/files", undefined, ben)).versions.length, 2);

    const job = await server.run({ kind: "era", source: "cave", samples: 2000 }, ben);
    const rows = ["#####", "#S..#", "#..E#", "#####"];
    const map = await server.call("POST", "maps", { name: "Crypt", rows }, ben);
    const response = await fetch(`${server.url}api/workspace.zip?workspace=${room.id}`, {
      headers: { Authorization: `Bearer ${TOKEN}` },
    });
    const zip = fileOf("class.zip", Buffer.from(await response.arrayBuffer()));
    const read =
      "import json, sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); print(json.dumps({n: z.read(n).decode() for n in z.namelist()}))";
    const files = JSON.parse(execFileSync("python3", ["-c", read, zip]));
    assert.equal(files["Évening/students/_.._Ada/sources/start.lua/version-2/start.lua"], generator("##"));
    assert.equal(files[`Évening/students/Bén/runs/${job.id}-table-0.csv`], await server.csv(job));
    assert.equal(files[`Évening/students/Bén/maps/${map.id}/Crypt.txt`], `${rows.join("\n")}\n`);

    const running = await server.call(
      "POST",
      "jobs",
      { kind: "era", source: "cave", samples: 1e6, set: { width: 999, height: 999 } },
      ada,
    );
    assert.equal((await server.request("DELETE", `workspace?workspace=${room.id}`, { name: "Evening" })).status, 400);
    await server.call("DELETE", `workspace?workspace=${room.id}`, { name: "Évening" });
    assert.deepEqual(
      [
        (await server.request("GET", "me", undefined, ben)).status,
        (await server.request("GET", `jobs/${running.id}`)).status,
      ],
      [401, 404],
    );
    assert.equal((await server.call("GET", "activity")).all_jobs, 0);
  });

  it("follows the teacher's session without moving it, and can make a copy", async () => {
    const room = await openClass(server, "Period 4");
    const ada = await join(server, room.invitation, "Ada");
    await teach(room, "demo.lua", generator("#."));
    await server.save("demo.lua", generator("##"), ada);
    const { id } = await server.call("POST", `sessions?workspace=${room.id}`, { page: "explore" });
    const [teacher, student] = [await server.connect(), await server.connect(ada)];
    for (const client of [teacher, student]) client.send({ session: id });
    await teacher.next(({ data }) => Object.values(data.people).includes("Ada"));
    await server.call("PUT", `sessions/${id}`, { page: "explore", query: { source: "demo.lua", x: "symmetry" } });
    assert.equal((await student.next(({ data }) => data.view.query.x === "symmetry")).data.can_steer, false);
    assert.equal((await server.request("PUT", `sessions/${id}`, { page: "runs" }, ada)).status, 403);
    const { query } = await server.call("POST", `sessions/${id}/copy`, undefined, ada);
    assert.deepEqual(
      [query.x, await textOf(query.source, ada), await textOf("demo.lua", ada)],
      ["symmetry", generator("#."), generator("##")],
    );
    for (const client of [teacher, student]) client.close();
    await until(async () => Object.keys((await server.call("GET", `sessions/${id}`)).people).length === 0);
  });

  it("pauses a run at its person's storage quota, until they make room", async () => {
    const ada = await join(server, (await openClass(server, "Period 5")).invitation, "Ada");
    const tiny = { kind: "era", source: "cave", set: { width: 4, height: 4, iterations: 0 } };
    const first = await server.run({ ...tiny, samples: 60000, seed: 1 }, ada);
    const second = await server.finish(
      await server.call("POST", "jobs", { ...tiny, samples: 80000, seed: 2 }, ada),
      ada,
    );
    assert.equal(second.state, "paused");
    assert.match(second.error, /your 2 MB of storage/);
    assert.equal(
      (await server.request("PUT", "sources/big.lua", { files: [{ name: "big.lua", text: "-".repeat(1e6) }] }, ada))
        .status,
      429,
    );
    await server.call("DELETE", `jobs/${first.id}`, undefined, ada);
    assert.equal(
      (await server.finish(await server.call("POST", `jobs/${second.id}/resume`, undefined, ada), ada)).result.samples,
      80000,
    );
  });
});

describe("a shared machine", () => {
  const server = useServer({ program: OPTIMISED, words: ["--compute-quota", 0.01, "--workers", 1] });

  it("goes on serving others while one person's generator never ends", async () => {
    const ada = await join(server, (await openClass(server, "Period 1")).invitation, "Ada");
    await server.save(
      "endless.lua",
      'local endless = false; rf.tunable("endless"); function generate() while endless do end return { "#" } end',
      ada,
    );
    const endless = await server.call(
      "POST",
      "jobs",
      { kind: "era", source: "endless.lua", set: { endless: true }, timeout: 3600 },
      ada,
    );
    assert.equal((await server.run({ kind: "era", source: "cave", samples: 50000 })).result.samples, 50000);
    const [shown] = (await server.call("GET", "activity")).jobs;
    assert.deepEqual([shown.id, shown.by, shown.state], [endless.id, "Ada", "running"]);
    assert.equal((await server.call("POST", `jobs/${endless.id}/cancel`)).state, "cancelled");
  });

  it("does not let one sample outlast a person's quota", async () => {
    const bo = await join(server, (await openClass(server, "Period 2")).invitation, "Bo");
    await server.save("spin.lua", 'function generate(seed) while seed == 99 do end return { "#" } end', bo);
    const job = await server.call("POST", "jobs", { kind: "era", source: "spin.lua", seeds: "99", timeout: 3600 }, bo);
    assert.notEqual((await server.finish(job, bo)).state, "done");
  });

  const UNSAVED_WORK = {
    "strips of rules": (person, turn) =>
      server.request("POST", "sources/platformer/strips", { seed: turn, count: 100 }, person),
    "a map's suggestions": async (person, turn) => {
      const { body } = await server.request(
        "POST",
        "maps",
        { width: 64, height: 64, settings: { seed: turn } },
        person,
      );
      return server.request("GET", `maps/${body.id}/variety`, undefined, person);
    },
  };
  for (const [what, ask] of Object.entries(UNSAVED_WORK))
    it(`counts ${what} toward a person's computing`, async () => {
      const person = await join(server, (await openClass(server, what)).invitation, "Cy");
      const computed = async () => (await server.call("GET", "activity", undefined, person)).usage.computed;
      const before = await computed();
      let turn = 0;
      await until(() => ask(person, ++turn).then(async () => (await computed()) > before + 0.3));
    });

  it("stops a person at their day's computing, and nobody else", async () => {
    const ben = await join(server, (await openClass(server, "Period 2")).invitation, "Ben");
    const job = await server.finish(
      await server.call("POST", "jobs", { kind: "era", source: "cave", samples: 1e9 }, ben),
      ben,
    );
    assert.deepEqual(
      [job.state, (await server.request("POST", "jobs", { kind: "era", source: "cave" }, ben)).status],
      ["paused", 429],
    );
    assert.match(job.error, /today's [\d.]+ minutes/);
    const { id } = await server.call("POST", "maps", {}, ben);
    for (const part of ["turn", "variety"])
      assert.equal((await server.request("GET", `maps/${id}/${part}`, undefined, ben)).status, 429);
    assert.match((await server.call("POST", `jobs/${job.id}/rows`, {}, ben)).rows[0].no_picture, /today's/);
    assert.equal((await server.run({ kind: "era", source: "cave", seed: 5 })).cached, false);
  });
});
