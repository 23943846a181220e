import { on, once } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { errorCode } from "../../errors.js";
import { VERSION } from "../../version.js";
import type { Payload } from "../harness.js";
import { codexFolder } from "./paths.js";

const TIMEOUT_MILLISECONDS = 2000;

/** Gives an empty result for whatever the daemon refuses, as it does for a thread that has just been unloaded. */
type Ask = (method: string, params: object) => Promise<Payload>;

/** Undefined if no daemon is running. */
async function askDaemon<Result>(work: (ask: Ask) => Promise<Result>): Promise<Result | undefined> {
  const link = join(codexFolder(), "app-server-control/app-server-control.sock");
  if (!existsSync(link)) return undefined;
  // Only Codex needs it, and it would slow the start of every harness's server.
  const { WebSocket } = await import("ws");
  const signal = AbortSignal.timeout(TIMEOUT_MILLISECONDS);
  // The link's own path may be too long for a socket.
  const createConnection = () => connect(realpathSync(link));
  const socket = new WebSocket("ws://localhost/", { perMessageDeflate: false, createConnection }).on("error", () => {});
  let lastId = 0;
  const ask: Ask = async (method, params) => {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    for await (const [text] of on(socket, "message", { signal })) {
      const message = JSON.parse(text);
      if (message.id === id && !message.method) return message.result ?? {};
    }
    return {};
  };
  try {
    await once(socket, "open", { signal });
    await ask("initialize", {
      clientInfo: { name: "postbook", version: VERSION },
      capabilities: { experimentalApi: true },
    });
    socket.send(JSON.stringify({ method: "initialized" }));
    return await work(ask);
  } catch (error) {
    // A daemon that is gone or too busy to answer says nothing about any terminal.
    if (/^(ECONNREFUSED|ECONNRESET|ENOENT|ABORT_ERR)$/.test(errorCode(error))) return undefined;
    throw error;
  } finally {
    socket.terminate();
  }
}

/** Each terminal serves tools to the daemon at an address of its own, which is all that tells its threads from another's. */
async function addressOf(threadId: string, ask: Ask): Promise<string | undefined> {
  // Without `serverName`, Codex would start every server that is not yet running.
  const { data } = await ask("mcpServerStatus/list", { threadId, serverName: "codex_tui", detail: "toolsAndAuthOnly" });
  return data?.[0]?.httpOrigin ?? undefined;
}

export function terminalOf(thread: string): Promise<string | undefined> {
  return askDaemon((ask) => addressOf(thread, ask));
}

async function isClosed(terminal: string): Promise<boolean> {
  const { port, hostname } = new URL(terminal);
  const socket = connect({ host: hostname, port: Number(port), signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
  const [outcome] = await Promise.allSettled([once(socket, "connect")]);
  socket.destroy();
  return outcome.status === "rejected" && errorCode(outcome.reason) === "ECONNREFUSED";
}

/** The daemon goes on running a thread for a minute after its terminal has `closed` or `left` it for another. */
export function fateOf(thread: string): Promise<"closed" | "left" | undefined> {
  return askDaemon(async (ask) => {
    const loaded: string[] = (await ask("thread/loaded/list", {})).data ?? [];
    const terminal = loaded.includes(thread) ? await addressOf(thread, ask) : undefined;
    if (!terminal) return undefined;
    if (await isClosed(terminal)) return "closed";
    const read = async (threadId: string): Promise<Payload> => (await ask("thread/read", { threadId })).thread ?? {};
    const own = await read(thread);
    for (const id of loaded.filter((other) => other !== thread)) {
      // To start or resume a thread updates it, to the second. Ids rise with time.
      const { ephemeral, parentThreadId, updatedAt } = await read(id);
      const isLater = updatedAt > own.updatedAt || (updatedAt === own.updatedAt && id > thread);
      if (isLater && !ephemeral && !parentThreadId && (await addressOf(id, ask)) === terminal) return "left";
    }
    return undefined;
  });
}
