import { once } from "node:events";
import { type Request, Router } from "express";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { PostbookError } from "../../errors.js";
import { type ExportPage, exportPage } from "../../operations/export/export-page.js";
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

export function operationRoutes(dispatcher: Dispatcher): Router {
  const router = Router();
  for (const { method, path, operation } of ROUTES) {
    router[method](path, async (request, response) => {
      const principal = principalIn(response);
      requirePermission(operation, principal, request);
      const isLookOnly = method === "get" || principal.role === "reader";
      const options = { isLookOnly, signal: whileConnected(response) };
      response.json(
        await dispatcher.call(operation, inputOf(request), { surface: "http", proven: principal.actor }, options),
      );
    });
  }

  router.get("/export", async (request, response) => {
    const principal = principalIn(response);
    requirePermission(exportPage, principal, request);
    const signal = whileConnected(response);
    const format = String(request.query.format ?? "jsonl").toLowerCase();
    let page: ExportPage = { text: "", position: 0, more: true };
    while (page.more && !signal.aborted) {
      const input = { ...request.query, after: page.position };
      page = await dispatcher.call(
        exportPage,
        input,
        { surface: "http", proven: principal.actor },
        { isLookOnly: true },
      );
      if (!response.headersSent) response.attachment(`postbook.${format}`).type(MEDIA_TYPES[format] ?? "text/plain");
      await (response.write(page.text) ? new Promise(setImmediate) : once(response, "drain", { signal }));
    }
    response.end();
  });
  return router;
}
