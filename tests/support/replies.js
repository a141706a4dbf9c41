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

/** Gives a function that checks one reply. `path` follows "api/". */
export function replyChecker(document) {
  const ajv = new Ajv({ strict: false, inlineRefs: false, validateSchema: false }).addSchema(closed(document), "api");
  // Compiling this later would hold up a test that is catching a job in mid-run.
  ajv.getSchema("api#/components/schemas/Job");
  const patternOf = (path) =>
    path
      .replace(/^\/api\//, "")
      .replace(/\?.*/s, "")
      .replace(/\/[^/]+/, "/{}");
  return (method, path, body) => {
    const route = Object.keys(document.paths).find((each) => patternOf(each) === patternOf(path));
    const place = ["paths", route, method.toLowerCase(), "responses", "200", "content", "application/json", "schema"];
    const check = ajv.getSchema(
      `api#/${place.map((part) => encodeURIComponent(part.replaceAll("/", "~1"))).join("/")}`,
    );
    assert.ok(check, `${method} ${route} has no declared reply.`);
    const faults = check(body) ? [] : check.errors;
    const told = faults.map(
      ({ instancePath, message, params }) => `${instancePath} ${message} ${params.additionalProperty ?? ""}`,
    );
    assert.ok(faults.length === 0, `${method} ${route} is not as declared: ${told.join("; ")}`);
  };
}
