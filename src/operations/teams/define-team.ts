import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import { newName } from "../agents/names.js";
import { nextWorkItem } from "../agents/prose-change.js";
import type { DecisionContext } from "../context.js";
import { FLAG, LABEL, OR_EMPTY, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { type TeamView, teamView } from "./list-teams.js";
import { SLOT, type SlotInput, SlotSetter } from "./slot.js";
import { IF_SLOTS, requireTeamAsSeen } from "./slots-as-seen.js";
import { requireTeam } from "./team.js";

export const defineTeam = command({
  name: "define_team",
  description: "Make a team or change it. With replace, the slots that are not listed leave it.",
  access: "director",
  fields: {
    name: TEXT,
    work_item: { ...LABEL, ...OR_EMPTY },
    slots: { type: "array", items: SLOT, maxItems: LIMITS.teamSlots },
    replace: FLAG,
    if_slots: IF_SLOTS,
  },
  required: ["name"],
  usesPlace: () => "any",
  surveys: ({ slots = [] }) => ({ folders: slots.flatMap(({ repo }) => repo ?? []) }),
  settles: true,

  decide({ name, work_item, slots = [], replace, if_slots }, context): Draft[] {
    requireTeamAsSeen(name, if_slots, context);
    requireDistinct(slots, context);
    const { id: team, drafts } = ensureTeam(newName(name), work_item, context);
    const setter = new SlotSetter(team, context);
    for (const slot of slots) setter.set(slot);
    const leaving = teams.slotsOf(context.tables, team).filter(({ agent }) => replace && !setter.agents.has(agent));
    return [
      ...drafts,
      ...setter.drafts,
      ...leaving.map(({ agent }): Draft => ({ type: "team.slot_removed", data: { team, agent } })),
    ];
  },

  result: (_events, { name }, context): { team: TeamView } => ({
    team: teamView(requireTeam(name, context.tables), context),
  }),
});

function ensureTeam(
  name: string,
  given: string | undefined,
  { tables, newId }: DecisionContext,
): { id: string; drafts: Draft[] } {
  const known = teams.idOfName(tables, name);
  const team = teams.all(tables).find(({ id }) => id === known);
  const work_item = nextWorkItem(given, team?.work_item ?? null);
  if (known) {
    return {
      id: known,
      drafts: team?.work_item === work_item ? [] : [{ type: "team.changed", data: { team: known, work_item } }],
    };
  }
  const id = newId();
  return { id, drafts: [{ type: "team.created", id, data: { name, work_item } }] };
}

function requireDistinct(slots: SlotInput[], { tables }: DecisionContext): void {
  const names = slots.map(({ name }) => newName(name)).map((name) => roster.byName(tables, name)?.name ?? name);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw new PostbookError("invalid_input", `Two slots are named ${twice}.`, "Give each its own name.");
}
