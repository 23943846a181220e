import { inputSchema } from "../../operations/input/schema.js";
import { VERSION } from "../../version.js";
import { STATUS } from "./failures.js";
import { API, type Route } from "./route.js";

const json = (schema: object): object => ({ content: { "application/json": { schema } } });
const TEXT = { type: "string" };
const FAILURE = {
  type: "object",
  properties: {
    error: { type: "object", properties: { code: { enum: Object.keys(STATUS) }, message: TEXT, hint: TEXT } },
  },
};

function pathFields(path: string): string[] {
  return [...path.matchAll(/:(\w+)/g)].map(([, name]) => name as string);
}

function inputs({ method, path, operation }: Route): object {
  if (!operation) return {};
  const { properties, required } = inputSchema(operation);
  const inPath = pathFields(path);
  const fields = Object.entries(properties).filter(
    ([name]) => !inPath.includes(name) && name !== "as" && name !== "retry_key",
  );
  if (method === "get")
    return {
      parameters: fields.map(([name, schema]) => ({ name, in: "query", required: required.includes(name), schema })),
    };
  return {
    parameters: operation.kind === "command" ? [{ name: "Idempotency-Key", in: "header", schema: TEXT }] : [],
    requestBody: json({
      type: "object",
      properties: Object.fromEntries(fields),
      required: required.filter((name) => !inPath.includes(name)),
    }),
  };
}

export function openApi(routes: Route[]): object {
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
          200: { description: "Done" },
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
    paths,
    components: { securitySchemes, schemas: { Failure: FAILURE } },
  };
}
