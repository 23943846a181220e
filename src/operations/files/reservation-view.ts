import * as repositories from "../../projections/repositories.js";
import type { Reservation } from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import type { Context } from "../context.js";
import { spanOf } from "../input/time.js";
import { blockersOf, isAbandoned, type Obstacles, type QueuedRequest } from "./conflicts.js";

const NAMED_BLOCKERS = 5;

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

/** A reason is never copied, so that erasing it once is enough. */
export function reasonAt(seq: number | null, { log }: Context): string | null {
  if (seq === null) return null;
  const reason = log.content(seq)?.reason;
  const event = reason === undefined ? log.at(seq) : undefined;
  const kept = event?.type === "reservation.queued" && event.data.reason_seq;
  return (kept ? log.content(kept)?.reason : reason) ?? null;
}

export function reservationView(reservation: Reservation, context: Context): ReservationView {
  const { tables } = context;
  return {
    id: reservation.id,
    path: reservation.path,
    holder: roster.nameOf(tables, reservation.agent),
    shared: reservation.shared === 1,
    reason: reasonAt(reservation.reason_seq, context),
    repo: repositories.nameOf(tables, reservation.repository),
    worktree: reservation.worktree,
    expires_at: reservation.expires_at,
    ...(isAbandoned(reservation, context) && { abandoned: true }),
  };
}

export function queueEntryView(
  { id, seq, time, data }: QueuedRequest,
  obstacles: Obstacles,
  context: Context,
): QueueEntryView {
  const { tables } = context;
  return {
    id,
    agent: roster.nameOf(tables, data.agent),
    paths: data.patterns.map(({ path }) => path),
    shared: data.shared,
    reason: reasonAt(seq, context),
    repo: repositories.nameOf(tables, data.repository),
    waiting_for: blockersOf(obstacles).map((agent) => roster.nameOf(tables, agent)),
    queued_at: time,
    expires_at: data.expires_at,
  };
}

/** A reservation, or a place further ahead in the queue, that stands in a request's way. */
export interface Blocker {
  agent: string;
  path: string;
  reason: string | null;
  queued?: true;
}

export function blockersIn(
  { held, ahead }: Obstacles,
  context: Context,
): { blocked_by: Blocker[]; blocked_by_omitted?: number } {
  const blocker = (agent: string, path: string, reasonSeq: number | null): Blocker => ({
    agent: roster.nameOf(context.tables, agent),
    path,
    reason: reasonAt(reasonSeq, context),
  });
  const blocked_by = [
    ...held
      .slice(0, NAMED_BLOCKERS)
      .map(({ reservation: { agent, path, reason_seq } }) => blocker(agent, path, reason_seq)),
    ...ahead
      .slice(0, NAMED_BLOCKERS)
      .map(({ entry, example }): Blocker => ({ ...blocker(entry.data.agent, example, entry.seq), queued: true })),
  ].slice(0, NAMED_BLOCKERS);
  const omitted = held.length + ahead.length - blocked_by.length;
  return { blocked_by, ...(omitted > 0 && { blocked_by_omitted: omitted }) };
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
