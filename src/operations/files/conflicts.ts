import type { EventData } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import { matches } from "../../globs/overlap.js";
import * as reservations from "../../projections/reservations.js";
import * as sessions from "../../projections/sessions.js";
import type { Context } from "../context.js";
import { commonPath, globOf } from "./patterns.js";

/** What someone wants to reserve. */
export type Wish = Omit<EventData["reservation.queued"], "expires_at">;
export type QueuedWish = LoggedEvent<"reservation.queued">;

export interface LeaseConflict {
  lease: reservations.Lease;
  /** A path that both cover. */
  example: string;
}

export interface Obstacles {
  leases: LeaseConflict[];
  /** These give way, but only to someone who wants them: the holder may yet come back. */
  abandoned: reservations.Lease[];
  ahead: { turn: QueuedWish; example: string }[];
  /** The wisher's own leases on the very same paths, by path. */
  own: Map<string, reservations.Lease>;
}

export function isAbandoned({ agent, active_seq }: reservations.Lease, { tables }: Context): boolean {
  return sessions.isGoneSince(tables, agent, active_seq);
}

export function queuedWishes({ tables, log }: Context): QueuedWish[] {
  return reservations.queue(tables).map(({ seq }) => log.at(seq) as QueuedWish);
}

/**
 * What stands between a wish and its grant: other agents' leases, and those ahead of it in the queue.
 * An overdue lease counts until `settle` has logged its end, so the log never shows two holders.
 */
export function obstaclesTo(wish: Wish, ahead: QueuedWish[], context: Context): Obstacles {
  const excludes = (other: { agent: string; shared: boolean | number }): boolean =>
    other.agent !== wish.agent && !(other.shared && wish.shared);
  const conflicts = new Map<string, LeaseConflict>();
  const own: Obstacles["own"] = new Map();
  const held = new Set<string>();
  for (const pattern of wish.patterns) {
    const overlaps = (other: reservations.LeasePattern): boolean => commonPath(other, pattern) !== undefined;
    for (const lease of reservations.near(context.tables, wish.repository, pattern.path, overlaps)) {
      if (lease.agent === wish.agent && lease.path === pattern.path) own.set(lease.path, lease);
      const covers = lease.path === pattern.path || matches(globOf(lease), pattern.path);
      if (lease.agent === wish.agent && covers && (wish.shared || !lease.shared)) held.add(pattern.path);
      const example = excludes(lease) && commonPath(lease, pattern);
      if (example) conflicts.set(lease.id, { lease, example });
    }
  }
  // To ask again for what one holds passes nobody.
  const wanted = wish.patterns.filter(({ path }) => !held.has(path));
  return {
    leases: [...conflicts.values()].filter(({ lease }) => !isAbandoned(lease, context)),
    abandoned: [...conflicts.values()].map(({ lease }) => lease).filter((lease) => isAbandoned(lease, context)),
    ahead: ahead
      .filter(({ data }) => data.repository === wish.repository && excludes(data))
      .flatMap((turn) => {
        const examples = turn.data.patterns.flatMap((theirs) =>
          wanted.flatMap((ours) => commonPath(theirs, ours) ?? []),
        );
        return examples[0] === undefined ? [] : [{ turn, example: examples[0] }];
      }),
    own,
  };
}

export function blockersOf({ leases, ahead }: Obstacles): string[] {
  return [...new Set([...leases.map(({ lease }) => lease.agent), ...ahead.map(({ turn }) => turn.data.agent)])];
}

/** Each place in the queue, with what still stands before it. */
export function* queueWithObstacles(context: Context): Generator<[QueuedWish, Obstacles]> {
  const queue = queuedWishes(context);
  for (const [place, turn] of queue.entries()) yield [turn, obstaclesTo(turn.data, queue.slice(0, place), context)];
}
