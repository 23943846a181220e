import { DIRECTOR } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as lookups from "../../projections/lookups.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import { moveHere, standingWith } from "../agents/placement.js";
import type { Context, DecisionContext, SessionDescription } from "../context.js";
import { notice } from "../mail/notice.js";
import { type Choice, describeHolder, otherHolders } from "./binding.js";
import { blankAgent } from "./seat.js";

/** Whether it only inherited its name, and has done nothing under it. Without hooks, only the log shows work. */
function isBlank({ guess, agent, seq }: sessions.Session, { tables, log }: Context): boolean {
  return !!guess && !lookups.hasWorkedSince(tables, log, agent, seq);
}

/** The agent of a conversation that has been here before. It outranks any guess. */
export function ownAgent(session: SessionDescription, context: DecisionContext): Choice | undefined {
  const { tables, presence } = context;
  const id = sessions.agentOfConversation(tables, session.conversation);
  const last = sessions.ofConversation(tables, session.conversation);
  if (!id || !last || last.end_reason === "unclaimed") return undefined;

  const holders = otherHolders(tables, id, session.key).filter(
    ({ process }) => presence.livenessOf(process) !== "dead",
  );
  if (last.agent === id && last.guess)
    return holders.length > 0 ? undefined : { id, drafts: [], arrival: { guess: last.guess } };

  const blank = holders.filter((holder) => isBlank(holder, context));
  const working = holders.filter((holder) => !blank.includes(holder));
  const [isSlot, wasDisplaced] = [!!teams.slotOf(tables, id), last.end_reason === "displaced"];
  if (working.length > 0 ? isSlot || wasDisplaced : isSlot && wasDisplaced)
    return { ...blankAgent(session, context), arrival: { denied: id } };
  const drafts = blank.flatMap((holder) => makeYield(holder, context));
  if (working.length === 0) return { id, drafts };
  return {
    id,
    drafts: [...drafts, tellOfSharing(id, working, context)],
    arrival: { beside: working.map(({ id }) => id) },
  };
}

function makeYield(holder: sessions.Session, context: DecisionContext): Draft[] {
  const there = standingWith(holder.agent, context);
  const { id, drafts } = blankAgent(holder, there);
  const data = { session: holder.id, agent: id, from: holder.agent, has_yielded: true } as const;
  return [...drafts, { type: "session.bound", data }, ...moveHere(id, there)];
}

/** Each session hears of it from its next hook. One that has no hooks needs the mail too. */
function tellOfSharing(agent: string, working: sessions.Session[], { tables }: Context): Draft {
  const name = roster.nameOf(tables, agent);
  return notice(
    "shared",
    working.every(({ is_hooked }) => is_hooked) ? [DIRECTOR] : [DIRECTOR, agent],
    `Two sessions act as ${name}`,
    `A conversation of ${name} was resumed while another session (${working.map(describeHolder).join("; ")}) was working under that name. They now share its mail and reservations. End one, or have it call whoami with a new name.`,
    { need: { kind: "conflict", agent } },
  );
}
