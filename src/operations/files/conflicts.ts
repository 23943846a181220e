import type { EventData } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import { comparisonOf } from "../../globs/comparison.js";
import { stemOf } from "../../globs/glob.js";
import * as reservations from "../../projections/reservations.js";
import * as sessions from "../../projections/sessions.js";
import type { Context } from "../context.js";
import { firstCommonPath, folded, framed, framesOf } from "./frames.js";
import { Nearby } from "./nearby.js";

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

/** The position at which it first joined the queue. */
export function placeSeqOf({ seq, data }: Pick<QueuedRequest, "seq" | "data">): number {
  return data.place_seq ?? seq;
}

/** A place keeps its id and its time when paths are added to it. */
export function queuedAt(seq: number, { log }: Context): QueuedRequest {
  const request = log.at(seq) as QueuedRequest;
  const { id, time } = log.at(placeSeqOf(request)) as LoggedEvent;
  return { ...request, id, time };
}

/** First come first. */
export function queuedRequests(context: Context): QueuedRequest[] {
  const all = reservations.queue(context.tables).map(({ seq }) => queuedAt(seq, context));
  return all.sort((left, right) => placeSeqOf(left) - placeSeqOf(right));
}

/** Those that are served first, where their paths overlap with this one's. */
export function aheadOf(entry: Pick<QueuedRequest, "seq" | "data">, queue: QueuedRequest[]): QueuedRequest[] {
  const own = placeSeqOf(entry);
  return queue.filter((other) =>
    placeSeqOf(other) < own ? !other.data.yields_to?.includes(own) : entry.data.yields_to?.includes(placeSeqOf(other)),
  );
}

/**
 * What stands between a request and its grant: other agents' reservations, and those ahead of it in the queue.
 * An overdue reservation counts until `settle` has logged its end, so the log never shows two holders.
 */
export function obstaclesTo(asked: ReservationRequest, ahead: QueuedRequest[], context: Context): Obstacles {
  const excludes = (other: { agent: string; shared: boolean | number }): boolean =>
    other.agent !== asked.agent && !(other.shared && asked.shared);
  const comparison = comparisonOf(context);
  comparison.budget.spend(ahead.length);
  const rivals = ahead.filter(({ data }) => excludes(data));
  const conflicts = new Map<string, Conflict>();
  const own: Obstacles["own"] = new Map();
  const held = new Set<string>();
  for (const frame of framesOf(asked, context)) {
    const nearby = new Nearby(frame, context);
    for (const wished of asked.patterns) {
      const { path } = wished;
      const pattern = framed(wished, frame.ourPrefix, frame);
      const names = folded(frame.ourPrefix + path, frame.ignoresCase).split("/");
      for (const candidate of nearby.candidates(frame.ourPrefix + stemOf(path))) {
        comparison.budget.spend(1);
        const example = conflicts.has(candidate.id) ? undefined : comparison.commonPath(candidate.pattern, pattern);
        if (example === undefined) continue;
        const reservation = nearby.reservation(candidate);
        if (excludes(reservation)) conflicts.set(reservation.id, { reservation, example });
        if (reservation.agent !== asked.agent) continue;
        const isSamePath = reservation.repository === asked.repository && reservation.path === path;
        if (isSamePath) own.set(path, reservation);
        if ((asked.shared || !reservation.shared) && (isSamePath || comparison.covers(candidate.pattern, names)))
          held.add(path);
      }
    }
  }
  // To ask again for what one holds passes nobody.
  const wanted = asked.patterns.filter(({ path }) => !held.has(path));
  const gone = new Set([...conflicts.values()].filter(({ reservation }) => isAbandoned(reservation, context)));
  return {
    held: [...conflicts.values()].filter((conflict) => !gone.has(conflict)),
    abandoned: [...gone].map(({ reservation }) => reservation),
    ahead: rivals.flatMap((entry) => {
      const example = firstCommonPath({ ...asked, patterns: wanted }, entry.data, context);
      return example === undefined ? [] : [{ entry, example }];
    }),
    own,
  };
}

export function blockersOf({ held, ahead }: Obstacles): string[] {
  return [
    ...new Set([...held.map(({ reservation }) => reservation.agent), ...ahead.map(({ entry }) => entry.data.agent)]),
  ];
}

/**
 * Each place in the queue, with what still stands before it and the steps that it took to find that out. It never
 * refuses, since its caller did not make the queue. Once the budget is spent, the places that are left show no
 * obstacles; `grantNext` then shortens the queue.
 */
export function* queueWithObstacles(context: Context): Generator<[QueuedRequest, Obstacles, number]> {
  const { budget } = comparisonOf(context);
  const queue = queuedRequests(context);
  for (const entry of queue) {
    const before = budget.spent;
    const obstacles = budget.attempt(() => obstaclesTo(entry.data, aheadOf(entry, queue), context));
    yield [entry, obstacles ?? { held: [], abandoned: [], ahead: [], own: new Map() }, budget.spent - before];
  }
}
