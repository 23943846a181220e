import * as repositories from "../../projections/repositories.js";
import type { Lease } from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import type { Context } from "../context.js";
import { spanOf } from "../input/time.js";
import { blockersOf, isAbandoned, type Obstacles, type QueuedWish } from "./conflicts.js";

export interface LeaseView {
  id: string;
  path: string;
  holder: string;
  shared: boolean;
  reason: string | null;
  repo: string | null;
  worktree: string;
  expires_at: string;
  /** The holder's session has ended, so this lease stops nobody. */
  abandoned?: true;
}

export interface TurnView {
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

export function leaseView(lease: Lease, context: Context): LeaseView {
  const { tables, log } = context;
  return {
    id: lease.id,
    path: lease.path,
    holder: roster.nameOf(tables, lease.agent),
    shared: lease.shared === 1,
    reason: log.content(lease.reason_seq ?? 0)?.reason ?? null,
    repo: repositories.nameOf(tables, lease.repository),
    worktree: lease.worktree,
    expires_at: lease.expires_at,
    ...(isAbandoned(lease, context) && { abandoned: true }),
  };
}

export function turnView(
  { id, seq, time, data }: QueuedWish,
  obstacles: Obstacles,
  { tables, log }: Context,
): TurnView {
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
export function describeLease({ holder, path, shared, reason, expires_at }: LeaseView, now: number): string {
  const why = reason === null ? "" : ` for ${JSON.stringify(reason)}`;
  const left = spanOf(Date.parse(expires_at) - now);
  return `${holder} holds ${path}${shared ? " (shared)" : ""}${why} until ${expires_at} (${left} from now)`;
}
