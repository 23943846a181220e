import type { Bound } from "../../operations/teams/bind-slot.js";
import type { TeamView } from "../../operations/teams/list-teams.js";
import { bold, dim, good, warning } from "./style.js";
import { table } from "./table.js";
import { count, indent, joined } from "./words.js";

export function renderTeam({ team }: { team: TeamView }): string {
  const heading = joined(" ", bold(`team:${team.name}`), team.work_item && `(${team.work_item})`);
  if (team.slots.length === 0) return `${heading}\n  No slots yet: postbook team add ${team.name} NAME --repo FOLDER`;
  const [columns, ...rows] = table(
    ["  SLOT", "STATE", "ROLE", "REPO", "HARNESS"],
    team.slots.map(({ name, online, status, role, repo, harness }) => [
      `  ${bold(name)}`,
      online ? good(status) : dim("empty"),
      ...[role, repo, harness].map((text) => text ?? "-"),
    ]),
  );
  const lines = team.slots.map(({ charter }, index) => joined("\n", rows[index], charter && dim(indent(charter, 4))));
  return joined("\n", heading, columns, ...lines);
}

export function renderTeams({ teams }: { teams: TeamView[] }): string {
  return (
    teams.map((team) => renderTeam({ team })).join("\n\n") || "No teams yet. `postbook team create NAME` makes one."
  );
}

export function renderBound({ agent, was }: Bound): string {
  return joined(
    "\n",
    `${was ? `The session of ${was.name} now acts` : "That session already acts"} as ${bold(agent.name)}.`,
    was?.unread &&
      warning(`${was.name} still has ${count(was.unread, "unread message")}: postbook inbox --of ${was.name}`),
  );
}
