import { PostbookError } from "../../errors.js";
import { isoTime } from "../../events/clock.js";
import { type Draft, ofType } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { someOf } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import { ensureRepository } from "../agents/placement.js";
import type { Context, DecisionContext, Place } from "../context.js";
import { refuseDeadlock } from "../deadlock.js";
import { FLAG, LINE } from "../input/fields.js";
import { command } from "../operation.js";
import { blockersOf, type Obstacles, obstaclesTo, queuedWishes, queueWithObstacles, type Wish } from "./conflicts.js";
import { announceTakeover } from "./lapse.js";
import { describeLease, leaseView, type TurnView, turnView } from "./lease-view.js";
import { dequeue, grant } from "./leases.js";
import { PATHS, patternsOf } from "./patterns.js";

const DEFAULT_TTL_SECONDS = 60 * 60;
const NAMED_CONFLICTS = 3;

export interface Reserved {
  /** Empty while the request is queued. */
  reservations: { id: string; path: string; expires_at: string }[];
  queued?: TurnView;
  unread: number;
}

export const reserve = command({
  name: "reserve",
  description:
    "Reserve files, folders or globs before editing where others work; all or none. Renews while you are active.",
  access: "named",
  fields: {
    paths: { ...PATHS, minItems: 1 },
    shared: FLAG,
    ttl_s: {
      type: "number",
      exclusiveMinimum: 0,
      maximum: LIMITS.leaseSeconds,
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
    const wish: Wish = { agent: context.actor.id, repository, worktree, shared, ttl_s, patterns };

    // An agent that asks again keeps the place that it has.
    const queued = queuedWishes(context);
    const earlier = queued.find(({ data }) => isSame(data, wish));
    const obstacles = obstaclesTo(wish, earlier ? queued.slice(0, queued.indexOf(earlier)) : queued, context);
    if (blockersOf(obstacles).length === 0) {
      return [
        ...drafts,
        ...(earlier ? [dequeue(earlier, "released")] : []),
        ...grant(wish, obstacles, { reason: reason?.trim() }, context),
        ...announceTakeover(obstacles.abandoned, wish.agent, context),
      ];
    }
    if (!queue) throw refusal(obstacles, earlier !== undefined, context);
    return earlier ? [] : [...drafts, enqueue(wish, obstacles, reason?.trim(), context)];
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
    if (waiting) return { reservations: [], queued: turnView(...waiting, context), unread };
    // Its turn has come since the commit.
    const held = reservations
      .heldBy(tables, actor.id)
      .filter((lease) => patterns.some(({ path }) => path === lease.path));
    return { reservations: held.map(({ id, path, expires_at }) => ({ id, path, expires_at })), unread };
  },
});

function hasPaths({ patterns }: Wish, others: Wish["patterns"]): boolean {
  return patterns.length === others.length && patterns.every(({ path }) => others.some((other) => other.path === path));
}

function isSame(left: Wish, right: Wish): boolean {
  const hasSameTerms =
    left.agent === right.agent && left.repository === right.repository && left.shared === right.shared;
  return hasSameTerms && hasPaths(left, right.patterns);
}

function enqueue(wish: Wish, obstacles: Obstacles, reason: string | undefined, context: DecisionContext): Draft {
  refuseDeadlock(blockersOf(obstacles), context);
  const expires_at = isoTime(context.now + LIMITS.waitSeconds * 1000);
  return { type: "reservation.queued", data: { ...wish, expires_at }, ...(reason && { content: { reason } }) };
}

function refusal(obstacles: Obstacles, isQueued: boolean, context: Context): PostbookError {
  const name = (agent: string): string => roster.nameOf(context.tables, agent);
  const causes = [
    ...obstacles.leases.map(
      ({ lease, example }) => `${describeLease(leaseView(lease, context), context.now)}, which also covers ${example}.`,
    ),
    ...obstacles.ahead.map(
      ({ turn, example }) => `${name(turn.data.agent)} is ahead of you in the queue for ${example}.`,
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
