import { once } from "node:events";
import { writeSync } from "node:fs";
import { connect } from "node:net";
import type { Courier, Waking } from "../waking.js";
import { observeClaudeCode, refusesInbound, showsDialog } from "./observe.js";

const TIMEOUT_MILLISECONDS = 5000;

const barrier: Courier["barrier"] = async (session) => {
  const pid = session.process?.pid;
  if (refusesInbound(process.env.CLAUDE_PROJECT_DIR ?? process.cwd(), pid)) return "harness_refuses";
  return showsDialog(pid) ? "input_not_empty" : undefined;
};

/** The session's own inbox socket. It gives no answer, so only the next hook shows that a notice arrived. */
function socketCourier(path: string, token: string | undefined): Courier {
  return {
    barrier,
    path: "socket",
    async deliver({ notice: content }) {
      const lines = [...(token ? [{ type: "auth", token }] : []), { type: "user", message: { role: "user", content } }];
      const socket = connect({ path, signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) }).on("error", () => {});
      socket.end(lines.map((line) => `${JSON.stringify(line)}\n`).join("")).resume();
      await once(socket, "finish");
      return "delivered";
    },
  };
}

/** A background hook that exits with 2 starts a turn with what it wrote to standard error. */
function rewakeCourier(): Courier {
  return {
    barrier,
    path: "rewake",
    async deliver({ notice }) {
      writeSync(2, `${notice}\n`);
      process.exitCode = 2;
      return "delivered";
    },
    isFinished: () => process.exitCode === 2,
  };
}

export const waking: Waking = {
  observe: observeClaudeCode,
  inServer() {
    // The session's own server may post to its socket in any permission mode, and the token is never stored.
    const { CLAUDE_CODE_MESSAGING_SOCKET: socket, CLAUDE_CODE_MESSAGING_TOKEN: token } = process.env;
    return socket ? socketCourier(socket, token) : undefined;
  },
  inBackground: rewakeCourier,
};
