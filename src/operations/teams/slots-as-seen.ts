import { LIMITS } from "../../limits.js";
import { someOf } from "../../phrases.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import { requireAsSeen } from "../as-seen.js";
import type { Context } from "../context.js";
import { TEXTS } from "../input/fields.js";
import { requireTeam } from "./team.js";

export const SLOT_NAMES = { ...TEXTS, maxItems: LIMITS.teamSlots } as const;

export const IF_SLOTS = {
  ...SLOT_NAMES,
  description: "Only if the team exists, and these are still its slots",
} as const;

export function requireTeamAsSeen(name: string, seen: string[] | undefined, { tables }: Context): void {
  if (!seen) return;
  const team = requireTeam(name, tables);
  const slots = teams.slotsOf(tables, team.id).map(({ agent }) => roster.nameOf(tables, agent));
  requireSlotsAsSeen(seen, slots, `The slots of ${team.name}`);
}

/** Their order does not count. `which` starts the refusal, as in "The slots of crew". */
export function requireSlotsAsSeen(seen: string[] | undefined, present: string[], which: string): void {
  const names = present.toSorted();
  requireAsSeen(seen?.toSorted().join(), names.join(), `${which} are now ${names.length > 0 ? someOf(names) : "none"}`);
}
