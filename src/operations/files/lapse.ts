import type { LeaseEnd } from "../../events/catalog.js";
import { isoTime } from "../../events/clock.js";
import type { Draft } from "../../events/event.js";
import { someOf } from "../../phrases.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import type { Context, DecisionContext } from "../context.js";
import { notice } from "../mail/notice.js";
import { blockersOf, type QueuedWish, queuedWishes, queueWithObstacles } from "./conflicts.js";
import { byHolder, dequeue, endLeases, extended, grant } from "./leases.js";

export function pathsOf(patterns: reservations.LeasePattern[]): string {
  return someOf(patterns.map(({ path }) => path));
}

/** Tells each holder that it has lost these leases. */
export function announceLoss(leases: reservations.Lease[], kind: "lapsed" | "revoked", cause: string): Draft[] {
  return [...byHolder(leases)].map(([agent, held]) =>
    notice(
      kind,
      [agent],
      `Reservation ${kind}`,
      `You no longer hold ${pathsOf(held)}: ${cause}. Reserve again before you edit there.`,
    ),
  );
}

export function announceTakeover(abandoned: reservations.Lease[], taker: string, { tables }: Context): Draft[] {
  return announceLoss(abandoned, "lapsed", `your session had ended when ${roster.nameOf(tables, taker)} asked`);
}

function leaveQueue(turn: QueuedWish, reason: LeaseEnd, cause: string): Draft[] {
  const body = `You are no longer in the queue for ${pathsOf(turn.data.patterns)}: ${cause}.`;
  return [dequeue(turn, reason), notice("lapsed", [turn.data.agent], "Place in the queue lapsed", body)];
}

/** Ends the leases that are overdue, and the places in the queue that are overdue or whose agent is gone. A lease that a wrong clock made too long is cut to its term. */
export function lapse(context: Context): Draft[] {
  const { tables, now } = context;
  const overdue = reservations.overdue(tables, isoTime(now));
  return [
    ...endLeases(overdue, "expired"),
    ...announceLoss(overdue, "lapsed", "the time ran out"),
    ...[...byHolder(reservations.fromTheFuture(tables, now))].map(
      ([agent, held]): Draft => ({
        type: "reservation.renewed",
        data: { agent, leases: held.map((lease) => extended(lease, now)) },
      }),
    ),
    ...queuedWishes(context).flatMap((turn) => {
      if (sessions.isGoneSince(tables, turn.data.agent, turn.seq))
        return leaveQueue(turn, "holder_died", "your session ended");
      return Date.parse(turn.data.expires_at) <= now ? leaveQueue(turn, "expired", "the time ran out") : [];
    }),
  ];
}

/** Grants the first wish in the queue that nothing blocks. One at a time, so that each decision sees the last. */
export function grantNext(context: DecisionContext): Draft[] {
  for (const [{ seq, data }, obstacles] of queueWithObstacles(context)) {
    if (blockersOf(obstacles).length > 0) continue;
    const body = `It is your turn: you now hold ${pathsOf(data.patterns)}. Release when you are done.`;
    return [
      ...grant(data, obstacles, { queued_seq: seq }, context),
      ...announceTakeover(obstacles.abandoned, data.agent, context),
      notice("granted", [data.agent], "Reservation granted", body),
    ];
  }
  return [];
}
