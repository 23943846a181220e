import { watchTerminal } from "../harnesses/codex/daemon.js";
import type { Courier } from "./courier.js";
import { runProgram } from "./program.js";

/** Codex keeps a queued message through a busy turn, a dialog, an Esc and even a restart. */
export function queueCourier(thread: string, isUnderDaemon: boolean): Courier {
  const look = isUnderDaemon ? watchTerminal(thread) : undefined;
  return {
    path: "queue",
    async barrier({ activity }) {
      const fate = await look?.();
      // A turn that is under way goes on without its terminal.
      return fate === "closed" && activity !== "busy" ? "gone" : fate && "no_terminal";
    },
    async deliver({ notice }) {
      await runProgram("codex", ["queue", "--thread", thread, "--message", notice]);
      return "stored";
    },
  };
}
