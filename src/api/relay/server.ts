import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { errorCode, PostbookError } from "../../errors.js";
import { type AppOptions, createRelayApp } from "./app.js";
import { openRelayDatabase } from "./database.js";
import { RATES, RELAY_LIMITS } from "./limits.js";
import type { Relay } from "./route.js";
import { SlidingWindow } from "./sliding-window.js";
import { RelayStore } from "./store.js";

const LOOPBACK = "127.0.0.1";

export interface RelayOptions extends Partial<AppOptions> {
  db: string;
  port: number;
  host?: string;
  /** What follows the @ in its addresses. By default, loopback and the port. */
  domain?: string;
  maxBytes?: number;
  staleSeconds?: number;
}

export interface RunningRelay {
  url: string;
  domain: string;
  /** Gives the requests in progress a moment to finish. */
  stop(): Promise<void>;
}

async function listen(server: Server, host: string, port: number): Promise<AddressInfo> {
  await once(server.listen(port, host), "listening").catch((cause) => {
    throw new PostbookError(
      "invalid_input",
      `Port ${port} on ${host} cannot be used: ${cause.code}.`,
      "Choose another with --port or --host; port 0 takes any that is free.",
      { cause },
    );
  });
  return server.address() as AddressInfo;
}

/** What has expired or been deleted leaves the disk and memory even when no request comes. */
function tidy({ store, windows }: Relay, now: number): void {
  for (const window of Object.values(windows)) window.forget(now);
  try {
    store.sweep(now);
    store.emptyWal();
  } catch (error) {
    process.stderr.write(`postbook: the relay failed to tidy its database: ${errorCode(error)}\n`);
  }
}

export async function startRelay(options: RelayOptions): Promise<RunningRelay> {
  const { clock = Date.now, host = LOOPBACK } = options;
  const store = new RelayStore(await openRelayDatabase(options.db));
  const server = createServer({ requestTimeout: RELAY_LIMITS.requestSeconds * 1000 });
  let timer: NodeJS.Timeout | undefined;

  async function stop(): Promise<void> {
    clearInterval(timer);
    const impatience = setTimeout(() => server.closeAllConnections(), RELAY_LIMITS.stopSeconds * 1000);
    await new Promise((resolve) => server.close(resolve));
    clearTimeout(impatience);
    store.close();
  }

  try {
    const { address, family, port } = await listen(server, host, options.port);
    const windows = Object.entries(RATES).map(([name, rate]) => [name, new SlidingWindow(rate)]);
    const relay: Relay = {
      domain: options.domain ?? `${LOOPBACK}:${port}`,
      envelopeBytes: options.maxBytes ?? RELAY_LIMITS.envelopeBytes,
      staleSeconds: options.staleSeconds ?? RELAY_LIMITS.staleSeconds,
      store,
      windows: Object.fromEntries(windows),
    };
    server.on("request", createRelayApp(relay, { ...options, clock }));
    timer = setInterval(() => tidy(relay, clock() / 1000), RELAY_LIMITS.tidySeconds * 1000);
    return { url: `http://${family === "IPv6" ? `[${address}]` : address}:${port}`, domain: relay.domain, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
