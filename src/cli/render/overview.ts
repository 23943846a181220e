import type { AgentView } from "../../operations/agents/agent-view.js";
import type { Digest } from "../../operations/director/digest.js";
import type { Need } from "../../operations/director/need.js";
import type { Overview } from "../../operations/director/overview.js";
import { someOf } from "../../phrases.js";
import { shortId } from "../../projections/threads.js";
import { agentState } from "./agents.js";
import { accent, bold, dim, good, warning } from "./style.js";
import { aligned, clipped } from "./table.js";
import { ago, count, joined, oneLine, wrapped } from "./words.js";

const LISTED_AGENTS = 8;
const COMMAND_COLUMNS = 31;

export type Screen = Overview & { installed: boolean; looked_at: string | null };

function welcome(isInstalled: boolean): string {
  return `${bold("Welcome to Postbook")}, mail for your coding agents.

  ${isInstalled ? good("✓") : "1"}  Connect them:                ${accent("postbook install")}
  2  Restart them, and ask each:  ${accent('"Call whoami."')}
  3  Tell one:                    ${accent('"Ask the other agent what it is working on."')}

From then on, ${accent("postbook")} shows what needs you. ${accent("postbook --help")} has the rest.`;
}

function needLines({ kind, agent, text, subject, since, command }: Need): string {
  const mark = kind === "question" ? accent("?") : kind === "mail" ? dim("✉") : warning("!");
  return joined(
    "\n",
    `  ${mark} ${wrapped(joined(" ", agent && bold(agent), text), 4)}${since ? dim(` · ${ago(since)}`) : ""}`,
    subject && clipped(`    “${oneLine(subject)}”`),
    `    ${dim("→")} ${accent(command)}`,
  );
}

function agentRow(agent: AgentView): string[] {
  return [`    ${agent.name}`, agentState(agent), dim(agent.task ?? (agent.branch ? `on ${agent.branch}` : ""))];
}

function digestLines({
  repo,
  agents,
  messages,
  outcomes,
  outcomes_omitted,
  board_keys,
  crashed,
  guard_refusals,
}: Digest): string {
  const listed = agents.toSorted((left, right) => Number(right.online) - Number(left.online)).slice(0, LISTED_AGENTS);
  const line = (mark: string, text: string, command: string): string => {
    const next = `  ${dim("→")} ${accent(command)}`;
    return `${clipped(`    ${mark} ${oneLine(text)}`, COMMAND_COLUMNS, "pad")}${next}`;
  };
  return joined(
    "\n",
    `  ${bold(repo ?? "elsewhere")}${messages > 0 ? dim(` · ${count(messages, "message")}`) : ""}`,
    ...aligned(listed.map(agentRow)).map((row) => clipped(row)),
    agents.length > listed.length && line(" ", `and ${agents.length - listed.length} more`, "postbook agents"),
    ...outcomes.map(({ id, agent, status, subject }) =>
      line(
        status === "declined" ? warning("✗") : good("✓"),
        `${agent} ${status === "done" ? "finished" : status}: ${subject}`,
        `postbook thread ${shortId(id)}`,
      ),
    ),
    outcomes_omitted > 0 && line(" ", `and ${outcomes_omitted} earlier`, "postbook log --type work"),
    crashed.length > 0 && line(warning("✗"), `${someOf(crashed, 3)} died`, "postbook log --type session"),
    guard_refusals > 0 &&
      line(warning("✗"), `${count(guard_refusals, "change")} stopped by a reservation`, "postbook log --type guard"),
    board_keys.length > 0 && line(dim("▪"), `board: ${board_keys.join(", ")}`, "postbook log --type board"),
  );
}

export function renderOverview({ empty, installed, needs, looked_at, repositories, long_offline }: Screen): string {
  if (empty) return welcome(installed);
  return joined(
    "\n\n",
    needs.length > 0 ? joined("\n", bold("Needs you"), ...needs.map(needLines)) : `${good("✓")} Nothing needs you.`,
    repositories.length > 0
      ? `${bold(looked_at ? "Since you last looked" : "So far")}${looked_at ? dim(` · ${ago(looked_at)}`) : ""}\n${repositories.map(digestLines).join("\n\n")}`
      : dim("No agent is running, and nothing has happened since you last looked."),
    long_offline > 0 &&
      `${dim(`${count(long_offline, "agent")} offline for a week →`)} ${accent("postbook retire --offline-for 7d --dry-run")}`,
  );
}
