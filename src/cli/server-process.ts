import { spawn } from "node:child_process";
import { openSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { PostbookError } from "../errors.js";
import { sleep } from "../machine/clock.js";
import { runningServer, type ServerNote } from "../machine/server-note.js";

const POLL_MILLISECONDS = 50;

/** The server of this home, started in the background if there is none. It takes any free port. */
export async function ensureServer(home: string): Promise<ServerNote> {
  const running = runningServer(home);
  if (running) return running;
  const log = join(home, "server.log");
  const server = spawn(process.execPath, [process.argv[1] as string, "serve", "--port", "0"], {
    cwd: homedir(),
    env: { ...process.env, POSTBOOK_HOME: home },
    detached: true,
    // Its output is the link, with the key in it.
    stdio: ["ignore", "ignore", openSync(log, "w", 0o600)],
  });
  server.unref();
  for (;;) {
    await sleep(POLL_MILLISECONDS);
    const started = runningServer(home);
    if (started) return started;
    if (server.exitCode !== null || server.signalCode !== null) {
      throw new PostbookError(
        "store_unavailable",
        `The server did not start: ${readFileSync(log, "utf8").trim()}`,
        "Try `postbook serve` by itself.",
      );
    }
  }
}
