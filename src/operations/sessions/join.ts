import { basename } from "node:path";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { nameFromFolder } from "../agents/names.js";
import { ensureAgent } from "../agents/register.js";
import type { DecisionContext, SessionDescription } from "../context.js";
import { internal } from "../operation.js";
import { refuseSlot } from "../teams/team.js";
import { bind, openSession } from "./binding.js";
import { seatOf, vacantAgent } from "./seat.js";

/** Gives a session its agent at its first call: the one that `POSTBOOK_AGENT` names, or an automatic one. */
export const join = internal("join", (_input: undefined, context): Draft[] => {
  const session = context.session as SessionDescription;
  if (context.fixedName === undefined && openSession(context.tables, session.key)) return [];
  const { id, drafts } =
    context.fixedName === undefined ? automaticAgent(session, context) : ensureAgent(context.fixedName, context);
  refuseSlot(id, context.tables);
  return [...drafts, ...bind(session, id, context)];
});

function automaticAgent(session: SessionDescription, context: DecisionContext): { id: string; drafts: Draft[] } {
  const seat = seatOf(session, context);
  const vacant = vacantAgent(seat, context);
  if (vacant) return { id: vacant.id, drafts: [] };

  const id = context.newId();
  const folder = basename(context.place?.worktree ?? "");
  const name = nameFromFolder(folder, "agent", (taken) => !!roster.byName(context.tables, taken));
  return { id, drafts: [{ type: "agent.registered", id, data: { name, ...(seat && { seat }), automatic: true } }] };
}
