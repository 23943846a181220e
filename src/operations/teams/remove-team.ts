import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import * as teams from "../../projections/teams.js";
import { requireAgent, tidyName } from "../agents/names.js";
import { TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { IF_SLOTS, requireTeamAsSeen } from "./slots-as-seen.js";
import { requireTeam } from "./team.js";

export const removeTeam = command({
  name: "remove_team",
  description: "Remove a team, or one of its slots. The agents and their mail stay, as ordinary agents.",
  access: "director",
  fields: { team: TEXT, slot: TEXT, if_slots: IF_SLOTS },
  required: ["team"],

  decide(input, context): Draft[] {
    const { tables } = context;
    const team = requireTeam(input.team, tables);
    requireTeamAsSeen(input.team, input.if_slots, context);
    if (input.slot === undefined) return [{ type: "team.removed", data: { team: team.id } }];
    const agent = requireAgent(tables, input.slot);
    if (teams.slotOf(tables, agent.id)?.team === team.id)
      return [{ type: "team.slot_removed", data: { team: team.id, agent: agent.id } }];
    throw new PostbookError(
      "not_found",
      `${agent.name} is no slot of ${team.name}.`,
      "`postbook team list` shows the slots.",
    );
  },

  result: (_events, { team, slot }): { removed: string } => ({ removed: tidyName(slot ?? team) }),
});
