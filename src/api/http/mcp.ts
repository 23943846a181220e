import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { RequestHandler } from "express";
import type { Door } from "../../bus/door.js";
import { toolsOf } from "../../operations/tool-groups.js";
import { defaultToolGroups } from "../../settings.js";
import { createServer } from "../mcp/server.js";
import { principalIn } from "./admission.js";

/** MCP over Streamable HTTP. The token is the session, so nothing is kept between requests. */
export function mcpRoute(door: Door): RequestHandler {
  return async (request, response) => {
    const principal = principalIn(response);
    if (request.method !== "POST") return void response.status(405).set("Allow", "POST").end();
    const server = createServer({
      tools: toolsOf(defaultToolGroups(door.home.path)).filter(({ openTo }) =>
        openTo?.some((role) => role === principal.role),
      ),
      door: async () => door,
      caller: () => ({ surface: "mcp", proven: principal.actor }),
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on("close", () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response, request.body);
  };
}
