import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import { FLAG, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { requireTeam } from "../teams/team.js";
import { type AgentView, agentView, isForgotten } from "./agent-view.js";
import { placeForRepo, requireRepository } from "./placement.js";

export interface AgentList {
  /** Those who are online come first. */
  agents: AgentView[];
  /** How many were left out for having been offline for a week. */
  long_offline?: number;
  you: string | null;
  unread: number;
}

export const listAgents = query({
  name: "list_agents",
  description: "Who you can write to: each agent's repository, branch, task and whether it is online.",
  access: "anyone",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 3, effect: "reads" },
  fields: {
    repo: { ...TEXT, description: "Name, or . for yours" },
    team: TEXT,
    all: { ...FLAG, description: "Also the long offline" },
  },
  usesPlace: placeForRepo,

  run(input, context): AgentList {
    const { tables, actor } = context;
    const repository = input.repo === undefined ? undefined : requireRepository(input.repo, context);
    const team = input.team === undefined ? undefined : requireTeam(input.team, tables).id;
    const everyone = roster
      .all(tables)
      .filter((agent) => repository === undefined || agent.repository === repository)
      .filter((agent) => team === undefined || teams.slotOf(tables, agent.id)?.team === team)
      .filter((agent) => input.all || !agent.is_retired);
    const agents = everyone
      .filter((agent) => input.all || team || !isForgotten(agent, context))
      .map((agent) => agentView(agent.id, context))
      .sort((left, right) => Number(right.online) - Number(left.online) || (left.name < right.name ? -1 : 1));
    return {
      agents,
      ...(agents.length < everyone.length && { long_offline: everyone.length - agents.length }),
      you: roster.byId(tables, actor.id)?.name ?? null,
      unread: inbox.unreadCount(tables, actor.id),
    };
  },
});
