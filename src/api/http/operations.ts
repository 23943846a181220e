import { once } from "node:events";
import type { Caller } from "../../bus/caller.js";
import { actorNamed } from "../../operations/accounts/visit.js";
import * as OPERATIONS from "../../operations/catalog.js";
import type { ExportPage } from "../../operations/export/export-page.js";
import * as METHODS from "../../operations/methods.js";
import type { AnyOperation } from "../../operations/operation.js";
import { type Exchange, inputOf, type Route, whileConnected } from "./route.js";

const MEDIA_TYPES: Record<string, string> = {
  jsonl: "application/x-ndjson",
  csv: "text/csv",
  mbox: "application/mbox",
};

const { after: _, ...EXPORT_FIELDS } = METHODS.exportPage.fields;

/** An account's token stands for every agent of its log, as opening the file does, and without `as` for the director. */
async function callerOf({ request, door, principal }: Exchange): Promise<Caller> {
  if (principal.role !== "account") return { surface: "http", proven: principal.actor };
  const { as } = inputOf(request);
  const proven = typeof as === "string" ? await door.call(actorNamed, as) : principal.actor;
  return { surface: "http", proven, isElsewhere: true };
}

export function routeTo(operation: AnyOperation, method: Route["method"], path: string): Route {
  const { openTo = [], description, isLocalOnly, reach } = operation;
  return {
    method,
    path,
    operation,
    roles: ["director", ...openTo],
    summary: description,
    isLocalOnly,
    isFree: reach === "export" && openTo.includes("account"),
    async handle(exchange) {
      const { request, response, door, principal } = exchange;
      const options = { isLookOnly: method === "get" || principal.role === "reader", signal: whileConnected(response) };
      return door.call(operation, inputOf(request), await callerOf(exchange), options);
    },
  };
}

async function sendExport(exchange: Exchange): Promise<undefined> {
  const { request, response, door } = exchange;
  const [caller, signal] = [await callerOf(exchange), whileConnected(response)];
  const format = String(request.query.format ?? "jsonl").toLowerCase();
  let page: ExportPage = { text: "", position: 0, more: true };
  while (page.more && !signal.aborted) {
    page = await door.call(METHODS.exportPage, { ...request.query, after: page.position }, caller, {
      isLookOnly: true,
    });
    if (!response.headersSent) response.attachment(`postbook.${format}`).type(MEDIA_TYPES[format] ?? "text/plain");
    await (response.write(page.text) ? new Promise(setImmediate) : once(response, "drain", { signal }));
  }
  response.end();
}

/** Every method of the library takes a POST under its own name, and one that can only look also a GET. */
function routesByName(operation: AnyOperation): Route[] {
  const takesGet = operation.kind === "query" || operation.openTo?.includes("reader");
  const path = `/${operation.name.replaceAll("_", "-")}`;
  return [...(takesGet ? [routeTo(operation, "get", path)] : []), routeTo(operation, "post", path)];
}

export const OPERATION_ROUTES: Route[] = [
  routeTo(METHODS.listAgents, "get", "/agents"),
  routeTo(METHODS.send, "post", "/messages"),
  routeTo(METHODS.read, "get", "/messages/:id"),
  routeTo(METHODS.reply, "post", "/messages/:id/replies"),
  routeTo(METHODS.wait, "get", "/requests/:request/wait"),
  routeTo(METHODS.createActor, "post", "/actors"),
  routeTo(METHODS.registerSession, "post", "/sessions"),
  routeTo(OPERATIONS.createDirection, "post", "/directions"),
  routeTo(OPERATIONS.diffDirection, "get", "/directions/:name/diff"),
  routeTo(OPERATIONS.mergeDirection, "post", "/directions/:name/merge"),
  routeTo(OPERATIONS.removeDirection, "post", "/directions/:name/remove"),
  ...Object.values<AnyOperation>(METHODS).flatMap(routesByName),
  {
    ...routeTo(METHODS.exportPage, "get", "/export"),
    operation: undefined,
    input: { properties: EXPORT_FIELDS },
    result: Object.values(MEDIA_TYPES),
    summary: "A whole export. It takes the fields of export-page.",
    handle: sendExport,
  },
];
