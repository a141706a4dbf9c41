// Holds a server's replies against its own OpenAPI document. A member that is not declared is a fault too.
import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";

function closed(schema, key) {
  if (Array.isArray(schema)) return schema.map((each) => closed(each));
  if (typeof schema !== "object" || schema === null) return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([name, each]) => [name, closed(each, name)]));
  return key !== "properties" && copy.type === "object" && copy.properties
    ? { additionalProperties: false, ...copy }
    : copy;
}

/** `reply` checks one reply, whose path follows "api/". `frame` checks a frame, given the message that asked for it. */
export function replyChecker(document) {
  const ajv = new Ajv({ strict: false, inlineRefs: false, validateSchema: false }).addSchema(closed(document), "api");
  // Compiling this later would hold up a test that is catching a job in mid-run.
  ajv.getSchema("api#/components/schemas/Job");
  ajv.getSchema("api#/components/schemas/JobFrame");
  const patternOf = (path) =>
    path
      .replace(/^\/api\//, "")
      .replace(/\?.*/s, "")
      .replace(/\/[^/]+/, "/{}");
  const hold = (what, place, body) => {
    const check = ajv.getSchema(
      `api#/${place.map((part) => encodeURIComponent(part.replaceAll("/", "~1"))).join("/")}`,
    );
    assert.ok(check, `${what} has no declared reply.`);
    const faults = check(body) ? [] : check.errors;
    const told = faults.map(
      ({ instancePath, message, params }) => `${instancePath} ${message} ${params.additionalProperty ?? ""}`,
    );
    assert.ok(faults.length === 0, `${what} is not as declared: ${told.join("; ")}`);
  };
  const reply = (method, path, body) => {
    const route = Object.keys(document.paths).find((each) => patternOf(each) === patternOf(path));
    const place = ["paths", route, method.toLowerCase(), "responses", "200", "content", "application/json", "schema"];
    hold(`${method} ${route}`, place, body);
  };
  const frame = (message, labelled) => {
    const body = Object.fromEntries(Object.entries(labelled).filter(([name]) => name !== "as" && name !== "tag"));
    if (body.error !== undefined && !body.id) return hold("A refusal", ["components", "schemas", "Failure"], body);
    if (message.follow) return reply("GET", message.follow, body.data);
    const kind = ["watch", "preview", "session"].find((name) => name in message);
    hold(`A frame of "${kind}"`, ["components", "schemas", "Frames", "properties", kind], body);
  };
  return { reply, frame };
}

/** Checks one socket's frames. A frame must suit some message with its labels, since it may cross a later one. */
export function frameChecker(checker) {
  const messages = new Map();
  const labelsOf = ({ as, tag }) => JSON.stringify([as, tag]);
  const hold = (frame, [last, ...earlier]) => {
    try {
      checker.frame(last, frame);
    } catch (fault) {
      if (earlier.length === 0) throw fault;
      hold(frame, earlier);
    }
  };
  return {
    sent: (message) => messages.set(labelsOf(message), [message, ...(messages.get(labelsOf(message)) ?? [])]),
    received: (frame) => checker && messages.has(labelsOf(frame)) && hold(frame, messages.get(labelsOf(frame))),
  };
}
