import * as METHODS from "../../operations/methods.js";
import type { AnyOperation } from "../../operations/operation.js";

export const API = "/api/v1";

export interface Route {
  method: "get" | "post";
  /** Under `API`. A `:name` in it is that field of the input. */
  path: string;
  operation: AnyOperation;
}

/** The routes that are named for what they are about. */
const RESOURCES: Route[] = [
  { method: "get", path: "/agents", operation: METHODS.listAgents },
  { method: "post", path: "/messages", operation: METHODS.send },
  { method: "get", path: "/messages/:id", operation: METHODS.read },
  { method: "post", path: "/messages/:id/replies", operation: METHODS.reply },
  { method: "get", path: "/requests/:request/wait", operation: METHODS.wait },
  { method: "post", path: "/actors", operation: METHODS.createActor },
  { method: "post", path: "/sessions", operation: METHODS.registerSession },
];

/** Every operation takes a POST under its own name, and a query also a GET. */
export const ROUTES: Route[] = [
  ...RESOURCES,
  ...Object.values<AnyOperation>(METHODS).flatMap((operation) =>
    (operation.kind === "query" ? (["get", "post"] as const) : (["post"] as const)).map((method) => ({
      method,
      path: `/${operation.name.replaceAll("_", "-")}`,
      operation,
    })),
  ),
];
