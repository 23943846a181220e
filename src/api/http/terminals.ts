import type { IncomingMessage, Server } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import type { Door } from "../../bus/door.js";
import { PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import type { Supervisor } from "../../swarm/supervisor.js";
import type { Terminal } from "../../swarm/terminal.js";
import { authenticate, requirePrincipal } from "./credentials.js";
import { STATUS } from "./failures.js";
import { requireLoopback, requireOwnOrigin, requireRole } from "./permissions.js";
import { API } from "./route.js";

const NOT_RUNNING = 4404;
const MOST_BUFFERED_BYTES = 2 * 1024 * 1024;
const MOST_CELLS = 1000;
const RECHECK_MILLISECONDS = 5000;

/** A browser cannot set a header here, so it names the key as a subprotocol, which stays out of the address. */
async function admit(request: IncomingMessage, door: Door): Promise<void> {
  requireOwnOrigin(request);
  const [, encoded] = /(?:^|,\s*)bearer\.([\w-]+)/.exec(request.headers["sec-websocket-protocol"] ?? "") ?? [];
  requireRole(
    await (encoded
      ? requirePrincipal(Buffer.from(encoded, "base64url").toString(), door)
      : authenticate(request, door)),
    ["director"],
  );
  requireLoopback(request);
}

function obey(terminal: Terminal, viewer: WebSocket, { type, data, cols, rows }: Record<string, unknown>): void {
  const isSize = (cells: unknown): cells is number =>
    Number.isInteger(cells) && (cells as number) > 1 && (cells as number) <= MOST_CELLS;
  if (type === "input" && typeof data === "string") terminal.typeFrom(viewer, data);
  if (type === "resize" && isSize(cols) && isSize(rows)) terminal.resize(cols, rows);
}

function attach(socket: WebSocket, terminal: Terminal): void {
  const drawing = Buffer.from(terminal.screen.drawing());
  // A viewer that falls behind is dropped, and gets the screen when it comes back.
  const onOutput = (text: string): void =>
    socket.bufferedAmount > MOST_BUFFERED_BYTES + drawing.length ? socket.terminate() : socket.send(Buffer.from(text));
  const onSize = (size: object): void => socket.send(JSON.stringify({ type: "size", ...size }));
  const onExit = (): void => {
    socket.send(JSON.stringify({ type: "exit" }));
    socket.close();
  };
  onSize(terminal.screen.size);
  socket.send(drawing);
  terminal.viewers.add(socket);
  terminal.events.on("output", onOutput);
  terminal.events.on("size", onSize);
  terminal.events.on("exit", onExit);
  socket.on("close", () => {
    terminal.viewers.delete(socket);
    terminal.events.off("output", onOutput);
    terminal.events.off("size", onSize);
    terminal.events.off("exit", onExit);
  });
}

function takeInput(socket: WebSocket, terminal: Terminal): void {
  socket.on("message", (message) => {
    try {
      obey(terminal, socket, JSON.parse(String(message)));
    } catch {
      socket.close(1007, "Send JSON: input with data, or resize with cols and rows.");
    }
  });
}

/** Serves each launch's terminal over a WebSocket, to the director alone. Returns the way to drop every viewer. */
export function serveTerminals(server: Server, supervisor: Supervisor, door: Door): () => void {
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: LIMITS.bodyBytes,
    handleProtocols: (offered) => offered.has("postbook") && "postbook",
  });
  server.on("upgrade", async (request: IncomingMessage, connection: Duplex, head: Buffer) => {
    connection.on("error", () => {});
    try {
      await admit(request, door);
    } catch (error) {
      return void connection.end(
        `HTTP/1.1 ${STATUS[PostbookError.from(error).code]} Refused\r\nConnection: close\r\n\r\n`,
      );
    }
    sockets.handleUpgrade(request, connection, head, (socket) => {
      // A key that has been rotated must not keep a shell.
      const recheck = setInterval(() => admit(request, door).catch(() => socket.terminate()), RECHECK_MILLISECONDS);
      socket.on("error", () => {}).on("close", () => clearInterval(recheck));
      const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
      const terminal = supervisor.terminalOf(pathname.replace(`${API}/terminals/`, ""));
      if (!terminal) return socket.close(NOT_RUNNING, "It is not running.");
      // A real terminal cannot take another size, so it names its own before the screen is drawn.
      const [cols, rows] = ["cols", "rows"].map((name) => Number(searchParams.get(name)));
      obey(terminal, socket, { type: "resize", cols, rows });
      takeInput(socket, terminal);
      terminal.screen.write("", () => socket.readyState === socket.OPEN && attach(socket, terminal));
    });
  });
  return () => {
    for (const socket of sockets.clients) socket.terminate();
  };
}
