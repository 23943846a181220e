import { once } from "node:events";
import { readFileSync, writeSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { claudeFolder } from "../harnesses/claude-code/paths.js";
import { parseJsonc } from "../jsonc.js";
import type { Courier } from "./courier.js";

const TIMEOUT_MILLISECONDS = 5000;
/** Claude Code's own record of a turn or a dialog lags behind the hook that announces it. */
const DIALOG_LAG_MILLISECONDS = 3000;

/** These files are hints from another program, and any of them may be absent or half written. */
function peek(path: string): Record<string, unknown> {
  try {
    return parseJsonc(readFileSync(path, "utf8"), path);
  } catch {
    return {};
  }
}

export function refusesInbound(project: string): boolean {
  const nearestFirst = [
    join(project, ".claude/settings.local.json"),
    join(project, ".claude/settings.json"),
    join(claudeFolder(), "settings.json"),
  ];
  return nearestFirst.map((path) => peek(path).crossSessionInbound).find(Boolean) === "refuse";
}

const SHARED: Pick<Courier, "obstacle" | "observe"> = {
  obstacle: async () =>
    refusesInbound(process.env.CLAUDE_PROJECT_DIR ?? process.cwd()) ? "harness_refuses" : undefined,

  // No hook fires when a dialog is answered or a person presses Esc.
  observe({ activity, since, process: harness }) {
    if (
      (activity !== "asking" && activity !== "busy") ||
      Date.now() - Date.parse(since ?? "") < DIALOG_LAG_MILLISECONDS
    )
      return undefined;
    const { status } = peek(join(claudeFolder(), "sessions", `${harness?.pid}.json`));
    return status === "idle" ? "interrupted" : status === "busy" && activity === "asking" ? status : undefined;
  },
};

/** The session's own inbox socket. It gives no answer, so only the next hook shows that a notice arrived. */
export function socketCourier(path: string, token: string | undefined): Courier {
  return {
    ...SHARED,
    path: "socket",
    async deliver(content) {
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
    ...SHARED,
    path: "rewake",
    async deliver(notice) {
      writeSync(2, `${notice}\n`);
      process.exitCode = 2;
      return "delivered";
    },
    isFinished: () => process.exitCode === 2,
  };
}
