import { join } from "node:path";
import express, { type Express, type RequestHandler, Router } from "express";
import helmet from "helmet";
import type { Door } from "../../bus/door.js";
import { PostbookError, quoted } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { requireShallow } from "../../nesting.js";
import type { AccountLogs } from "../hub/account-logs.js";
import { admission, principalIn } from "./admission.js";
import type { EventStreams } from "./event-streams.js";
import { answerFailure } from "./failures.js";
import { mcpRoute } from "./mcp.js";
import { requireOwnOrigin } from "./permissions.js";
import { API } from "./route.js";
import { ROUTES } from "./routes.js";

/** Nothing that an agent writes can load or run anything, even if it were to reach the page as markup. */
const POLICY = {
  defaultSrc: ["'self'"],
  imgSrc: ["'self'", "data:"],
  // The terminal writes its own styles.
  styleSrc: ["'self'", "'unsafe-inline'"],
  baseUri: ["'none'"],
  objectSrc: ["'none'"],
  formAction: ["'self'"],
  frameAncestors: ["'none'"],
};

export interface AppOptions {
  door: Door;
  streams: EventStreams;
  accountLogs: AccountLogs;
  /** Other machines may reach it, by any name. */
  isOffered: boolean;
}

export function createApp({ door, streams, accountLogs, isOffered }: AppOptions): Express {
  const admit = admission(door, accountLogs);
  // Whatever type is declared, since curl declares a form unless it is told otherwise.
  const body = (limit: number = LIMITS.httpBodyBytes): RequestHandler =>
    express.json({
      limit,
      type: () => true,
      verify: (_request, _response, bytes) => requireShallow(bytes.toString("latin1"), "The request"),
    });

  const api = Router().use((_request, response, next) => {
    response.set("Cache-Control", "no-store");
    next();
  });
  for (const route of ROUTES) {
    api[route.method](route.path, ...admit(route), body(route.bodyBytes), async (request, response) => {
      const { visit } = response.locals;
      const serveEvents = (): Promise<void> => streams.serve(request, response);
      const principal = principalIn(response);
      const result = await route.handle({
        request,
        response,
        door: visit?.door ?? door,
        principal,
        visit,
        serveEvents,
      });
      if (result) response.json(result);
    });
  }
  // A stranger is not told which routes there are not.
  api.use(admit({ roles: ["director", "session", "actor", "reader"] }));

  return (
    express()
      .set("etag", false)
      .use(
        helmet({ contentSecurityPolicy: { useDefaults: false, directives: POLICY }, strictTransportSecurity: false }),
      )
      .use((request, response, next) => {
        // A client tells the hub's answers from those of a proxy by this.
        response.set("Postbook-Hub", "1");
        requireOwnOrigin(request, isOffered);
        next();
      })
      .use(API, api)
      // Over MCP nobody is the director.
      .all("/mcp", ...admit({ roles: ["session", "actor"] }), body(), mcpRoute(door))
      .use(express.static(join(__dirname, "web")))
      .use(({ method, path }) => {
        throw new PostbookError(
          "not_found",
          `There is no route ${method} ${quoted(path)}.`,
          `GET ${API}/openapi.json lists them.`,
        );
      })
      .use(answerFailure)
  );
}
