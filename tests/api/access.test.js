import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { before, describe, it } from "node:test";
import { asHolderOf, invite, join, PASSWORD } from "../support/people.js";
import { useServer } from "../support/server.js";

const RANKS = ["none", "viewer", "member", "admin"];
const SECRET = "-- only this workspace may read this\nfunction generate() return { '#.' } end";

describe("access", () => {
  const server = useServer();
  const people = {};
  let lab, things;
  const inLab = (path) => `${path}${path.includes("?") ? "&" : "?"}workspace=${lab}`;

  before(async () => {
    lab = (await server.call("POST", "workspaces", { name: "Lab" })).id;
    for (const role of RANKS.slice(1))
      people[role] = await join(server, await invite(server, role, lab), `The ${role}`);
    // The stranger is an admin, but of somewhere else.
    people.stranger = await join(server, await invite(server, "admin"), "A stranger");
    await server.save("secret.lua", SECRET, people.member);
    const job = await server.run({ kind: "era", source: "secret.lua", samples: 5 }, people.member);
    const make = async (path, body) => (await server.call("POST", path, body, people.admin)).id;
    things = {
      jobs: job.id,
      sources: "secret.lua",
      programs: "secret.lua",
      members: people.viewer.person,
      maps: await make("maps", {}),
      kept: await make("kept", { source: "secret.lua", sample: { metrics: {}, parameters: {} } }),
      sessions: await make("sessions", { page: "explore", query: { source: "secret.lua" } }),
      invitations: await make("invitations", {}),
      tokens: await make("tokens", { name: "Script" }),
    };
    people.guest = await server.call("POST", `jobs/${job.id}/links`, undefined, people.member);
  });

  /** Every route that needs a role, with the lab's own things in its path. */
  async function guardedRoutes() {
    const { paths } = await server.call("GET", "openapi.json");
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, { "x-role": role }]) => ({
        method: method.toUpperCase(),
        path: path.slice("/api/".length).replace(/\{.*\}/, things[path.split("/")[2]] ?? "x"),
        isAboutAThing: path.includes("{"),
        role,
      })),
    );
    assert.ok(routes.length > 50);
    return routes;
  }

  // An unknown option is refused after the access check and before the operation, so nothing is changed.
  const probe = ({ method }, path, who) =>
    method === "GET"
      ? server.request(method, `${path}${path.includes("?") ? "&" : "?"}unknown=1`, undefined, who)
      : server.request(method, path, { unknown: 1 }, who);

  it("lets each role through just the routes that the table allows it", async () => {
    for (const route of await guardedRoutes())
      for (const role of RANKS.slice(1)) {
        const { status } = await probe(route, inLab(route.path), people[role]);
        assert.equal(
          status,
          RANKS.indexOf(role) >= RANKS.indexOf(route.role) ? 400 : 403,
          `${role}: ${route.method} ${route.path}`,
        );
      }
  });

  it("tells a stranger that the workspace and its things do not exist", async () => {
    for (const route of (await guardedRoutes()).filter(({ role }) => role !== "none")) {
      const what = `${route.method} ${route.path}`;
      assert.equal((await probe(route, inLab(route.path), people.stranger)).status, 404, what);
      if (!route.isAboutAThing) continue;
      const { status, body } = await server.request(route.method, route.path, undefined, people.stranger);
      assert.ok(status === 404 || status === 400, `${what}: ${status} ${JSON.stringify(body)}`);
    }
    assert.equal((await server.request("DELETE", `tokens/${things.tokens}`, undefined, people.stranger)).status, 404);
    assert.equal(
      (await server.request("GET", `sources/run:${things.jobs}/files`, undefined, people.stranger)).status,
      404,
    );
    assert.equal(
      (await server.request("POST", "jobs", { kind: "era", source: `run:${things.jobs}` }, people.stranger)).status,
      404,
    );
    assert.equal(
      (await server.call("GET", "sources/secret.lua/files", undefined, people.viewer)).files[0].text,
      SECRET,
    );
  });

  it("lets a result link read its one job, and nothing else", async () => {
    const other = await server.run({ kind: "era", source: "cave", samples: 5 }, people.member);
    const { paths } = await server.call("GET", "openapi.json");
    for (const route of (await guardedRoutes()).filter(
      ({ path }) => !Object.values(paths[`/api/${path}`] ?? {})[0]?.security,
    )) {
      const isReadingIt = route.path.startsWith(`jobs/${things.jobs}`) && route.role === "viewer";
      const { status } = await probe(route, inLab(route.path), people.guest);
      assert.ok(
        isReadingIt ? status === 400 : status === 403 || status === 404,
        `${route.method} ${route.path}: ${status}`,
      );
    }
    assert.equal((await server.call("POST", `jobs/${things.jobs}/rows`, {}, people.guest)).rows.length, 5);
    assert.equal((await server.request("GET", `jobs/${other.id}`, undefined, people.guest)).status, 404);
    await assert.rejects(server.connect(people.guest), /403/);
    await server.call("DELETE", `jobs/${things.jobs}/links`, undefined, people.member);
    assert.equal((await server.request("GET", `jobs/${things.jobs}`, undefined, people.guest)).status, 401);
  });

  it("holds the socket's messages to the same rules", async () => {
    const messages = [
      [{ watch: things.jobs }, "viewer"],
      [{ preview: { kind: "describe", source: "secret.lua" } }, "viewer"],
      [{ preview: { kind: "describe", source: `run:${things.jobs}` } }, "viewer"],
      [{ session: things.sessions }, "viewer"],
      [{ follow: `/api/maps/${things.maps}` }, "viewer"],
      [{ follow: "/api/sources/secret.lua/files" }, "viewer"],
      [{ follow: "/api/members" }, "admin"],
    ];
    for (const role of [...RANKS.slice(1), "stranger"]) {
      const client = await server.connect(people[role]);
      for (const [tag, [message, needed]] of messages.entries()) {
        client.send({ ...message, workspace: lab, as: "probe", tag });
        const { error } = await client.next((frame) => frame.tag === tag);
        assert.equal(
          error === undefined,
          RANKS.indexOf(role) >= RANKS.indexOf(needed),
          `${role}: ${JSON.stringify(message)}: ${error}`,
        );
      }
      client.close();
    }
  });

  it("closes open sockets when a token is revoked or a member removed", async () => {
    const script = await server.call("POST", "tokens", { name: "Laptop" }, people.member);
    assert.equal((await server.request("POST", "tokens", { name: "Offspring" }, script)).status, 403);
    assert.equal((await server.request("POST", "sign-in", undefined, script)).status, 403);
    const leaver = await join(server, await invite(server, "admin", lab), "A leaver");
    const backDoor = await invite(server, "admin", lab, leaver);
    for (const [who, path, by] of [
      [script, `tokens/${script.id}`, people.member],
      [leaver, `members/${leaver.person}`, people.admin],
    ]) {
      const { socket } = await server.connect(who);
      await Promise.all([once(socket, "close"), server.call("DELETE", path, undefined, by)]);
      assert.ok((await server.request("GET", inLab("jobs"), undefined, who)).status > 400);
    }
    await assert.rejects(join(server, backDoor, "A leaver again"), /not valid/);
  });

  it("signs people in by password, slows guesses at one login only, and stores no secret", async () => {
    const logIn = (login, password) => server.request("POST", "log-in", { login, password }, { token: null });
    const again = asHolderOf(await logIn("  THE  member", PASSWORD));
    assert.equal(again.person, people.member.person);
    const statuses = [];
    for (let guess = 0; guess < 5; guess++) statuses.push((await logIn("the viewer", "wrong")).status);
    statuses.push(
      (await logIn("the viewer", PASSWORD)).status,
      (await logIn("nobody", "wrong")).status,
      (await logIn("the admin", PASSWORD)).status,
    );
    assert.deepEqual(statuses, [401, 401, 401, 401, 401, 429, 401, 200]);

    assert.equal((await server.request("PATCH", "me", { password: "another password" }, again)).status, 403);
    await server.call("PATCH", "me", { password: "another password", old_password: PASSWORD }, again);
    assert.equal((await server.request("GET", "me", undefined, people.member)).status, 401);
    const stored = readdirSync(server.data)
      .map((name) => readFileSync(joinPath(server.data, name), "latin1"))
      .join();
    assert.ok(stored.includes("$argon2id$"));
    for (const secret of [PASSWORD, again.token, people.guest.token])
      assert.ok(!(stored + server.process.output.stderr).includes(secret));
  });

  it("keeps a workspace's last admin, and refuses a taken name or a short password", async () => {
    const { id } = await server.call("POST", "workspaces", { name: "Solo" });
    assert.match(
      (await server.request("PATCH", `members/1?workspace=${id}`, { role: "viewer" })).body.error,
      /needs an admin/,
    );
    const invitation = await invite(server, "member", id);
    await assert.rejects(join(server, invitation, "the ADMIN"), /has the login/);
    assert.match(
      (await server.request("POST", "join", { token: invitation.token, name: "New", password: "short" })).body.error,
      /at least 8/,
    );
    assert.equal((await server.request("GET", "me", undefined, invitation)).status, 401);
    assert.equal((await server.request("POST", "workspaces", { name: "Mine" }, people.viewer)).status, 403);
  });
});
