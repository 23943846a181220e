import { once } from "node:events";
import { writeSync } from "node:fs";
import { connect } from "node:net";
import { refusesInbound } from "../harnesses/claude-code/observe.js";
import type { Courier } from "./courier.js";

const TIMEOUT_MILLISECONDS = 5000;

const barrier: Courier["barrier"] = async (session) =>
  refusesInbound(process.env.CLAUDE_PROJECT_DIR ?? process.cwd(), session.process?.pid) ? "harness_refuses" : undefined;

/** The session's own inbox socket. It gives no answer, so only the next hook shows that a notice arrived. */
export function socketCourier(path: string, token: string | undefined): Courier {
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
export function rewakeCourier(): Courier {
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
