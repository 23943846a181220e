import * as repositories from "../../projections/repositories.js";
import * as teams from "../../projections/teams.js";
import { type AgentView, agentView } from "../agents/agent-view.js";
import type { QueryContext } from "../context.js";
import { TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { requireTeam } from "./team.js";

/** The slot's agent, with the repository, folder and harness that the slot asks for. */
export type SlotView = AgentView & { folder: string | null };

export interface TeamView extends teams.Team {
  slots: SlotView[];
}

export function teamView(team: teams.Team, context: QueryContext): TeamView {
  const slots = teams.slotsOf(context.tables, team.id).map(({ agent, repository, folder, harness }) => {
    const view = agentView(agent, context);
    const repo = repositories.nameOf(context.tables, repository) ?? view.repo;
    return { ...view, repo, folder, harness: harness ?? view.harness };
  });
  return { ...team, slots: slots.sort((left, right) => (left.name < right.name ? -1 : 1)) };
}

export const listTeams = query({
  name: "list_teams",
  description: "Teams and their slots.",
  access: "anyone",
  openTo: ["session", "reader"],
  fields: { team: TEXT },

  run({ team }, context): { teams: TeamView[] } {
    const chosen = team === undefined ? teams.all(context.tables) : [requireTeam(team, context.tables)];
    return { teams: chosen.map((each) => teamView(each, context)) };
  },
});
