import type { SessionList } from "../../operations/wake/list-sessions.js";
import type { SessionView } from "../../operations/wake/session-view.js";
import { bold, dim, warning } from "./style.js";
import { table } from "./table.js";
import { joined } from "./words.js";

function wakePath({ participation, waker }: SessionView): string {
  if (participation === "off") return dim("off");
  return participation === "turn_end" || !waker ? dim("only at a turn's end") : waker;
}

function trouble({ failure, error, deferred, obstacle }: SessionView): string {
  if (failure ?? error) return warning(`failed: ${failure ?? error}`);
  // The other columns show these.
  const isShown = obstacle === null || /^(working|at_prompt|interrupted|no_waker|disabled|paused)$/.test(obstacle);
  const cause = deferred ?? (isShown ? null : obstacle);
  return cause ? warning(`waiting: ${cause.replaceAll("_", " ")}`) : "";
}

export function renderSessions({ sessions, paused }: SessionList, agent?: string): string {
  const rows = sessions.map((session) => [
    bold(session.agent),
    session.harness,
    session.activity ?? "-",
    wakePath(session),
    String(session.unread),
    trouble(session),
  ]);
  return joined(
    "\n",
    rows.length > 0
      ? table(["AGENT", "HARNESS", "STATE", "WOKEN BY", "UNREAD", ""], rows).join("\n")
      : `No session${agent ? ` of ${agent}` : ""} is running.`,
    agent && sessions[0] && `To wake it: postbook wake now ${sessions[0].agent}`,
    paused && warning("Waking is paused: postbook wake resume"),
  );
}

export function renderWaking({ session: { agent, participation, waker } }: { session: SessionView }): string {
  if (participation === "off") return `${agent} is not woken for the rest of this session.`;
  if (participation === "tmux") return `${agent} is woken by keystrokes, when it is idle and its input is empty.`;
  return waker
    ? `${agent} is woken when it is idle.`
    : `${agent} may be woken, but has no waker. \`postbook doctor\` says why.`;
}
