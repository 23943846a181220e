import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import { tidyName } from "../agents/names.js";
import { ensureAgent } from "../agents/register.js";
import type { DecisionContext, SessionDescription } from "../context.js";
import { internal } from "../operation.js";
import { bind, type Choice, end, openSession } from "./binding.js";
import { ownAgent } from "./come-back.js";
import { isOutOfReach } from "./launched.js";
import { blankAgent, inherit } from "./seat.js";

/** Gives a session its agent at its first call: the one that it had, that `POSTBOOK_AGENT` names, or an automatic one. */
export const join = internal("join", (_input: undefined, context): Draft[] => {
  const { tables, fixedName } = context;
  const session = context.session as SessionDescription;
  const current = openSession(tables, session.key);
  const named = fixedName === undefined ? undefined : roster.idOf(tables, tidyName(fixedName));
  const denied = named && isOutOfReach(named, context) ? named : undefined;
  const asked = denied ? undefined : fixedName;
  if (current && (asked === undefined || current.agent === named)) return [];

  const before = current ? undefined : predecessor(session, context);
  const ending = before?.ended_at === null ? [end(before, "succeeded")] : [];
  const former = current ? undefined : formerAgent(session, before, context);
  const { id, drafts, arrival } = choose();
  return [...ending, ...drafts, ...bind(session, id, context, arrival)];

  function choose(): Choice {
    // A slot stays with the conversation that the director gave it to, whatever the environment says.
    if (former && teams.slotOf(tables, former.id)) return former;
    // A conversation that comes back under its own name makes a session that only guessed at it give way.
    if (former && former.id === named && !former.arrival) return former;
    if (asked !== undefined) return ensureAgent(asked, context);
    if (denied) return { ...(former ?? blankAgent(session, context)), arrival: { ...former?.arrival, denied } };
    return former ?? (session.isResumed ? undefined : inherit(session, context)) ?? blankAgent(session, context);
  }
});

function formerAgent(
  session: SessionDescription,
  before: sessions.Session | undefined,
  context: DecisionContext,
): Choice | undefined {
  const isSameAgent = before?.agent === sessions.agentOfConversation(context.tables, session.conversation);
  const carried = before && { id: before.agent, drafts: [], ...(before.guess && { arrival: { guess: before.guess } }) };
  return (carried && isSameAgent ? undefined : ownAgent(session, context)) ?? carried;
}

/** The session that the same program had before its conversation was cleared. */
function predecessor(
  { harness, process, succeeds, isShared, terminal }: SessionDescription,
  { tables, place, presence }: DecisionContext,
): sessions.Session | undefined {
  if (succeeds !== undefined && succeeds !== "process") return openSession(tables, succeeds);
  // In a shared process, the last session may be another terminal's.
  const last =
    process && (!isShared || terminal) ? sessions.latestInProcess(tables, harness, process, terminal) : undefined;
  if (!last) return undefined;
  // There, a conversation that is left in the middle of a turn goes on by itself.
  if (last.ended_at === null && terminal) return presence.activityOf(last.id).state === "busy" ? undefined : last;
  if (last.ended_at === null) return succeeds ? last : undefined;
  // One process may hold many sessions, in many folders, so an ended one counts only in the same worktree.
  const isFree =
    last.end_reason !== "displaced" &&
    last.end_reason !== "unclaimed" &&
    sessions.openOf(tables, last.agent).length === 0;
  return isFree && roster.byId(tables, last.agent)?.worktree === place?.worktree ? last : undefined;
}
