import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import { type IdentityView, identityView } from "../agents/identity-view.js";
import { newName, requireAgent, tidyName } from "../agents/names.js";
import type { DecisionContext, SessionDescription } from "../context.js";
import { moveReservations } from "../files/handover.js";
import { FLAG, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { refuseTakeover } from "../teams/team.js";
import { bind, describeHolder, end, mayHaveCleared, openSession, otherHolders } from "./binding.js";
import { isOutOfReach } from "./launched.js";
import { seatOf } from "./seat.js";

export const claim = command({
  name: "claim",
  description: "Register or resume a name, and act under it in this session.",
  access: "session",
  fields: { name: TEXT, force: FLAG },
  required: ["name"],
  usesPlace: () => "current",
  settles: true,

  decide(input, context): Draft[] {
    const name = newName(input.name);
    const agent = roster.byName(context.tables, name);
    if (keepsSlot(agent?.name === name ? agent : undefined, context)) return [];
    const session = claimingSession(name, context);
    // An agent's former name is free for anyone else to take.
    if (agent?.name !== name) return takeUnusedName(name, session, context);

    const own = openSession(context.tables, session.key);
    const isOwn = own?.agent === agent.id;
    const others = otherHolders(context.tables, agent.id, session.key);
    const cleared = isOwn ? [] : others.filter((holder) => mayHaveCleared(own, holder, context));
    const holders = others.filter((holder) => !cleared.includes(holder));
    if (holders[0] && !input.force && !isOwn) {
      throw new PostbookError(
        "name_taken",
        `Another live session (${describeHolder(holders[0])}) acts as ${name}.`,
        "Choose another name, or take this one over with force (--force).",
      );
    }
    return [
      ...cleared.map((holder) => end(holder, "succeeded")),
      ...(input.force ? holders.map((holder) => end(holder, "displaced")) : []),
      ...bind(session, agent.id, context),
      ...takeReservationsAlong(agent.id, context),
    ];
  },

  result: (_events, { name }, context): IdentityView => identityView(requireAgent(context.tables, name).id, context),
});

/** Only the director moves a session into a slot or out of one. */
function keepsSlot(wanted: roster.Agent | undefined, { tables, actor }: DecisionContext): boolean {
  const ownTeam = teams.teamOf(tables, actor.id);
  if (ownTeam && wanted?.id === actor.id) return true;
  if (wanted) refuseTakeover(wanted.id, tables);
  if (!ownTeam) return false;
  throw new PostbookError(
    "forbidden",
    `This session is ${roster.nameOf(tables, actor.id)} of the team ${ownTeam.name}, so it cannot take another name.`,
    "Carry on under that name, or ask `director` by mail.",
  );
}

function claimingSession(name: string, { session, fixedName, tables, actor }: DecisionContext): SessionDescription {
  if (!session) {
    throw new PostbookError(
      "invalid_input",
      "There is no session to bind a name to.",
      "Use `register` and `as` instead.",
    );
  }
  if (fixedName === undefined || tidyName(fixedName) === name) return session;
  const fixed = roster.idOf(tables, tidyName(fixedName));
  if (fixed && fixed !== actor.id && isOutOfReach(fixed, { tables })) return session;
  throw new PostbookError(
    "forbidden",
    `POSTBOOK_AGENT fixes this session's name, so a claim of ${name} would have no effect.`,
    "Unset or change POSTBOOK_AGENT, or use `postbook rename`.",
  );
}

/** What a session has reserved under a made-up name would otherwise stop it under its real one. */
function takeReservationsAlong(id: string, context: DecisionContext): Draft[] {
  const former = roster.byId(context.tables, context.actor.id);
  if (!former?.is_automatic || former.id === id) return [];
  return moveReservations(reservations.heldBy(context.tables, former.id), { ...former, id }, context);
}

function takeUnusedName(name: string, session: SessionDescription, context: DecisionContext): Draft[] {
  const current = openSession(context.tables, session.key);
  const agent = current && roster.byId(context.tables, current.agent);
  if (current && agent?.is_automatic && sessions.firstOf(context.tables, agent.id)?.id === current.id) {
    return [{ type: "agent.renamed", data: { agent: current.agent, name } }];
  }
  // With the seat, a restart in the same place finds this agent again.
  const seat = seatOf(session, context);
  const id = context.newId();
  return [
    { type: "agent.registered", id, data: { name, ...(seat && { seat }) } },
    ...bind(session, id, context),
    ...takeReservationsAlong(id, context),
  ];
}
