import { join } from "node:path";
import express, { type Express, Router } from "express";
import helmet from "helmet";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { PostbookError, quoted } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { directorKey } from "./director-key.js";
import type { EventStreams } from "./event-streams.js";
import { answerFailure } from "./failures.js";
import { admission, requireOwnOrigin } from "./guards.js";
import { hookRoute } from "./hook.js";
import { machineRoutes } from "./machine.js";
import { mcpRoute } from "./mcp.js";
import { openApi } from "./openapi.js";
import { operationRoutes } from "./operations.js";
import { API } from "./routes.js";
import { swarmRoutes } from "./swarm.js";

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

export function createApp(dispatcher: Dispatcher, streams: EventStreams): Express {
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
    .use(admit, body)
    .get("/events", (request, response) => streams.serve(request, response))
    .use(machineRoutes(home), swarmRoutes(runtime), operationRoutes(dispatcher));

  return express()
    .set("etag", false)
    .use(helmet({ contentSecurityPolicy: { useDefaults: false, directives: POLICY }, strictTransportSecurity: false }))
    .use((request, _response, next) => {
      requireOwnOrigin(request);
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
