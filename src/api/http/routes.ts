import { areTokensRequired, directorKey } from "../../machine/director-key.js";
import { HUB_ROUTES } from "../hub/routes.js";
import { HOOK_ROUTES } from "./hook.js";
import { MACHINE_ROUTES } from "./machine.js";
import { openApi } from "./openapi.js";
import { OPERATION_ROUTES } from "./operations.js";
import type { Route } from "./route.js";

/** Every route under `API`. The server, its OpenAPI document and the reference all come from this table. */
export const ROUTES: Route[] = [
  {
    method: "get",
    path: "/authentication-status",
    roles: [],
    summary:
      "Whether there is a director key. The header Postbook-Tokens-Required says whether reading needs a credential.",
    result: "authentication",
    handle({ door, response }) {
      response.set("Postbook-Tokens-Required", String(areTokensRequired()));
      return { director_key_configured: directorKey(door.home.path) !== undefined };
    },
  },
  { method: "get", path: "/openapi.json", roles: [], summary: "This description.", handle: () => openApi(ROUTES) },
  ...HOOK_ROUTES,
  {
    method: "get",
    path: "/events",
    roles: ["director", "session", "actor", "reader"],
    summary: "Server-sent events, from now or from Last-Event-ID.",
    result: ["text/event-stream"],
    handle: async ({ serveEvents }) => void (await serveEvents()),
  },
  ...OPERATION_ROUTES,
  ...HUB_ROUTES,
  ...MACHINE_ROUTES,
];
