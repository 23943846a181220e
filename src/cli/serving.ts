import type { Command } from "commander";
import writeFileAtomic from "write-file-atomic";
import { PostbookError, quoted } from "../errors.js";
import { areTokensRequired, directorKey, directorKeyPath } from "../machine/director-key.js";
import { stopSignal } from "../machine/programs.js";
import { newToken } from "../machine/random.js";
import { runningServer, stopServer } from "../machine/server-note.js";
import { VERSION } from "../version.js";
import { asDirector, show } from "./perform.js";
import { accent, warning } from "./render/style.js";
import { joined } from "./render/words.js";

export interface ServeOptions {
  port: number;
  host?: string;
  stop?: boolean;
  rotateKey?: boolean;
}

/** The key is in the fragment, which a browser never sends. */
function linkTo(origin: string, home: string): { url: string } {
  const key = directorKey(home);
  return { url: key ? `${origin}/#key=${encodeURIComponent(key)}` : `${origin}/` };
}

/** Only for the director, since the link holds its key. */
export function serve({ port, host, stop, rotateKey }: ServeOptions, command: Command): Promise<void> {
  return asDirector(command, async (_call, door) => {
    const home = door.home.path;

    if (stop)
      return show(command, { stopped: (await stopServer(home)) ?? null }, ({ stopped }) =>
        stopped ? "The server has stopped." : "No server is running.",
      );
    if (rotateKey && process.env.POSTBOOK_DIRECTOR_KEY) {
      throw new PostbookError(
        "invalid_input",
        "POSTBOOK_DIRECTOR_KEY sets the key.",
        "Change or unset that, and restart the server.",
      );
    }
    if (host !== undefined && !areTokensRequired()) {
      process.stderr.write(`${warning("Warning: with --host, POSTBOOK_TOKENS_REQUIRED=false is ignored.")}\n`);
      delete process.env.POSTBOOK_TOKENS_REQUIRED;
    }
    if (rotateKey || (areTokensRequired() && !directorKey(home)))
      writeFileAtomic.sync(directorKeyPath(home), `${newToken()}\n`, { mode: 0o600 });
    const running = runningServer(home);
    if (running && host !== undefined && running.host !== host) {
      throw new PostbookError(
        "invalid_input",
        `A server is running already, and it is not offered on ${quoted(host)}.`,
        "End it with `postbook serve --stop`, which also ends the agents that it has launched.",
      );
    }
    if (running && running.version !== VERSION)
      throw new PostbookError(
        "store_newer",
        `The server that is running is Postbook ${running.version}, and this is ${VERSION}.`,
        "End it with `postbook serve --stop`, which also ends the agents that it has launched, and start it again.",
      );
    if (running)
      return show(
        command,
        linkTo(running.origin, home),
        ({ url }) => `Postbook is already serving at\n  ${accent(url)}`,
      );

    const signalled = stopSignal();
    const server = await (await import("../api/http/server.js")).startServer(door, { port, host });
    if (!areTokensRequired())
      process.stderr.write(
        `${warning("Warning: POSTBOOK_TOKENS_REQUIRED=false lets every user of this machine read all mail.")}\n`,
      );
    show(command, linkTo(server.origin, home), ({ url }) =>
      joined(
        "\n",
        `Postbook is serving. Open\n  ${accent(url)}`,
        "The link holds your key, so keep it to yourself. Ctrl-C stops the server.",
        host !== undefined &&
          `It is also a hub, in plain HTTP on ${host}: put TLS in front of it, and run \`postbook account create NAME\`.`,
      ),
    );
    await signalled;
    await server.stop();
  });
}
