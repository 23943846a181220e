import { join } from "node:path";
import express, { type Express, Router } from "express";
import helmet from "helmet";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { PostbookError, quoted } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import type { AccountLogs } from "../hub/account-logs.js";
import { accountRoutes } from "../hub/account-routes.js";
import { directorKey } from "./director-key.js";
import type { EventStreams } from "./event-streams.js";
import { answerFailure } from "./failures.js";
import { admission, requireOwnOrigin } from "./guards.js";
import { hookRoute } from "./hook.js";
import { machineRoutes } from "./machine.js";
import { mcpRoute } from "./mcp.js";
import { openApi } from "./openapi.js";
import { asThePrincipal, operationRoutes } from "./operations.js";
import { API } from "./routes.js";
import { swarmRoutes } from "./swarm.js";
import { setWakingRoute } from "./waking.js";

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
  dispatcher: Dispatcher;
  streams: EventStreams;
  accountLogs: AccountLogs;
  /** Other machines may reach it, by any name. */
  isOffered: boolean;
}

export function createApp({ dispatcher, streams, accountLogs, isOffered }: AppOptions): Express {
  const { runtime } = dispatcher;
  const home = runtime.home.path;
  // Whatever type is declared, since curl declares a form unless it is told otherwise.
  const body = express.json({ limit: LIMITS.httpBodyBytes, type: () => true });
  const admit = admission(runtime);

  const api = Router()
    .use((_request, response, next) => {
      response.set("Cache-Control", "no-store");
      next();
    })
    .get(
      "/authentication-status",
      (_request, response) => void response.json({ director_key_configured: directorKey(home) !== undefined }),
    )
    .get("/openapi.json", (_request, response) => void response.json(openApi()))
    .post("/hook{/:harness}{/:event}", body, hookRoute(dispatcher))
    .use(accountRoutes(dispatcher, accountLogs, body))
    .use(admit, body)
    .get("/events", (request, response) => streams.serve(request, response))
    .post("/set-waking", setWakingRoute(dispatcher))
    .use(machineRoutes(home), swarmRoutes(runtime), operationRoutes(asThePrincipal(dispatcher)));

  return express()
    .set("etag", false)
    .use(helmet({ contentSecurityPolicy: { useDefaults: false, directives: POLICY }, strictTransportSecurity: false }))
    .use((request, response, next) => {
      // A client tells the hub's answers from those of a proxy by this.
      response.set("Postbook-Hub", "1");
      requireOwnOrigin(request, isOffered);
      next();
    })
    .use(API, api)
    .all("/mcp", ...admit, body, mcpRoute(dispatcher))
    .use(express.static(join(__dirname, "web")))
    .use(({ method, path }) => {
      throw new PostbookError(
        "not_found",
        `There is no route ${method} ${quoted(path)}.`,
        `GET ${API}/openapi.json lists them.`,
      );
    })
    .use(answerFailure);
}
