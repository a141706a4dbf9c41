import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { Agent, get } from "node:http";
import { join } from "node:path";
import { describe, it } from "node:test";
import WebSocket from "ws";
import { TOKEN, useServer } from "../support/server.js";

describe("the server's doors", () => {
  const server = useServer();

  /** fetch cannot set Host. */
  async function statusWith(headers, agent) {
    const [response] = await once(get(`${server.url}api/health`, { headers, agent }), "response");
    await once(response.resume(), "end");
    return response.statusCode;
  }

  it("listen on loopback, and print a link with the token after the #", () => {
    assert.match(server.link, /^http:\/\/127\.0\.0\.1:\d+\/#token=the-owner%27s-token$/);
  });

  it("demand a token on every route that does not say otherwise", async () => {
    const { paths } = await server.call("GET", "openapi.json");
    const open = [];
    for (const [path, methods] of Object.entries(paths))
      for (const [method, { security }] of Object.entries(methods)) {
        if (security) open.push(path);
        for (const token of security ? [] : [null, "", "wrong"]) {
          const answer = await server.request(
            method.toUpperCase(),
            path.replace("/api/", "").replace(/\{.*\}/, "x"),
            undefined,
            { token },
          );
          assert.equal(answer.status, 401, `${method} ${path}`);
        }
      }
    assert.deepEqual(open.sort(), ["/api/health", "/api/join", "/api/link", "/api/log-in"]);
    assert.equal((await server.request("GET", "health", undefined, { token: null })).status, 200);
    await assert.rejects(server.connect({ token: null }), /401/);
  });

  it("describe each analysis's options in the OpenAPI document", async () => {
    const { paths } = await server.call("GET", "openapi.json");
    const kinds = paths["/api/jobs"].post.requestBody.content["application/json"].schema.oneOf;
    const { properties } = kinds.find(({ title }) => title === "rera");
    assert.deepEqual(
      [properties.kind.const, properties.samples.default, properties.samples.maximum],
      ["rera", 5000, 1e9],
    );
  });

  it("refuse other sites' names and pages", async () => {
    const { host, origin, port } = new URL(server.url);
    assert.equal(await statusWith({ Host: `localhost:${port}`, Origin: `http://localhost:${port}` }), 200);
    for (const Host of [`other.example:${port}`, "localhost.other.example", `other.example@${host}`])
      assert.equal(await statusWith({ Host }), 403, Host);
    for (const Origin of ["http://other.example", `${origin}.other.example`, "http://127.0.0.1:1", "null"]) {
      assert.equal(await statusWith({ Origin }), 403, Origin);
      await assert.rejects(server.connect({ headers: { Origin } }), /403/);
    }
  });

  it("serve the client under a content security policy, and nothing else", async () => {
    const page = await fetch(server.url);
    assert.match(page.headers.get("Content-Security-Policy"), /^default-src 'self';/);
    assert.match(await page.text(), /<title>Rangefinder/);
    assert.equal((await fetch(`${server.url}..%2fmigrations/001_runs.sql`)).status, 404);
  });

  it("trade the token for a cookie that can be revoked, and store neither", async () => {
    const cookie = (await server.request("POST", "sign-in")).headers.get("Set-Cookie");
    assert.match(cookie, /; HttpOnly; SameSite=Strict/);
    const asBrowser = { token: null, headers: { Cookie: `padding=${"x".repeat(8000)}; ${cookie.split(";")[0]}` } };
    const client = await server.connect(asBrowser);
    client.send({ follow: "/api/me" });
    assert.equal((await client.next()).data.person, 1);
    client.close();
    const stored = readdirSync(server.data)
      .map((name) => readFileSync(join(server.data, name), "latin1"))
      .join();
    assert.ok(!stored.includes(TOKEN) && !stored.includes(cookie.match(/=(\w+)/)[1]));
    await server.call("POST", "sign-out", undefined, asBrowser);
    assert.equal((await server.request("GET", "me", undefined, asBrowser)).status, 401);
  });

  it("upgrade a connection that has already carried a request, as a proxy's has", async () => {
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    await statusWith({}, agent);
    const [used] = Object.values(agent.freeSockets).flat();
    const socket = new WebSocket(`${server.url}ws`, { agent, headers: { Authorization: `Bearer ${TOKEN}` } });
    const [[response]] = await Promise.all([once(socket, "upgrade"), once(socket, "open")]);
    assert.equal(response.socket, used);
    socket.send('{"follow": "/api/health"}');
    assert.equal(JSON.parse((await once(socket, "message"))[0]).data.status, "ok");
    socket.terminate();
  });

  it("answer a socket's bad messages, and close one that sends too much", async () => {
    const client = await server.connect();
    for (const [message, complaint] of [
      ["{", /not valid JSON/],
      ['{"dance": 1}', /needs one of/],
      ['{"watch": 5}', /no such job/],
      ['{"preview": 5}', /"kind" is needed/],
    ]) {
      client.socket.send(message);
      assert.match((await client.next()).error, complaint);
    }
    client.socket.send("x".repeat(300_000));
    assert.ok([1006, 1009].includes(await new Promise((resolve) => client.socket.on("close", resolve))));
  });
});
