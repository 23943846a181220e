import { basename } from "node:path";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import * as threads from "../../projections/threads.js";
import { nameFromFolder } from "../agents/names.js";
import type { DecisionContext, SessionDescription } from "../context.js";
import type { Choice } from "./binding.js";

export const TERMINAL = "terminal";

type Sitter = Pick<SessionDescription, "harness"> & { process?: SessionDescription["process"] | null };

/** An automatic agent belongs to one harness in one worktree, so start order never swaps mailboxes. */
export function seatOf({ harness, process }: Sitter, { place }: DecisionContext): string | undefined {
  return harness === TERMINAL || !place ? undefined : `${harness}:${process?.machine ?? ""}:${place.worktree}`;
}

function vacantAgents(seat: string | undefined, { tables }: DecisionContext): roster.Agent[] {
  return roster
    .ofSeat(tables, seat)
    .filter(
      ({ id, is_retired }) => !is_retired && !teams.slotOf(tables, id) && sessions.openOf(tables, id).length === 0,
    );
}

/** Guesses at an agent of this seat that no session holds: first one with work to resume, then one that was given a name. */
export function inherit(session: Sitter, context: DecisionContext): Choice | undefined {
  const { tables, place } = context;
  const seat = seatOf(session, context);
  const vacant = vacantAgents(seat, context);
  const agent =
    vacant.find(({ id }) => threads.openWorkCount(tables, id) > 0) ??
    vacant.find(({ is_automatic }) => !is_automatic) ??
    vacant[0];
  if (!agent) return undefined;
  const isOther = ({ id, is_retired }: roster.Agent): boolean => id !== agent.id && !is_retired;
  const hasOthers =
    roster.ofSeat(tables, seat).some(isOther) ||
    roster
      .inWorktree(tables, place?.worktree)
      .some((other) => isOther(other) && sessions.latestOf(tables, other.id)?.harness === session.harness);
  return { id: agent.id, drafts: [], arrival: { guess: hasOthers ? "several" : "only" } };
}

/** An automatic agent that brings nothing of anyone else's: a new one, or one that was left unused. */
export function blankAgent(session: Sitter, context: DecisionContext): Choice {
  const { tables, place, newId } = context;
  const seat = seatOf(session, context);
  const unused = vacantAgents(seat, context).find(
    ({ id, is_automatic, role, charter_seq }) =>
      is_automatic &&
      role === null &&
      charter_seq === null &&
      !sessions.hasConversation(tables, id) &&
      inbox.list(tables, id, "all", 1).length + threads.openWorkCount(tables, id) === 0,
  );
  if (unused) return { id: unused.id, drafts: [] };
  const id = newId();
  const name = nameFromFolder(basename(place?.worktree ?? ""), "agent", (taken) => !!roster.byName(tables, taken));
  return { id, drafts: [{ type: "agent.registered", id, data: { name, ...(seat && { seat }), automatic: true } }] };
}
