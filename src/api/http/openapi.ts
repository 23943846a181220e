import { inputSchema } from "../../operations/input/schema.js";
import { VERSION } from "../../version.js";
import type { Role } from "./credentials.js";
import { STATUS } from "./failures.js";
import { rolesFor } from "./permissions.js";
import { API, ROUTES, type Route } from "./routes.js";

/** The routes that are not operations. No role means public. */
export const OTHER_ROUTES: { method: "get" | "post"; path: string; roles: Role[]; summary: string }[] = [
  { method: "get", path: "/authentication-status", roles: [], summary: "Whether there is a director key." },
  { method: "get", path: "/openapi.json", roles: [], summary: "This description." },
  {
    method: "post",
    path: "/hook",
    roles: [],
    summary: "Mail context for a session's token, and otherwise a fixed reminder.",
  },
  { method: "post", path: "/hook/:harness", roles: [], summary: "The same, in that harness's hook dialect." },
  {
    method: "post",
    path: "/hook/:harness/:event",
    roles: [],
    summary: "The same, for a harness whose payloads do not name their event.",
  },
  {
    method: "get",
    path: "/events",
    roles: ["director", "session", "actor", "reader"],
    summary: "Server-sent events, from now or from Last-Event-ID.",
  },
  {
    method: "get",
    path: "/export",
    roles: ["director", "session", "account", "reader"],
    summary: "A whole export. It takes the fields of export-page.",
  },
  { method: "get", path: "/entitlement", roles: ["account"], summary: "The account's trial and subscription." },
  {
    method: "get",
    path: "/hub/pull",
    roles: ["account"],
    summary: "The events after {seq}, and presence after {revision}.",
  },
  { method: "get", path: "/hub/export", roles: ["account"], summary: "The same for an export, which is never gated." },
  {
    method: "get",
    path: "/hub/changes",
    roles: ["account"],
    summary: "Answers once there is an event after {seq}, or in 20 s.",
  },
  {
    method: "post",
    path: "/hub/append",
    roles: ["account"],
    summary: "Append {records} if they follow the head. Safe to repeat.",
  },
  {
    method: "post",
    path: "/hub/take-turn",
    roles: ["account"],
    summary: "Wait in line to append, under the id {turn}.",
  },
  { method: "post", path: "/hub/end-turn", roles: ["account"], summary: "End {turn} without appending." },
  {
    method: "post",
    path: "/hub/presence",
    roles: ["account"],
    summary: "Note {facts}: heartbeats, activity and waits.",
  },
  { method: "get", path: "/harnesses", roles: ["director"], summary: "Each harness's set-up, with snippets." },
  {
    method: "post",
    path: "/harnesses/install",
    roles: ["director"],
    summary: "Set up {harness}, or with dry_run preview that.",
  },
  {
    method: "post",
    path: "/harnesses/uninstall",
    roles: ["director"],
    summary: "Undo it, or with dry_run preview that.",
  },
  { method: "get", path: "/doctor", roles: ["director"], summary: "Every check, with its remedy." },
  {
    method: "get",
    path: "/engines",
    roles: ["director"],
    summary: "The engines, whether each is installed, and known folders.",
  },
  { method: "get", path: "/recordings", roles: ["director"], summary: "The terminals' recordings." },
  { method: "get", path: "/recordings/:id", roles: ["director"], summary: "One, as asciicast v2." },
  {
    method: "post",
    path: "/directions",
    roles: ["director"],
    summary: "Make the direction {name} from the checkout {cwd}.",
  },
  { method: "get", path: "/directions/:name/diff", roles: ["director"], summary: "Its changes, committed or not." },
  {
    method: "post",
    path: "/directions/:name/merge",
    roles: ["director"],
    summary: "Merge it; with {commit}, commit its work first.",
  },
  { method: "post", path: "/directions/:name/remove", roles: ["director"], summary: "Remove its worktree." },
];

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

export function openApi(): object {
  const entries = [
    ...ROUTES.map((route) => ({
      ...route,
      roles: rolesFor(route.operation),
      summary: route.operation.description,
      more: inputs(route),
    })),
    ...OTHER_ROUTES.map((route) => ({ ...route, more: {} })),
  ];
  const paths: Record<string, Record<string, unknown>> = {};
  for (const { method, path, roles, summary, more } of entries) {
    const key = API + path.replace(/:(\w+)/g, "{$1}");
    paths[key] = {
      parameters: pathFields(path).map((name) => ({ name, in: "path", required: true, schema: TEXT })),
      ...paths[key],
      [method]: {
        operationId: `${method}${path.replace(/\W+(\w)/g, (_, letter) => letter.toUpperCase())}`,
        summary,
        security: roles.filter((role) => role !== "reader").map((role) => ({ [role]: [] })),
        ...more,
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
