import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/**
 * Starts `postbook relay` on a free port, with a database in a folder of its own. To restart it, pass the `port` and
 * `db` that it had. `stop` gives the exit status, and `output` all that it printed after its first line.
 */
export async function relay(
  box,
  { port = 0, db = join(mkdtempSync(join(box.root, "relay-")), "relay.db"), args = [] } = {},
) {
  const flags = ["--port", String(port), "--db", db, "--json", ...args];
  const child = box.start(process.execPath, [box.program, "relay", ...flags]);
  const stderr = text(child.stderr);
  const stdout = createInterface(child.stdout);
  const lines = [];
  stdout.on("line", (line) => lines.push(line));
  await Promise.race([once(stdout, "line"), stderr.then((said) => Promise.reject(new Error(said)))]);
  const { url, domain } = JSON.parse(lines[0]);
  return {
    domain,
    origin: url,
    port: Number(new URL(url).port),
    db,
    output: child.closed.then(async () => lines.slice(1).join("\n") + (await stderr)),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await child.closed)[0];
    },
  };
}
