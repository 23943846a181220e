import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import writeFileAtomic from "write-file-atomic";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { runPostman } from "../../bus/postman.js";
import { thisProcess } from "../../bus/processes.js";
import { type ServerNote, serverNotePath } from "../../bus/server-note.js";
import { PostbookError } from "../../errors.js";
import { Supervisor } from "../../swarm/supervisor.js";
import { VERSION } from "../../version.js";
import { createApp } from "./app.js";
import { EventStreams } from "./event-streams.js";
import { serveTerminals } from "./terminals.js";

const LOOPBACK = "127.0.0.1";

export interface RunningServer {
  origin: string;
  /** Lets the writes in progress finish and be answered, and ends waits, streams and launched agents. */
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
  // It also logs what comes due, which no GET does.
  const supervisor = new Supervisor(dispatcher);
  const dropViewers = serveTerminals(server, supervisor, runtime);
  const stopper = new AbortController();
  void runPostman(runtime.home.path, async () => runtime, stopper.signal);

  return {
    origin: note.origin,
    async stop() {
      server.close();
      stopper.abort();
      await supervisor.stop();
      dropViewers();
      await dispatcher.drain();
      await new Promise(setImmediate);
      streams.close();
      server.closeAllConnections();
      rmSync(serverNotePath(runtime.home.path), { force: true });
    },
  };
}
