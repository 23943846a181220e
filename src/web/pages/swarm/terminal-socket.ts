import { directorKey } from "../../data/access.js";
import type { Screen } from "./screen.js";

const RETRY_MILLISECONDS = 1000;
/** A long paste goes in parts, since the server limits a message. */
const INPUT_PARTS = /[\s\S]{1,4096}/gu;
const FULL_RESET = "\u001bc";

export type Attachment = "connecting" | "attached" | "lost" | "ended";

function openSocket(id: string): WebSocket {
  const address = new URL(`api/v1/terminals/${id}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const key = btoa(directorKey() ?? "")
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  return Object.assign(new WebSocket(address, ["postbook", `bearer.${key}`]), { binaryType: "arraybuffer" });
}

/** Ties a screen to a launch's terminal, again after every break. Returns the way to detach. */
export function attach(id: string, screen: Screen, report: (state: Attachment) => void): () => void {
  let socket: WebSocket;
  let retry: ReturnType<typeof setTimeout> | undefined;
  // Earlier output may ask the terminal questions, and answering them again would type into the program.
  let hasCaughtUp = false;

  const tell = (message: object): void => {
    if (hasCaughtUp && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
  const takeSize = (): void => {
    const room = screen.room();
    if (room) tell({ type: "resize", ...room });
  };
  const catchUp = async (recent: Uint8Array): Promise<void> => {
    void screen.write(FULL_RESET);
    await screen.write(recent);
    if (socket.readyState !== WebSocket.OPEN) return;
    hasCaughtUp = true;
    takeSize();
    report("attached");
  };
  const connect = (): void => {
    let isFirstOutput = true;
    hasCaughtUp = false;
    socket = openSocket(id);
    socket.onmessage = ({ data }) => {
      if (typeof data !== "string") {
        void (isFirstOutput ? catchUp(new Uint8Array(data)) : screen.write(new Uint8Array(data)));
        isFirstOutput = false;
        return;
      }
      const message = JSON.parse(data);
      if (message.type === "size") screen.resize(message);
      if (message.type === "exit") socket.onclose = () => report("ended");
    };
    socket.onclose = () => {
      report("lost");
      retry = setTimeout(connect, RETRY_MILLISECONDS);
    };
  };

  screen.terminal.onData((typed) => {
    for (const [data] of typed.matchAll(INPUT_PARTS)) tell({ type: "input", data });
  });
  // Of several viewers, the one that was used last sets the size.
  screen.terminal.textarea?.addEventListener("focus", takeSize);
  screen.onRoomChange = takeSize;
  connect();
  return () => {
    clearTimeout(retry);
    Object.assign(socket, { onmessage: null, onclose: null }).close();
  };
}
