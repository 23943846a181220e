import { once } from "node:events";
import { type Request, type Response, Router } from "express";
import type { Caller } from "../../bus/caller.js";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { PostbookError } from "../../errors.js";
import { type ExportPage, exportPage } from "../../operations/export/export-page.js";
import type { AnyOperation } from "../../operations/operation.js";
import { principalIn, whileConnected } from "./guards.js";
import { requirePermission } from "./permissions.js";
import { ROUTES } from "./routes.js";

const MEDIA_TYPES: Record<string, string> = {
  jsonl: "application/x-ndjson",
  csv: "text/csv",
  mbox: "application/mbox",
};

export function inputOf(request: Request): Record<string, unknown> {
  const body = request.body ?? {};
  if (Array.isArray(body)) throw new PostbookError("invalid_input", "The body is a list.", "Send one JSON object.");
  const key = request.get("Idempotency-Key");
  return { ...request.query, ...body, ...request.params, ...(key !== undefined && { retry_key: key }) };
}

/** Decides whether a request may call an operation, and on which log and as whom. */
export type Entry = (
  operation: AnyOperation,
  request: Request,
  response: Response,
) => Promise<{ dispatcher: Dispatcher; caller: Caller; isReader?: boolean }>;

export function asThePrincipal(dispatcher: Dispatcher): Entry {
  return async (operation, request, response) => {
    const principal = principalIn(response);
    requirePermission(operation, principal, request);
    return { dispatcher, caller: { surface: "http", proven: principal.actor }, isReader: principal.role === "reader" };
  };
}

export function operationRoutes(enter: Entry): Router {
  const router = Router();
  for (const { method, path, operation } of ROUTES) {
    router[method](path, async (request, response) => {
      const { dispatcher, caller, isReader = false } = await enter(operation, request, response);
      const options = { isLookOnly: method === "get" || isReader, signal: whileConnected(response) };
      response.json(await dispatcher.call(operation, inputOf(request), caller, options));
    });
  }

  router.get("/export", async (request, response) => {
    const { dispatcher, caller } = await enter(exportPage, request, response);
    const signal = whileConnected(response);
    const format = String(request.query.format ?? "jsonl").toLowerCase();
    let page: ExportPage = { text: "", position: 0, more: true };
    while (page.more && !signal.aborted) {
      const input = { ...request.query, after: page.position };
      page = await dispatcher.call(exportPage, input, caller, { isLookOnly: true });
      if (!response.headersSent) response.attachment(`postbook.${format}`).type(MEDIA_TYPES[format] ?? "text/plain");
      await (response.write(page.text) ? new Promise(setImmediate) : once(response, "drain", { signal }));
    }
    response.end();
  });
  return router;
}
