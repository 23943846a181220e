import type { EventData } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import { matches } from "../../globs/overlap.js";
import * as reservations from "../../projections/reservations.js";
import * as sessions from "../../projections/sessions.js";
import type { Context } from "../context.js";
import { commonPath, globOf } from "./patterns.js";

/** What someone wants to reserve. */
export type ReservationRequest = Omit<EventData["reservation.queued"], "expires_at">;
export type QueuedRequest = LoggedEvent<"reservation.queued">;

export interface Conflict {
  reservation: reservations.Reservation;
  /** A path that both cover. */
  example: string;
}

export interface Obstacles {
  held: Conflict[];
  /** These give way, but only to someone who wants them: the holder may yet come back. */
  abandoned: reservations.Reservation[];
  ahead: { entry: QueuedRequest; example: string }[];
  /** The wisher's own reservations on the very same paths, by path. */
  own: Map<string, reservations.Reservation>;
}

export function isAbandoned({ agent, active_seq }: reservations.Reservation, { tables }: Context): boolean {
  return sessions.isGoneSince(tables, agent, active_seq);
}

export function queuedRequests({ tables, log }: Context): QueuedRequest[] {
  return reservations.queue(tables).map(({ seq }) => log.at(seq) as QueuedRequest);
}

/**
 * What stands between a request and its grant: other agents' reservations, and those ahead of it in the queue.
 * An overdue reservation counts until `settle` has logged its end, so the log never shows two holders.
 */
export function obstaclesTo(asked: ReservationRequest, ahead: QueuedRequest[], context: Context): Obstacles {
  const excludes = (other: { agent: string; shared: boolean | number }): boolean =>
    other.agent !== asked.agent && !(other.shared && asked.shared);
  const conflicts = new Map<string, Conflict>();
  const own: Obstacles["own"] = new Map();
  const held = new Set<string>();
  for (const pattern of asked.patterns) {
    const overlaps = (other: reservations.ReservedPattern): boolean => commonPath(other, pattern) !== undefined;
    for (const reservation of reservations.near(context.tables, asked.repository, pattern.path, overlaps)) {
      if (reservation.agent === asked.agent && reservation.path === pattern.path)
        own.set(reservation.path, reservation);
      const covers = reservation.path === pattern.path || matches(globOf(reservation), pattern.path);
      if (reservation.agent === asked.agent && covers && (asked.shared || !reservation.shared)) held.add(pattern.path);
      const example = excludes(reservation) && commonPath(reservation, pattern);
      if (example) conflicts.set(reservation.id, { reservation, example });
    }
  }
  // To ask again for what one holds passes nobody.
  const wanted = asked.patterns.filter(({ path }) => !held.has(path));
  return {
    held: [...conflicts.values()].filter(({ reservation }) => !isAbandoned(reservation, context)),
    abandoned: [...conflicts.values()]
      .map(({ reservation }) => reservation)
      .filter((reservation) => isAbandoned(reservation, context)),
    ahead: ahead
      .filter(({ data }) => data.repository === asked.repository && excludes(data))
      .flatMap((entry) => {
        const examples = entry.data.patterns.flatMap((theirs) =>
          wanted.flatMap((ours) => commonPath(theirs, ours) ?? []),
        );
        return examples[0] === undefined ? [] : [{ entry, example: examples[0] }];
      }),
    own,
  };
}

export function blockersOf({ held, ahead }: Obstacles): string[] {
  return [
    ...new Set([...held.map(({ reservation }) => reservation.agent), ...ahead.map(({ entry }) => entry.data.agent)]),
  ];
}

/** Each place in the queue, with what still stands before it. */
export function* queueWithObstacles(context: Context): Generator<[QueuedRequest, Obstacles]> {
  const queue = queuedRequests(context);
  for (const [place, entry] of queue.entries()) yield [entry, obstaclesTo(entry.data, queue.slice(0, place), context)];
}
