import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import type { DecisionContext, SessionDescription } from "../context.js";

export const TERMINAL = "terminal";

/** An automatic agent belongs to one harness in one worktree, so start order never swaps mailboxes. */
export function seatOf({ harness, process }: SessionDescription, { place }: DecisionContext): string | undefined {
  return harness === TERMINAL || !place ? undefined : `${harness}:${process?.machine ?? ""}:${place.worktree}`;
}

/** The agent with this seat that no session holds. One that was given a name comes before the others. */
export function vacantAgent(seat: string | undefined, { tables }: DecisionContext): roster.Agent | undefined {
  const vacant = roster
    .all(tables)
    .filter(
      (agent) =>
        agent.seat === seat && !teams.slotOf(tables, agent.id) && sessions.openOf(tables, agent.id).length === 0,
    );
  return vacant.find((agent) => !agent.is_automatic) ?? vacant[0];
}
