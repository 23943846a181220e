import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import writeFileAtomic from "write-file-atomic";
import type { Door } from "../../bus/door.js";
import { PostbookError, quoted } from "../../errors.js";
import { thisProcess } from "../../machine/processes.js";
import { type ServerNote, serverNotePath, storeInode } from "../../machine/server-note.js";
import { catchUpNow } from "../../operations/settle.js";
import { Supervisor } from "../../swarm/supervisor.js";
import { VERSION } from "../../version.js";
import { AccountLogs } from "../hub/account-logs.js";
import { runPostman } from "../postman.js";
import { createApp } from "./app.js";
import { EventStreams } from "./event-streams.js";
import { serveTerminals } from "./terminals.js";

const LOOPBACK = "127.0.0.1";

export interface RunningServer {
  origin: string;
  /** Lets the writes in progress finish and be answered, and ends waits, streams and launched agents. */
  stop(): Promise<void>;
}

export interface Address {
  port: number;
  /** Where other machines reach it. This machine's own commands always use loopback. */
  host?: string | undefined;
}

/** Returns the port that it has got. */
async function listen(server: Server, port: number, host: string): Promise<number> {
  await once(server.listen(port, host), "listening").catch((cause) => {
    const isPort = /^(EADDRINUSE|EACCES)$/.test(cause.code);
    throw new PostbookError(
      "invalid_input",
      `${isPort ? `Port ${port}` : `The host ${quoted(host)}`} cannot be used: ${cause.code}.`,
      isPort
        ? "Choose another with --port; 0 takes any that is free."
        : "Give one of this machine's addresses, or 0.0.0.0 for all of them.",
      { cause },
    );
  });
  return (server.address() as AddressInfo).port;
}

export async function startServer(door: Door, { port: wanted, host }: Address): Promise<RunningServer> {
  await door.call(catchUpNow, undefined);
  const streams = new EventStreams(door);
  const accountLogs = new AccountLogs(door);
  const app = createApp({ door, streams, accountLogs, isOffered: host !== undefined });
  const first = createServer(app);
  const port = await listen(first, wanted, host ?? LOOPBACK);
  const coversLoopback = [LOOPBACK, "0.0.0.0", "::"].includes((first.address() as AddressInfo).address);
  const local = coversLoopback ? first : createServer(app);
  const servers = new Set([first, local]);
  if (!coversLoopback) {
    await listen(local, port, LOOPBACK).catch((error) => {
      first.close();
      throw error;
    });
  }
  const note: ServerNote = {
    origin: `http://${LOOPBACK}:${port}`,
    ...(host !== undefined && { host }),
    version: VERSION,
    process: thisProcess(),
    store: storeInode(door.home.path),
  };
  writeFileAtomic.sync(serverNotePath(door.home.path), JSON.stringify(note), { mode: 0o600 });
  // It also logs what comes due, which no GET does.
  const supervisor = new Supervisor(door);
  const dropViewers = serveTerminals(local, supervisor, door);
  const stopper = new AbortController();
  void runPostman(door.home.path, async () => door, stopper.signal);

  return {
    origin: note.origin,
    async stop() {
      for (const server of servers) server.close();
      stopper.abort();
      await supervisor.stop();
      dropViewers();
      await door.drain();
      await accountLogs.close();
      await new Promise(setImmediate);
      streams.close();
      for (const server of servers) server.closeAllConnections();
      rmSync(serverNotePath(door.home.path), { force: true });
    },
  };
}
