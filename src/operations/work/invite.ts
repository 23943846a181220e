// An offer wakes one idle agent at a time, by a notice, and the next if that one does not take it.

import type { Draft } from "../../events/event.js";
import * as held from "../../projections/held.js";
import * as inbox from "../../projections/inbox.js";
import * as launches from "../../projections/launches.js";
import * as offers from "../../projections/offers.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import type { Context, LiveContext } from "../context.js";
import { askerOf, messageAt } from "../mail/message.js";
import { notice } from "../mail/notice.js";
import { internal, type TaskContext } from "../operation.js";
import { hasLasted, restOf } from "../owed/rest.js";
import { obstacleAmong } from "../wake/obstacles.js";
import { isOnOffer, targetsFor } from "./eligible.js";
import { nameOfWork } from "./words.js";

/** After this many, the work itself may be what kills them. */
export const MOST_DEATHS = 2;
const PATIENCE_SECONDS = 60;
/** Beyond those that others have been told of, since some may be passed over. */
const SPARE_OFFERS = 10;

/** A person's own session is not drafted by an offer to its repository or team. */
export function mayBeDrafted(agent: string, { tables }: Context): boolean {
  if (teams.slotOf(tables, agent) || launches.liveOf(tables, agent)) return true;
  const own = sessions.openOf(tables, agent);
  return offers.hasSought(tables, agent) && (own.length === 0 || own.some(({ guess }) => !guess));
}

/** Whether the agent may yet take the offer that it was told of. */
export function isPending({ agent, offer_seq, time }: offers.Invitation, context: LiveContext): boolean {
  const { tables, presence } = context;
  const sentAt = Date.parse(time);
  const isThere =
    sessions.openOf(tables, agent).length > 0 || !sessions.isGoneSince(tables, agent, 0) || presence.isWaiting(agent);
  if (!isThere || !isOnOffer(offer_seq, context) || (restOf(agent, context)?.since ?? 0) > sentAt) return false;
  return !hasLasted(
    Math.min(PATIENCE_SECONDS, context.settings()["stall.seconds"] || PATIENCE_SECONDS),
    sentAt,
    context,
  );
}

/** The higher, the sooner it would start. Undefined unless it is free. */
function readinessOf(agent: string, context: LiveContext): number | undefined {
  const { tables, presence, now } = context;
  const own = sessions.openOf(tables, agent);
  const isWaiting = presence.isWaiting(agent);
  if ((own.length === 0 && !isWaiting) || held.takenBy(tables, agent, 1).length > 0) return undefined;
  if (isWaiting) return presence.awaitedWork(agent).length === 0 ? 2 * now : undefined;
  if (own.some(({ id }) => (presence.activityOf(id).state ?? "idle") !== "idle")) return undefined;
  // One that has no waker still hears of it if its turn is ending just now.
  return (restOf(agent, context)?.since ?? 0) + (obstacleAmong(own, false, context) ? 0 : now);
}

/** Takes back the unread notices of offers that are gone, so that nobody is woken for nothing. */
export function withdrawInvitations(isGone: (invitation: offers.Invitation) => boolean, { tables }: Context): Draft[] {
  return offers
    .invitations(tables)
    .filter((each) => isGone(each) && inbox.receipt(tables, each.agent, each.notice_seq)?.read_at === null)
    .map(({ agent, notice_seq }) => ({
      type: "message.acknowledged",
      by: agent,
      data: { message_seqs: [notice_seq], is_withdrawn: true },
    }));
}

export function inviteNext(context: LiveContext): Draft[] {
  const { tables } = context;
  const withdrawn = withdrawInvitations(({ offer_seq }) => !isOnOffer(offer_seq, context), context);
  if (withdrawn.length > 0 || !offers.isAnyOpen(tables)) return withdrawn;
  const all = offers.invitations(tables);
  const pending = all.filter((each) => isPending(each, context));
  const free = [...new Set([...sessions.allOpen(tables).map(({ agent }) => agent), ...offers.seekers(tables)])]
    .filter((agent) => !pending.some((each) => each.agent === agent))
    .flatMap((agent) => {
      const readiness = readinessOf(agent, context);
      return readiness === undefined ? [] : { agent, readiness };
    });
  for (const { agent } of free.sort((left, right) => right.readiness - left.readiness)) {
    const after = all.find((each) => each.agent === agent)?.notice_seq ?? 0;
    const seq = (mayBeDrafted(agent, context) ? targetsFor(agent, context) : [agent])
      .flatMap((target) => offers.openedFor(tables, { agent, target, after, limit: pending.length + SPARE_OFFERS }))
      .find(
        (each) =>
          !pending.some(({ offer_seq }) => offer_seq === each) && (held.bySeq(tables, each)?.deaths ?? 0) < MOST_DEATHS,
      );
    if (seq !== undefined)
      return [...withdrawInvitations((each) => each.agent === agent, context), invitation(agent, seq, context)];
  }
  return [];
}

function invitation(agent: string, seq: number, context: Context): Draft {
  const from = roster.nameOf(context.tables, askerOf(messageAt(seq, context), context));
  const subject = `${nameOfWork(seq, context)} from ${from} is on offer`;
  const body = `${subject}. Call Postbook's take tool, and do what it gives you.`;
  return notice("offer", [agent], subject, body, { work_seq: seq, said: body });
}

const invite = internal("invite", (_input: undefined, context) => inviteNext(context));

/** For a hook, so that an agent whose turn is ending goes straight on with an offer. */
export async function inviteIfOffered({ query, apply }: TaskContext): Promise<void> {
  if (await query(({ tables }) => offers.isAnyOpen(tables))) while ((await apply(invite, undefined)).length > 0);
}
