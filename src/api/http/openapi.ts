import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inputSchema } from "../../operations/input/schema.js";
import { VERSION } from "../../version.js";
import { STATUS } from "./failures.js";
import { API, type Route } from "./route.js";

const json = (schema: object): object => ({ content: { "application/json": { schema } } });
const TEXT = { type: "string" };
const FAILURE = {
  type: "object",
  properties: {
    error: {
      type: "object",
      properties: { code: { ...TEXT, enum: Object.keys(STATUS) }, message: TEXT, hint: TEXT },
      required: ["code", "message", "hint"],
    },
  },
  required: ["error"],
};

function pathFields(path: string): string[] {
  return [...path.matchAll(/:(\w+)/g)].map(([, name]) => name as string);
}

function inputs({ method, path, operation, input }: Route): object {
  const { properties = {}, required = [] } = operation ? inputSchema(operation) : (input ?? {});
  const inPath = pathFields(path);
  const fields = Object.entries(properties).filter(
    ([name]) => !inPath.includes(name) && name !== "as" && name !== "retry_key",
  );
  if (method === "get")
    return {
      parameters: fields.map(([name, schema]) => ({ name, in: "query", required: required.includes(name), schema })),
    };
  const inBody = required.filter((name) => !inPath.includes(name));
  const schema = {
    type: "object",
    properties: Object.fromEntries(fields),
    required: inBody,
    additionalProperties: !operation,
  };
  return {
    parameters: operation?.kind === "command" ? [{ name: "Idempotency-Key", in: "header", schema: TEXT }] : [],
    requestBody: { required: inBody.length > 0, ...json(schema) },
  };
}

function success({ operation, result = "anyObject" }: Route, results: Record<string, object>): object {
  if (Array.isArray(result)) return { content: Object.fromEntries(result.map((type) => [type, { schema: TEXT }])) };
  return json(results[operation?.name ?? result] as object);
}

export function openApi(routes: Route[]): object {
  // scripts/result-schemas.mjs writes this file.
  const { results, named } = JSON.parse(readFileSync(join(__dirname, "result-schemas.json"), "utf8"));
  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes) {
    const { method, path, roles, summary } = route;
    const key = API + path.replace(/:(\w+)/g, "{$1}");
    paths[key] = {
      parameters: pathFields(path).map((name) => ({ name, in: "path", required: true, schema: TEXT })),
      ...paths[key],
      [method]: {
        operationId: `${method}${path.replace(/\W+(\w|$)/g, (_, letter) => letter.toUpperCase())}`,
        summary,
        security: roles.filter((role) => role !== "reader").map((role) => ({ [role]: [] })),
        ...inputs(route),
        responses: {
          200: { description: "Done", ...success(route, results) },
          default: { description: "Refused or failed", ...json({ $ref: "#/components/schemas/Failure" }) },
        },
      },
    };
  }
  const bearer = (description: string): object => ({ type: "http", scheme: "bearer", description });
  const securitySchemes = {
    director: bearer("The director key"),
    session: bearer("A session's token"),
    actor: bearer("An external actor's token"),
    account: bearer("A hub account's token"),
  };
  return {
    openapi: "3.1.0",
    info: { title: "Postbook", version: VERSION },
    servers: [{ url: "/", description: "The server that has given this document" }],
    paths,
    components: { securitySchemes, schemas: { ...named, Failure: FAILURE } },
  };
}
