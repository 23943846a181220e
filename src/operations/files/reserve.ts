import { PostbookError } from "../../errors.js";
import { type Draft, ofType } from "../../events/event.js";
import { outOfSteps } from "../../globs/budget.js";
import { comparisonOf } from "../../globs/comparison.js";
import { LIMITS } from "../../limits.js";
import { isoTime } from "../../machine/clock.js";
import type { Place } from "../../machine/place.js";
import { someOf } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import { ensureRepository } from "../agents/placement.js";
import type { Context, DecisionContext } from "../context.js";
import { refuseDeadlock } from "../deadlock.js";
import { FLAG, LINE } from "../input/fields.js";
import { command } from "../operation.js";
import { requireAllowance } from "./allowance.js";
import {
  blockersOf,
  type Obstacles,
  obstaclesTo,
  queuedRequests,
  queueWithObstacles,
  type ReservationRequest,
} from "./conflicts.js";
import { dequeue, grant } from "./grants.js";
import { announceTakeover } from "./lapse.js";
import { PATHS, patternsOf } from "./patterns.js";
import { describeReservation, type QueueEntryView, queueEntryView, reservationView } from "./reservation-view.js";

const DEFAULT_TTL_SECONDS = 60 * 60;
const NAMED_CONFLICTS = 3;
const MOST_OF_BUDGET_TO_QUEUE = 0.5;

export interface Reserved {
  /** Empty while the request is queued. */
  reservations: { id: string; path: string; expires_at: string }[];
  queued?: QueueEntryView;
  unread: number;
}

export const reserve = command({
  name: "reserve",
  description:
    "Reserve files, folders or globs before editing where others work; all or none. Renews while you are active.",
  access: "named",
  openTo: ["session"],
  tool: { group: "files", order: 1, effect: "sets" },
  fields: {
    paths: { ...PATHS, minItems: 1 },
    shared: FLAG,
    ttl_s: {
      type: "number",
      exclusiveMinimum: 0,
      maximum: LIMITS.reservationSeconds,
      description: `Default ${DEFAULT_TTL_SECONDS}`,
    },
    reason: LINE,
    queue: { ...FLAG, description: "If taken, get them in turn; mail says when" },
  },
  required: ["paths"],
  usesPlace: () => "any",
  surveys: ({ paths }) => ({ paths }),
  settles: true,

  decide({ paths, shared = false, ttl_s = DEFAULT_TTL_SECONDS, reason, queue }, context): Draft[] {
    const place = context.place as Place;
    const { id: repository, drafts } = ensureRepository(place, context);
    const patterns = patternsOf(paths, context);
    const worktree = context.survey?.paths.get(paths[0] as string)?.worktree ?? place.worktree;
    const asked: ReservationRequest = { agent: context.actor.id, repository, worktree, shared, ttl_s, patterns };

    // An agent that asks again keeps the place that it has.
    const queued = queuedRequests(context);
    const earlier = queued.find(({ data }) => isSame(data, asked));
    requireAllowance(asked, queued, context);
    const obstacles = obstaclesTo(asked, earlier ? queued.slice(0, queued.indexOf(earlier)) : queued, context);
    if (blockersOf(obstacles).length === 0) {
      return [
        ...drafts,
        ...(earlier ? [dequeue(earlier, "released")] : []),
        ...grant(asked, obstacles, { reason: reason?.trim() }, context),
        ...announceTakeover(obstacles.abandoned, asked.agent, context),
      ];
    }
    if (!queue) throw refusal(obstacles, earlier !== undefined, context);
    return earlier ? [] : [...drafts, enqueue(asked, obstacles, reason?.trim(), context)];
  },

  result(events, { paths }, context): Reserved {
    const { tables, actor } = context;
    const unread = inbox.unreadCount(tables, actor.id);
    const granted = ofType(events, "reservation.granted")[0]?.data;
    if (granted)
      return {
        reservations: granted.leases.map(({ id, path }) => ({ id, path, expires_at: granted.expires_at })),
        unread,
      };

    const patterns = patternsOf(paths, context);
    const waiting = [...queueWithObstacles(context)].findLast(
      ([{ data }]) => data.agent === actor.id && hasPaths(data, patterns),
    );
    if (waiting) return { reservations: [], queued: queueEntryView(waiting[0], waiting[1], context), unread };
    // Its turn has come since the commit.
    const held = reservations
      .heldBy(tables, actor.id)
      .filter((reservation) => patterns.some(({ path }) => path === reservation.path));
    return { reservations: held.map(({ id, path, expires_at }) => ({ id, path, expires_at })), unread };
  },
});

function hasPaths({ patterns }: ReservationRequest, others: ReservationRequest["patterns"]): boolean {
  return patterns.length === others.length && patterns.every(({ path }) => others.some((other) => other.path === path));
}

function isSame(left: ReservationRequest, right: ReservationRequest): boolean {
  const hasSameTerms =
    left.agent === right.agent && left.repository === right.repository && left.shared === right.shared;
  return hasSameTerms && hasPaths(left, right.patterns);
}

function enqueue(
  asked: ReservationRequest,
  obstacles: Obstacles,
  reason: string | undefined,
  context: DecisionContext,
): Draft {
  // A place in the queue is judged again at every change, together with all the others.
  if (comparisonOf(context).budget.spent > LIMITS.globSteps * MOST_OF_BUDGET_TO_QUEUE) throw outOfSteps();
  refuseDeadlock(blockersOf(obstacles), context);
  const expires_at = isoTime(context.now + LIMITS.waitSeconds * 1000);
  return { type: "reservation.queued", data: { ...asked, expires_at }, ...(reason && { content: { reason } }) };
}

function refusal(obstacles: Obstacles, isQueued: boolean, context: Context): PostbookError {
  const name = (agent: string): string => roster.nameOf(context.tables, agent);
  const causes = [
    ...obstacles.held.map(
      ({ reservation, example }) =>
        `${describeReservation(reservationView(reservation, context), context.now)}, which also covers ${example}.`,
    ),
    ...obstacles.ahead.map(
      ({ entry, example }) => `${name(entry.data.agent)} is ahead of you in the queue for ${example}.`,
    ),
  ];
  const more = causes.length > NAMED_CONFLICTS ? ` There are ${causes.length - NAMED_CONFLICTS} more conflicts.` : "";
  const ask = `ask ${someOf(blockersOf(obstacles).map(name), NAMED_CONFLICTS)} by mail, or work on other files.`;
  return new PostbookError(
    "reserved",
    `Nothing was reserved: ${causes.slice(0, NAMED_CONFLICTS).join(" ")}${more}`,
    isQueued
      ? `You are in the queue already. Wait for the mail, ${ask}`
      : `Repeat with queue (--queue) to be next, ${ask}`,
  );
}
