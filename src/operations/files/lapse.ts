import type { ReservationEnd } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { comparisonOf } from "../../globs/comparison.js";
import { isoTime } from "../../machine/clock.js";
import { someOf } from "../../phrases.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { namedFiles } from "../changes/words.js";
import type { Context, DecisionContext } from "../context.js";
import { notice } from "../mail/notice.js";
import { blockersOf, type QueuedRequest, queuedRequests, queueWithObstacles } from "./conflicts.js";
import { byHolder, dequeue, endReservations, extended, grant } from "./grants.js";

const TOO_COSTLY =
  "comparing it with what is reserved and queued now takes too many steps. Ask again for fewer paths, or with simpler globs";

export function pathsOf(patterns: reservations.ReservedPattern[]): string {
  return someOf(patterns.map(({ path }) => path));
}

/** Tells each holder that it has lost these reservations. */
export function announceLoss(lost: reservations.Reservation[], kind: "lapsed" | "revoked", cause: string): Draft[] {
  return [...byHolder(lost)].map(([agent, held]) =>
    notice(
      kind,
      [agent],
      `Reservation ${kind}`,
      `You no longer hold ${pathsOf(held)}: ${cause}. Reserve again before you edit there.`,
      { said: `you no longer hold ${namedFiles(held)}: ${cause}. Reserve again before you edit there.` },
    ),
  );
}

export function announceTakeover(abandoned: reservations.Reservation[], taker: string, { tables }: Context): Draft[] {
  return announceLoss(abandoned, "lapsed", `your session had ended when ${roster.nameOf(tables, taker)} asked`);
}

function leaveQueue(entry: QueuedRequest, reason: ReservationEnd, cause: string): Draft[] {
  const body = `You are no longer in the queue for ${pathsOf(entry.data.patterns)}: ${cause}.`;
  const about = {
    queued_seq: entry.seq,
    said: `you are no longer in the queue for ${namedFiles(entry.data.patterns)}: ${cause}.`,
  };
  return [dequeue(entry, reason), notice("lapsed", [entry.data.agent], "Place in the queue lapsed", body, about)];
}

/** Ends the reservations that are overdue, and the places in the queue that are overdue or whose agent is gone. A reservation that a wrong clock made too long is cut to its term. */
export function lapse(context: Context): Draft[] {
  const { tables, now } = context;
  const overdue = reservations.overdue(tables, isoTime(now));
  return [
    ...endReservations(overdue, "expired"),
    ...announceLoss(overdue, "lapsed", "the time ran out"),
    ...[...byHolder(reservations.fromTheFuture(tables, now))].map(
      ([agent, held]): Draft => ({
        type: "reservation.renewed",
        data: { agent, leases: held.map((reservation) => extended(reservation, now)) },
      }),
    ),
    ...queuedRequests(context).flatMap((entry) => {
      if (sessions.isGoneSince(tables, entry.data.agent, entry.seq))
        return leaveQueue(entry, "holder_died", "your session ended");
      return Date.parse(entry.data.expires_at) <= now ? leaveQueue(entry, "expired", "the time ran out") : [];
    }),
  ];
}

/**
 * Grants the first request in the queue that nothing blocks. One at a time, so that each decision sees the last.
 * If the queue cannot be judged within the budget, its costliest request leaves it, so that the others move on.
 */
export function grantNext(context: DecisionContext): Draft[] {
  let costliest: { entry: QueuedRequest; steps: number } | undefined;
  for (const [entry, obstacles, steps] of queueWithObstacles(context)) {
    if (!costliest || steps >= costliest.steps) costliest = { entry, steps };
    if (comparisonOf(context).budget.isSpent) return leaveQueue(costliest.entry, "expired", TOO_COSTLY);
    const { seq, data } = entry;
    if (blockersOf(obstacles).length > 0) continue;
    const body = `It is your turn: you now hold ${pathsOf(data.patterns)}. Release when you are done.`;
    const said = `it is your turn: you now hold ${namedFiles(data.patterns)}.`;
    return [
      ...grant(data, obstacles, { queued_seq: seq }, context),
      ...announceTakeover(obstacles.abandoned, data.agent, context),
      notice("granted", [data.agent], "Reservation granted", body, { queued_seq: seq, said }),
    ];
  }
  return [];
}
