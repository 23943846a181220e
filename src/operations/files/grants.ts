import type { Expiry, ReservationEnd } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { isoTime } from "../../machine/clock.js";
import * as reservations from "../../projections/reservations.js";
import type { DecisionContext } from "../context.js";
import { internal } from "../operation.js";
import type { Obstacles, QueuedRequest, ReservationRequest } from "./conflicts.js";

export function byHolder(all: reservations.Reservation[]): Map<string, reservations.Reservation[]> {
  const groups = new Map<string, reservations.Reservation[]>();
  for (const reservation of all) {
    if (!groups.get(reservation.agent)?.push(reservation)) groups.set(reservation.agent, [reservation]);
  }
  return groups;
}

export function endReservations(ending: reservations.Reservation[], reason: ReservationEnd): Draft[] {
  return [...byHolder(ending)].map(([agent, held]) => ({
    type: "reservation.ended",
    data: { agent, leases: held.map(({ id, path }) => ({ id, path })), reason },
  }));
}

export function dequeue({ seq, data }: QueuedRequest, reason: ReservationEnd): Draft {
  return { type: "reservation.dequeued", data: { agent: data.agent, queued_seq: seq, reason } };
}

export function extended({ id, ttl_s }: reservations.Reservation, now: number): Expiry {
  return { id, expires_at: isoTime(now + ttl_s * 1000) };
}

/** The events that grant a request which nothing but abandoned reservations stands in the way of. The grant is the last. */
export function grant(
  { agent, repository, worktree, shared, ttl_s, patterns }: ReservationRequest,
  { abandoned, own }: Obstacles,
  source: { reason?: string | undefined; queued_seq?: number },
  { now, newId }: DecisionContext,
): Draft[] {
  const { reason, ...queued } = source;
  const leases = patterns.map((pattern) => ({ id: own.get(pattern.path)?.id ?? newId(), ...pattern }));
  const expires_at = isoTime(now + ttl_s * 1000);
  return [
    ...endReservations(abandoned, "holder_died"),
    {
      type: "reservation.granted",
      data: { agent, repository, worktree, shared, ttl_s, leases, expires_at, ...queued },
      ...(reason && { content: { reason } }),
    },
  ];
}

/** Any call shows that the caller is still at work. What has lapsed stays lapsed. */
export const renew = internal("renew", (_input: undefined, { tables, actor, now }): Draft[] => {
  const leases = reservations
    .dueForRenewal(tables, actor.id, now)
    .filter(({ expires_at }) => Date.parse(expires_at) > now)
    .map((reservation) => extended(reservation, now));
  return leases.length > 0 ? [{ type: "reservation.renewed", data: { agent: actor.id, leases } }] : [];
});
