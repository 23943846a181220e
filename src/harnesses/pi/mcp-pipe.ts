import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Payload } from "../harness.js";
import { mcpCommand } from "../plugin-bridge.js";

export interface McpPipe {
  request(method: string, params: object, signal?: AbortSignal): Promise<Payload>;
  close(): void;
}

/** As much of an MCP client as Postbook's own server needs. A plugin is one file, and cannot import the SDK. */
export async function connectMcp(clientName: string, cwd: string): Promise<McpPipe> {
  const [command, ...args] = mcpCommand();
  const server = spawn(command, args, { cwd, stdio: ["pipe", "pipe", "ignore"] });
  const waiting = new Map<number, (response: Payload) => void>();
  const stopped = { error: { message: "Postbook's server has stopped. Run `postbook doctor`, then /reload." } };
  let [lastId, isRunning] = [0, true];
  const stop = (): void => {
    isRunning = false;
    for (const answer of waiting.values()) answer(stopped);
  };
  server
    .on("error", stop)
    .on("close", stop)
    .stdin.on("error", () => {});
  createInterface(server.stdout).on("line", (line) => {
    const response = JSON.parse(line);
    waiting.get(response.id)?.(response);
  });
  const send = (message: object): void =>
    void server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  async function request(method: string, params: object, signal?: AbortSignal): Promise<Payload> {
    const id = ++lastId;
    const { result, error } = await new Promise<Payload>((resolve) => {
      if (!isRunning) return resolve(stopped);
      waiting.set(id, resolve);
      signal?.addEventListener("abort", () => {
        if (waiting.has(id)) send({ method: "notifications/cancelled", params: { requestId: id } });
        resolve({ error: { message: "Cancelled." } });
      });
      send({ id, method, params });
    });
    waiting.delete(id);
    if (error) throw new Error(error.message);
    return result;
  }

  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: clientName, version: "1" },
  });
  send({ method: "notifications/initialized" });
  return { request, close: () => server.stdin.end() };
}
