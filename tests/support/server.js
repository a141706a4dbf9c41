// A real daemon on a free loopback port, with a database of its own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before } from "node:test";
import WebSocket from "ws";
import { folderOf, launch, until } from "./program.js";
import { frameChecker, replyChecker } from "./replies.js";

export const TOKEN = "the-owner's-token";

/** One for all the servers of a test file. */
let checker;

export class Server {
  /** `words` follow `serve`. Giving an earlier server's `data` starts it again. */
  constructor({ words = [], data = folderOf(), port = 0, ...options } = {}) {
    Object.assign(this, { words, data, port, options });
  }

  async start() {
    const env = { RANGEFINDER_TOKEN: TOKEN, ...this.options.env };
    this.process = launch(["serve", "--data", this.data, "--port", this.port, ...this.words], { ...this.options, env });
    const { output, child } = this.process;
    await until(() => output.stdout.includes("#token=") || child.exitCode !== null);
    assert.equal(child.exitCode, null, output.stderr);
    this.link = output.stdout.match(/http\S+/)[0];
    this.url = this.link.split("#")[0];
    // Benchmarks must not time the check, and a public URL's name may be known only to a browser.
    if (process.env.NODE_TEST_CONTEXT && !checker && !this.words.includes("--public-url")) {
      const headers = { Authorization: `Bearer ${env.RANGEFINDER_TOKEN}` };
      checker = replyChecker(await (await fetch(`${this.url}api/openapi.json`, { headers })).json());
    }
    return this;
  }

  check = (method, path, reply) => checker?.reply(method, path, reply);

  checkFrames = () => frameChecker(checker);

  /** A clean stop also checks for leaks, in the sanitizer build. */
  async stop(signal = "SIGTERM") {
    this.process.child.kill(signal);
    const { status, stderr } = await this.process.ended;
    if (signal === "SIGTERM") assert.equal(status, 0, stderr);
  }

  /** `path` follows "api/". A body that is not text or a form is sent as JSON. A token of null sends none. */
  async request(method, path, body, { token = TOKEN, headers } = {}) {
    const response = await fetch(`${this.url}api/${path}`, {
      method,
      headers: { ...(token !== null && { Authorization: `Bearer ${token}` }), ...headers },
      body: typeof body === "string" || body instanceof FormData ? body : JSON.stringify(body),
    });
    const isJson = response.headers.get("Content-Type") === "application/json";
    const answer = await (isJson ? response.json() : response.text());
    if (isJson && response.ok) this.check(method, path, answer);
    return { status: response.status, headers: response.headers, body: answer };
  }

  /** A request that must succeed. */
  async call(method, path, body, options) {
    const answer = await this.request(method, path, body, options);
    assert.equal(answer.status, 200, answer.body.error);
    return answer.body;
  }

  async finish({ id }, options) {
    return until(async () => {
      const job = await this.call("GET", `jobs/${id}?wait=5`, undefined, options);
      return job.state !== "queued" && job.state !== "running" && job;
    }, 600);
  }

  /** Submits a job, and gives it once it is done. */
  async run(request, options) {
    const job = await this.finish(await this.call("POST", "jobs", request, options), options);
    assert.equal(job.state, "done", job.error);
    return job;
  }

  csv = ({ id }) => this.call("GET", `jobs/${id}/table.csv`);

  save = (name, text, options) =>
    this.call("PUT", `sources/${encodeURIComponent(name)}`, { files: [{ name, text }] }, options);

  /** An open socket. `frames` has all that it has been sent, and `next(test)` takes the first that passes. */
  async connect({ token = TOKEN, headers } = {}) {
    const socket = new WebSocket(`${this.url.replace("http", "ws")}ws`, {
      headers: { ...(token !== null && { Authorization: `Bearer ${token}` }), ...headers },
    });
    const frames = [];
    const { sent, received } = this.checkFrames();
    socket.on("message", (text) => {
      frames.push(JSON.parse(text));
      received(frames.at(-1));
    });
    await once(socket, "open");
    socket.on("error", () => socket.terminate());
    const next = async (passes = () => true) => {
      const index = (await until(() => frames.findIndex(passes) + 1)) - 1;
      return frames.splice(index, 1)[0];
    };
    return {
      socket,
      frames,
      next,
      send: (message) => {
        sent(message);
        socket.send(JSON.stringify(message));
      },
      close: () => socket.terminate(),
    };
  }
}

/** One server for all the tests in a `describe`. */
export function useServer(options) {
  const server = new Server(options);
  before(() => server.start());
  after(() => server.stop());
  return server;
}
