import { runProgram } from "../../machine/programs.js";
import type { Courier, Waking } from "../waking.js";
import { fateOf, terminalOf } from "./daemon.js";
import { observeCodex } from "./observe.js";

/** Codex keeps a queued message through a busy turn, a dialog, an Esc and even a restart. */
function queueCourier(thread: string, isUnderDaemon: boolean): Courier {
  return {
    path: "queue",
    async barrier({ activity }) {
      const fate = isUnderDaemon ? await fateOf(thread) : undefined;
      // A turn that is under way goes on without its terminal.
      return fate === "closed" && activity !== "busy" ? "gone" : fate && "no_terminal";
    },
    async deliver({ notice }) {
      await runProgram("codex", ["queue", "--thread", thread, "--message", notice]);
      return "stored";
    },
  };
}

export const waking: Waking = {
  observe: observeCodex,
  inProcess: ({ conversation = "", isShared = false }) => queueCourier(conversation, isShared),
  terminalOf,
};
