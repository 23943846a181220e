import { PostbookError } from "../../errors.js";
import { type Draft, ofType } from "../../events/event.js";
import * as inbox from "../../projections/inbox.js";
import * as repositories from "../../projections/repositories.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import type * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import { type AgentView, agentView } from "../agents/agent-view.js";
import { requireAgent } from "../agents/names.js";
import type { Context } from "../context.js";
import { moveReservations } from "../files/handover.js";
import { FLAG, TEXT } from "../input/fields.js";
import { notice } from "../mail/notice.js";
import { command } from "../operation.js";
import { describeHolder, end, otherHolders } from "../sessions/binding.js";
import { requireSession } from "../sessions/require-session.js";

export interface Bound {
  agent: AgentView;
  /** The agent that the session acted as before, and the mail that it leaves unread there. */
  was?: { name: string; unread: number };
}

export const bindSlot = command({
  name: "bind_slot",
  description: "Make a running session act as a team's slot.",
  access: "director",
  fields: { slot: TEXT, session: { ...TEXT, description: "Its id, or the name that it acts under" }, force: FLAG },
  required: ["slot", "session"],
  settles: true,

  decide({ force, ...input }, context): Draft[] {
    const { tables } = context;
    const { id, name } = requireAgent(tables, input.slot);
    const slot = teams.slotOf(tables, id);
    if (!slot)
      throw new PostbookError("not_found", `${name} is no slot of a team.`, "Add it with `postbook team add`.");
    const session = requireSession(input.session, context);
    if (session.agent === id) return [];

    const former = roster.byId(tables, session.agent) as roster.Agent;
    const holders = otherHolders(tables, id, session.key);
    if (!force) requireFit(name, slot, holders[0], former, context);
    const { repository, worktree, branch } = former;
    const isLastSession = otherHolders(tables, former.id, session.key).length === 0;
    const body = `The director has made this session ${name}, of the team ${teams.nameOf(tables, slot.team)}. whoami shows your role and charter.`;
    return [
      { type: "session.bound", data: { session: session.id, agent: id, from: former.id } },
      ...holders.map((holder) => end(holder, "displaced")),
      ...(repository && worktree
        ? [{ type: "agent.moved", data: { agent: id, repository, worktree, branch } } as const]
        : []),
      // Otherwise the session would be stopped by the reservations that it made itself.
      ...(isLastSession ? moveReservations(reservations.heldBy(tables, former.id), { ...former, id }, context) : []),
      notice("slot", [id], `You are now ${name}`, body),
    ];
  },

  result(events, { slot }, context): Bound {
    const { tables } = context;
    const former = ofType(events, "session.bound")[0]?.data.from;
    return {
      agent: agentView(requireAgent(tables, slot).id, context),
      ...(former && { was: { name: roster.nameOf(tables, former), unread: inbox.unreadCount(tables, former) } }),
    };
  },
});

function requireFit(
  name: string,
  slot: teams.Slot,
  holder: sessions.Session | undefined,
  former: roster.Agent,
  { tables }: Context,
): void {
  const hint = "Choose another session, or insist with force (--force).";
  if (holder)
    throw new PostbookError("name_taken", `Another live session (${describeHolder(holder)}) acts as ${name}.`, hint);
  if (slot.repository === null || slot.repository === former.repository) return;
  const [wanted, found] = [slot.repository, former.repository].map((id) => repositories.nameOf(tables, id));
  throw new PostbookError("invalid_input", `${name} belongs in ${wanted}, and ${former.name} runs in ${found}.`, hint);
}
