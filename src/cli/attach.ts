import type { Command } from "commander";
import WebSocket from "ws";
import { API } from "../api/http/route.js";
import { PostbookError } from "../errors.js";
import { sleep } from "../machine/clock.js";
import { directorKey } from "../machine/director-key.js";
import { tidyName } from "../operations/agents/names.js";
import { listLaunches } from "../operations/catalog.js";
import { asDirector } from "./perform.js";
import { ensureServer } from "./server-process.js";

const DETACH_KEY = "\x1d";
/** Leaves the alternate screen, frees the scrolling, shows the cursor, and ends mouse reports, bracketed paste, extended keys and line drawing. */
const RESTORE =
  "\x1b[?1049l\x1b7\x1b[r\x1b8\x1b(B\x0f\x1b>\x1b[4l\x1b[?7h\x1b[?25h\x1b[0 q\x1b[?1l\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?1006l\x1b[?2004l\x1b[?2031l\x1b[<16u\x1b[>4m\x1b[0m";
/** So long the line that says how to detach stays, before the program's screen takes its place. */
const GREETING_MILLISECONDS = 800;

export function attach(name: string, _options: object, command: Command): Promise<void> {
  return asDirector(command, async (call, door) => {
    const launch = (await call(listLaunches, {})).launches.find(({ agent, pid }) => agent === tidyName(name) && pid);
    if (!launch)
      throw new PostbookError(
        "not_found",
        `Postbook is not running ${tidyName(name)}.`,
        "`postbook swarm list` shows what it runs, and `postbook recordings` what it has run.",
      );
    const { origin } = await ensureServer(door.home.path);
    const { columns = 0, rows = 0 } = process.stdout;
    const socket = new WebSocket(`${origin}${API}/terminals/${launch.id}?cols=${columns}&rows=${rows}`, {
      headers: { authorization: `Bearer ${directorKey(door.home.path)}` },
    });
    process.stderr.write(`Attached to ${launch.agent}. Ctrl-] detaches.\n`);
    process.stderr.write(`\n${await connectTerminal(socket)}\n`);
  });
}

/** Ties this terminal to the socket, and resolves with the words for how that ended. */
function connectTerminal(socket: WebSocket): Promise<string> {
  const { stdin, stdout } = process;
  const send = (message: object): void => socket.send(JSON.stringify(message));
  const resize = (): void => send({ type: "resize", cols: stdout.columns, rows: stdout.rows });
  let outcome = "The connection has closed.";
  // The screen is drawn from the top left corner. What was there scrolls away, and is not lost.
  let output: Promise<unknown> = stdout.isTTY
    ? sleep(GREETING_MILLISECONDS).then(() => stdout.write(`${"\n".repeat(stdout.rows)}\x1b[H`))
    : Promise.resolve();
  return new Promise<string>((resolve, reject) => {
    socket.on("error", ({ message }) =>
      reject(
        new PostbookError(
          "unauthorized",
          `The terminal is out of reach: ${message}.`,
          "It needs the key that the server was started with.",
        ),
      ),
    );
    socket.on("close", () => output.then(() => resolve(outcome)));
    socket.on("message", (data: Buffer, isBinary) => {
      if (isBinary) output = output.then(() => stdout.write(data));
      else if (JSON.parse(String(data)).type === "exit") outcome = "It has exited.";
    });
    socket.on("open", () => {
      stdin.setRawMode?.(true);
      stdout.on("resize", resize);
      stdin.setEncoding("utf8").on("data", (keys: string) => {
        const [data, ...after] = keys.split(DETACH_KEY);
        send({ type: "input", data });
        if (after.length === 0) return;
        outcome = "Detached. It keeps running.";
        socket.close();
      });
    });
  }).finally(() => {
    stdin.setRawMode?.(false);
    stdin.destroy();
    if (stdout.isTTY) stdout.write(RESTORE);
  });
}
