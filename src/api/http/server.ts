import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import writeFileAtomic from "write-file-atomic";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { thisProcess } from "../../bus/processes.js";
import { type ServerNote, serverNotePath } from "../../bus/server-note.js";
import { PostbookError } from "../../errors.js";
import { VERSION } from "../../version.js";
import { createApp } from "./app.js";
import { EventStreams } from "./event-streams.js";

const LOOPBACK = "127.0.0.1";
const SETTLE_MILLISECONDS = 2000;

export interface RunningServer {
  origin: string;
  /** Lets the writes in progress finish and be answered, and ends waits and streams. */
  stop(): Promise<void>;
}

export async function startServer(dispatcher: Dispatcher, port: number): Promise<RunningServer> {
  const { runtime } = dispatcher;
  const streams = new EventStreams(dispatcher);
  const server = createServer(createApp(dispatcher, streams));
  await once(server.listen(port, LOOPBACK), "listening").catch((cause) => {
    streams.close();
    throw new PostbookError(
      "invalid_input",
      `Port ${port} cannot be used: ${cause.code}.`,
      "Choose another with --port; 0 takes any that is free.",
      { cause },
    );
  });
  const note: ServerNote = {
    origin: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    version: VERSION,
    process: thisProcess(),
  };
  writeFileAtomic.sync(serverNotePath(runtime.home.path), JSON.stringify(note), { mode: 0o600 });
  // A GET logs nothing, so the server itself logs what comes due. Any request meets a fault of the store too.
  const settling = setInterval(() => runtime.settle().catch(() => {}), SETTLE_MILLISECONDS);

  return {
    origin: note.origin,
    async stop() {
      clearInterval(settling);
      server.close();
      await dispatcher.drain();
      await new Promise(setImmediate);
      streams.close();
      server.closeAllConnections();
      rmSync(serverNotePath(runtime.home.path), { force: true });
    },
  };
}
