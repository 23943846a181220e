import type { AgentView } from "../../operations/agents/agent-view.js";
import type { IdentityView } from "../../operations/agents/identity-view.js";
import type { AgentList } from "../../operations/agents/list-agents.js";
import { bold, dim, good, warning } from "./style.js";
import { details, table } from "./table.js";
import { ago, count, folder, joined, oneLine, wrapped } from "./words.js";

export function agentState({ retired, online, liveness, status, activity, last_seen }: AgentView): string {
  if (retired) return dim("retired");
  if (!online) return dim(`offline, ${ago(last_seen)}`);
  if (activity === "asking") return warning("at a permission prompt");
  if (activity === "failed" || activity === "interrupted") return warning(activity);
  if (activity) return good(activity === "busy" ? "working" : status === "waiting" ? status : activity);
  return liveness === "alive" ? good(status) : `${status}, unverified`;
}

function doing({ task, work_item }: AgentView): string {
  return oneLine(joined(" ", task, work_item && `(${work_item})`));
}

function facts(agent: AgentView): Record<string, string | null> {
  return {
    status: joined(": ", agent.status, doing(agent)),
    team: agent.team,
    role: agent.role,
    charter: agent.charter,
    repo: agent.repo && joined(" on ", agent.repo, agent.branch),
    worktree: agent.worktree && folder(agent.worktree),
  };
}

export function renderAgent({ agent }: { agent: AgentView }): string {
  return `${bold(agent.name)}\n${details(facts(agent))}`;
}

export function renderIdentity({ agent, unread, pending, home }: IdentityView): string {
  const mail = `${unread} unread, ${pending} open`;
  return `You are ${bold(agent.name)}.\n${details({ ...facts(agent), mail, home: folder(home) })}`;
}

export function renderAgents({ agents, long_offline, you }: AgentList): string {
  const hidden = long_offline && dim(`${count(long_offline, "agent")} offline for over a week; --all shows them.`);
  if (agents.length === 0)
    return hidden || "No agents yet. `postbook claim NAME` makes one, and so does a first call over MCP.";
  const [heading, ...rows] = table(
    ["  NAME", "STATE", "HARNESS", "REPO", "BRANCH", "WORKTREE"],
    agents.map((agent) => [
      `${agent.name === you ? "*" : " "} ${bold(agent.name)}`,
      agentState(agent),
      agent.harness ?? "-",
      agent.repo ?? "-",
      agent.branch ?? "-",
      agent.worktree ? folder(agent.worktree) : "-",
    ]),
  );
  const lines = agents.map((agent, index) => {
    const about = joined(": ", joined(" in ", agent.role, agent.team && `team:${agent.team}`), doing(agent));
    return joined("\n", rows[index], about && `    ${wrapped(about, 4)}`);
  });
  return joined("\n", heading, ...lines, hidden);
}
