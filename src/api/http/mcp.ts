import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { RequestHandler } from "express";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { defaultToolGroups } from "../../settings.js";
import { createServer } from "../mcp/server.js";
import { toolsOf } from "../mcp/tools.js";
import { principalIn } from "./guards.js";
import { requireRole, rolesFor } from "./permissions.js";

/** MCP over Streamable HTTP. The token is the session, so nothing is kept between requests. */
export function mcpRoute(dispatcher: Dispatcher): RequestHandler {
  return async (request, response) => {
    const principal = principalIn(response);
    // Over MCP nobody is the director.
    requireRole(principal, ["session", "actor"]);
    if (request.method !== "POST") return void response.status(405).set("Allow", "POST").end();
    const server = createServer({
      tools: toolsOf(defaultToolGroups(dispatcher.runtime.home.path)).filter(({ operation }) =>
        rolesFor(operation).includes(principal.role),
      ),
      dispatcher: async () => dispatcher,
      caller: () => ({ surface: "mcp", proven: principal.actor }),
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on("close", () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response, request.body);
  };
}
