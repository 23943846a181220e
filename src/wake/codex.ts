import type { Courier } from "./courier.js";
import { runProgram } from "./program.js";

/** Codex keeps a queued message through a busy turn, a dialog, an Esc and even a restart. */
export function queueCourier(thread: string): Courier {
  return {
    path: "queue",
    async deliver(notice) {
      await runProgram("codex", ["queue", "--thread", thread, "--message", notice]);
      return "stored";
    },
  };
}
