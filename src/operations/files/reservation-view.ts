import * as repositories from "../../projections/repositories.js";
import type { Reservation } from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import type { Context } from "../context.js";
import { spanOf } from "../input/time.js";
import { blockersOf, isAbandoned, type Obstacles, type QueuedRequest } from "./conflicts.js";

export interface ReservationView {
  id: string;
  path: string;
  holder: string;
  shared: boolean;
  reason: string | null;
  repo: string | null;
  worktree: string;
  expires_at: string;
  /** The holder's session has ended, so this reservation stops nobody. */
  abandoned?: true;
}

export interface QueueEntryView {
  id: string;
  agent: string;
  paths: string[];
  shared: boolean;
  reason: string | null;
  repo: string | null;
  /** Those who hold these paths, or are ahead in the queue for them. */
  waiting_for: string[];
  queued_at: string;
  expires_at: string;
}

export function reservationView(reservation: Reservation, context: Context): ReservationView {
  const { tables, log } = context;
  return {
    id: reservation.id,
    path: reservation.path,
    holder: roster.nameOf(tables, reservation.agent),
    shared: reservation.shared === 1,
    reason: log.content(reservation.reason_seq ?? 0)?.reason ?? null,
    repo: repositories.nameOf(tables, reservation.repository),
    worktree: reservation.worktree,
    expires_at: reservation.expires_at,
    ...(isAbandoned(reservation, context) && { abandoned: true }),
  };
}

export function queueEntryView(
  { id, seq, time, data }: QueuedRequest,
  obstacles: Obstacles,
  { tables, log }: Context,
): QueueEntryView {
  return {
    id,
    agent: roster.nameOf(tables, data.agent),
    paths: data.patterns.map(({ path }) => path),
    shared: data.shared,
    reason: log.content(seq)?.reason ?? null,
    repo: repositories.nameOf(tables, data.repository),
    waiting_for: blockersOf(obstacles).map((agent) => roster.nameOf(tables, agent)),
    queued_at: time,
    expires_at: data.expires_at,
  };
}

/** Who holds what, why and for how long, as part of a sentence. */
export function describeReservation(
  { holder, path, shared, reason, expires_at }: ReservationView,
  now: number,
): string {
  const why = reason === null ? "" : ` for ${JSON.stringify(reason)}`;
  const left = spanOf(Date.parse(expires_at) - now);
  return `${holder} holds ${path}${shared ? " (shared)" : ""}${why} until ${expires_at} (${left} from now)`;
}
