import { basename } from "node:path";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import { nameFromFolder } from "../agents/names.js";
import { ensureAgent } from "../agents/register.js";
import type { DecisionContext, SessionDescription } from "../context.js";
import { internal } from "../operation.js";
import { refuseTakeover } from "../teams/team.js";
import { bind, end, openSession } from "./binding.js";
import { wasLaunchedAs } from "./launched.js";
import { seatOf, vacantAgent } from "./seat.js";

interface Choice {
  id: string;
  drafts: Draft[];
}

/** Gives a session its agent at its first call: the one that it had, that `POSTBOOK_AGENT` names, or an automatic one. */
export const join = internal("join", (_input: undefined, context): Draft[] => {
  const { tables, fixedName } = context;
  const session = context.session as SessionDescription;
  const current = openSession(tables, session.key);
  if (current && fixedName === undefined) return [];

  const before = current ? undefined : predecessor(session, context);
  const ending = before?.ended_at === null ? [end(before, "succeeded")] : [];
  const former = before ?? (current ? undefined : resumable(session, context));
  // A slot stays with the conversation that the director gave it to, whatever the environment says.
  const staysOn = former && (fixedName === undefined || teams.slotOf(tables, former.agent));
  const { id, drafts } = staysOn ? { id: former.agent, drafts: [] } : choose(session, context);
  if (!staysOn && id !== current?.agent && !wasLaunchedAs(id, context)) refuseTakeover(id, tables);
  return [...ending, ...drafts, ...bind(session, id, context)];
});

function isFree({ agent, end_reason }: sessions.Session, { tables }: DecisionContext): boolean {
  return end_reason !== "displaced" && end_reason !== "unclaimed" && sessions.openOf(tables, agent).length === 0;
}

/** The session that the same program had before its conversation was cleared. */
function predecessor(
  { harness, process, succeeds }: SessionDescription,
  context: DecisionContext,
): sessions.Session | undefined {
  const { tables } = context;
  if (succeeds !== undefined && succeeds !== "process") return openSession(tables, succeeds);
  const last = process && sessions.latestInProcess(tables, harness, process);
  if (!last) return undefined;
  // One process may hold many sessions, in many folders, so an ended one counts only in the same worktree.
  if (last.ended_at === null) return succeeds ? last : undefined;
  return isFree(last, context) && roster.byId(tables, last.agent)?.worktree === context.place?.worktree
    ? last
    : undefined;
}

/** The ended session that this conversation was last held in, if its agent is free. */
export function resumable(
  { conversation }: SessionDescription,
  context: DecisionContext,
): sessions.Session | undefined {
  const last = sessions.ofConversation(context.tables, conversation);
  return last && isFree(last, context) ? last : undefined;
}

function choose(session: SessionDescription, context: DecisionContext): Choice {
  const { tables, fixedName } = context;
  if (fixedName !== undefined) return ensureAgent(fixedName, context);
  const seat = seatOf(session, context);
  const vacant = vacantAgent(seat, context);
  if (vacant) return { id: vacant.id, drafts: [] };
  const id = context.newId();
  const folder = basename(context.place?.worktree ?? "");
  const name = nameFromFolder(folder, "agent", (taken) => !!roster.byName(tables, taken));
  return { id, drafts: [{ type: "agent.registered", id, data: { name, ...(seat && { seat }), automatic: true } }] };
}
