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
import { shortId } from "../../projections/threads.js";
import { ensureRepository } from "../agents/placement.js";
import { briefly } from "../brief.js";
import type { Context, DecisionContext } from "../context.js";
import { refuseDeadlock } from "../deadlock.js";
import { FLAG, LINE } from "../input/fields.js";
import { command } from "../operation.js";
import { requireAllowance } from "./allowance.js";
import {
  aheadOf,
  blockersOf,
  type Obstacles,
  obstaclesTo,
  placeSeqOf,
  type QueuedRequest,
  queuedRequests,
  queueWithObstacles,
  type ReservationRequest,
} from "./conflicts.js";
import { dequeue, grant } from "./grants.js";
import { announceTakeover } from "./lapse.js";
import { PATHS, patternsOf } from "./patterns.js";
import { hasPath, ownPlaces, waitingBehind, widened } from "./place.js";
import {
  blockersIn,
  describeReservation,
  type QueueEntryView,
  queueEntryView,
  reasonAt,
  reservationView,
} from "./reservation-view.js";

const DEFAULT_TTL_SECONDS = 60 * 60;
const NAMED_CONFLICTS = 3;
const MOST_OF_BUDGET_TO_QUEUE = 0.5;

export interface Reserved {
  /** Empty while the request is queued. */
  reservations: { id: string; path: string; expires_at: string }[];
  queued?: QueueEntryView & ReturnType<typeof blockersIn>;
  unread: number;
}

export const reserve = command({
  name: "reserve",
  description: "Reserve files, folders or globs before editing where others work; all or none. Give a reason.",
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
    queue: { ...FLAG, description: "If taken, get them in turn; pass the id to wait" },
  },
  required: ["paths"],
  usesPlace: ({ queue }) => (queue ? "current" : "any"),
  surveys: ({ paths }) => ({ paths }),
  settles: true,

  decide({ paths, shared = false, ttl_s = DEFAULT_TTL_SECONDS, reason, queue }, context): Draft[] {
    const place = context.place as Place;
    const { id: repository, drafts } = ensureRepository(place, context);
    const patterns = patternsOf(paths, context);
    const worktree = context.survey?.paths.get(paths[0] as string)?.worktree ?? place.worktree;
    const terms = { shared, ttl_s, patterns, ...(place.ignoresCase && { ignores_case: true }) };
    const asked: ReservationRequest = { agent: context.actor.id, repository, worktree, ...terms };

    const queued = queuedRequests(context);
    requireAllowance(asked, queued, context);
    const own = ownPlaces(asked, queued);
    const containing = own.find(({ data }) => patterns.every(({ path }) => hasPath(data, path)));
    // To pass those who are waiting for this agent's turn anyway costs them nothing.
    const behind = waitingBehind(own, context);
    const rivals = containing ? aheadOf(containing, queued) : queued.filter(({ seq }) => !behind.has(seq));
    const obstacles = obstaclesTo(asked, rivals, context);
    if (blockersOf(obstacles).length === 0) {
      const fulfilled = own.filter(({ data }) => data.patterns.every(({ path }) => hasPath(asked, path)));
      return [
        ...drafts,
        ...fulfilled.map((entry) => dequeue(entry, "released")),
        ...grant(asked, obstacles, { reason: reason?.trim() }, context),
        ...announceTakeover(obstacles.abandoned, asked.agent, context),
      ];
    }
    if (!queue) throw refusal(obstacles, containing !== undefined, context);
    if (containing) return [];
    const passed = queued.filter(({ seq }) => behind.has(seq));
    const earlier =
      own.find(({ data }) => patterns.some(({ path }) => hasPath(data, path))) ??
      (own[0] && obstaclesTo(asked, passed, context).ahead.length > 0 ? own[0] : undefined);
    const request = earlier
      ? addTo(earlier, asked, obstacles, context)
      : { ...asked, ...(place.head && { head: place.head }) };
    const joining = enqueue(request, reason?.trim(), context);
    refuseDeadlock(blockersOf(obstacles), context);
    return [...drafts, ...(earlier ? [dequeue(earlier, "released")] : []), joining];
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
    const [entry, obstacles] =
      [...queueWithObstacles(context)].findLast(
        ([{ data }]) => data.agent === actor.id && patterns.every(({ path }) => hasPath(data, path)),
      ) ?? [];
    if (entry && obstacles) {
      const queued = { ...queueEntryView(entry, obstacles, context), ...blockersIn(obstacles, context) };
      return { reservations: [], queued, unread };
    }
    // Its turn has come since the commit.
    const held = reservations
      .heldBy(tables, actor.id)
      .filter((reservation) => patterns.some(({ path }) => path === reservation.path));
    return { reservations: held.map(({ id, path, expires_at }) => ({ id, path, expires_at })), unread };
  },

  /** Paths come back only where they are not those that were given. */
  brief({ reservations: held, queued }, input): object {
    const ifOther = (paths: string[]): string[] => (paths.join() === input.paths.join() ? [] : paths);
    if (!queued) return briefly({ reservations: ifOther(held.map(({ path }) => path)).map((path) => ({ path })) });
    const blocked_by = queued.blocked_by.map((blocker) => briefly(blocker));
    return { queued: briefly(queued, { id: shortId(queued.id), paths: ifOther(queued.paths), blocked_by }) };
  },
});

/** For the added paths, it still goes after those who had queued for them first. */
function addTo(
  earlier: QueuedRequest,
  asked: ReservationRequest,
  obstacles: Obstacles,
  { log }: Context,
): ReservationRequest {
  const place_seq = placeSeqOf(earlier);
  const later = obstacles.ahead.map(({ entry }) => placeSeqOf(entry)).filter((seq) => seq > place_seq);
  const yields_to = [...new Set([...(earlier.data.yields_to ?? []), ...later])];
  const reason_seq = log.content(earlier.seq)?.reason === undefined ? earlier.data.reason_seq : earlier.seq;
  return {
    ...widened(earlier, asked),
    place_seq,
    ...(reason_seq && { reason_seq }),
    ...(yields_to.length > 0 && { yields_to }),
  };
}

function enqueue(asked: ReservationRequest, reason: string | undefined, context: DecisionContext): Draft {
  // A place in the queue is judged again at every change, together with all the others.
  if (comparisonOf(context).budget.spent > LIMITS.globSteps * MOST_OF_BUDGET_TO_QUEUE) throw outOfSteps();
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
    ...obstacles.ahead.map(({ entry, example }) => {
      const reason = reasonAt(entry.seq, context);
      return `${name(entry.data.agent)} is ahead of you in the queue for ${example}${reason ? `, for ${JSON.stringify(reason)}` : ""}.`;
    }),
  ];
  const more = causes.length > NAMED_CONFLICTS ? ` There are ${causes.length - NAMED_CONFLICTS} more conflicts.` : "";
  const ask = `ask ${someOf(blockersOf(obstacles).map(name), NAMED_CONFLICTS)} by mail, or work on other files.`;
  return new PostbookError(
    "reserved",
    `Nothing was reserved: ${causes.slice(0, NAMED_CONFLICTS).join(" ")}${more}`,
    isQueued ? `You are in the queue already. Call wait, ${ask}` : `Repeat with queue (--queue) to be next, ${ask}`,
  );
}
