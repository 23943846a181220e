import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import * as threads from "../../projections/threads.js";
import type { DecisionContext, SessionDescription } from "../context.js";

export const TERMINAL = "terminal";

/** An automatic agent belongs to one harness in one worktree, so start order never swaps mailboxes. */
export function seatOf({ harness, process }: SessionDescription, { place }: DecisionContext): string | undefined {
  return harness === TERMINAL || !place ? undefined : `${harness}:${process?.machine ?? ""}:${place.worktree}`;
}

/** The agent with this seat that no session holds: first one with work to resume, then one that was given a name. */
export function vacantAgent(seat: string | undefined, { tables }: DecisionContext): roster.Agent | undefined {
  const vacant = roster
    .all(tables)
    .filter(
      ({ id, ...agent }) =>
        agent.seat === seat &&
        !agent.is_retired &&
        !teams.slotOf(tables, id) &&
        sessions.openOf(tables, id).length === 0,
    );
  return (
    vacant.find(({ id }) => threads.openWorkCount(tables, id) > 0) ??
    vacant.find((agent) => !agent.is_automatic) ??
    vacant[0]
  );
}
