// Turns the types in replies.ts into the responses and schemas of the OpenAPI document, which about.c completes.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createGenerator } from "ts-json-schema-generator";

const path = fileURLToPath(new URL("replies.ts", import.meta.url));
const generator = createGenerator({ path, skipTypeCheck: true, additionalProperties: true, encodeRefs: false });
const definitions = Object.assign(
  {},
  ...["Replies", "Results", "Frames", "Failure"].map((type) => generator.createSchema(type).definitions),
);
const { Replies, Results, ...schemas } = definitions;

schemas.Job.allOf = schemas.JobFrame.allOf = Object.entries(Results.properties).map(([kind, result]) => ({
  if: { properties: { kind: { const: kind }, result: { type: "object" } } },
  then: { properties: { result } },
}));

function responseOf(schema) {
  const name = schema.$ref?.split("/").at(-1);
  const mediaType = schemas[name]?.properties?.media_type?.const;
  if (!mediaType) return { description: name ?? "The answer.", content: { "application/json": { schema } } };
  return { description: "A file.", content: { [mediaType]: {} } };
}

/** The generator writes draft 7, and OpenAPI 3.1 has its own place for schemas and its own word for a tuple. */
function modernise(key, value) {
  if (key === "$ref") return value.replace("#/definitions/", "#/components/schemas/");
  if (!Array.isArray(value?.items)) return value;
  const { items: prefixItems, additionalItems: items, ...rest } = value;
  return { ...rest, prefixItems, items };
}

const responses = Object.fromEntries(
  Object.entries(Replies.properties).map(([route, schema]) => [route, responseOf(schema)]),
);
responses.default = { ...responseOf({ $ref: "#/definitions/Failure" }), description: "What is wrong." };
const named = Object.fromEntries(Object.entries(schemas).filter(([name]) => !name.startsWith("Download<")));
writeFileSync(process.argv[2], JSON.stringify({ responses, schemas: named }, modernise));
