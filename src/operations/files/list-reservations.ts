import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import { shortId } from "../../projections/threads.js";
import { briefly, unless } from "../brief.js";
import { fitResult, jsonLength, Room } from "../fit.js";
import { FLAG, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { pageOf, pageOfLists, parseCursor } from "../paging.js";
import { filterInSteps, mapInSteps, STEP_ITEMS, type Steps } from "../steps.js";
import { placeSeqOf, queueWithObstacles } from "./conflicts.js";
import { firstCommonPath, framesOf, pathFrom, rootHere } from "./frames.js";
import { PATHS, patternsOf } from "./patterns.js";
import { type QueueEntryView, queueEntryView, type ReservationView, reservationView } from "./reservation-view.js";

/** The next reservation's repository, id and path. The closing colon keeps the spaces at the path's end. */
const HELD = /^held:(\w+):(\w+):(.*):$/s;
/** The next place in the queue, and how much of its lists has been given. */
const QUEUED = /^queued:(\d{1,15}):([\d.]{0,20})$/;
/** Of a place in the queue that needs a page to itself, its lists may take this share. */
const LISTS_SHARE = 0.7;

const WHOLE = [{ path: "**" }];

interface Place {
  seq: number;
  view: QueueEntryView;
}

export interface ReservationList {
  /** `path_here` is given where the path reads differently from the caller's root, as for a submodule's. */
  reservations: (ReservationView & { path_here?: string })[];
  /** First come first. */
  queue: (QueueEntryView & { paths_omitted?: number; waiting_for_omitted?: number })[];
  reservations_omitted?: number;
  queue_omitted?: number;
  /** The queue follows the reservations. A place that leaves out paths comes again, with the next of them. */
  next_cursor?: string;
  unread: number;
}

export const listReservations = query({
  name: "list_reservations",
  description: "Who holds or has queued for what here; with paths, only what overlaps.",
  access: "anyone",
  openTo: ["session", "reader"],
  tool: { group: "files", order: 3, effect: "reads", unlisted: ["all"] },
  fields: { paths: PATHS, all: FLAG, cursor: TEXT },
  usesPlace: () => "any",
  surveys: ({ paths }) => ({ paths }),
  settles: true,
  isPassive: true,

  *run({ paths = [], all, cursor }, context): Steps<ReservationList> {
    const { tables, actor, now } = context;
    const here = rootHere(context);
    // Whoever asks from outside any known repository means all of them.
    const isNowhere = (here.repository === undefined && actor.kind === "director") || context.survey?.isProjectUnknown;
    const isEverywhere = all || (isNowhere && paths.length === 0);
    const asked = patternsOf(paths, context);
    const frames = framesOf(here, context);
    const isWanted = (repository: string, patterns: reservations.ReservedPattern[]): boolean => {
      if (asked.length === 0 && (isEverywhere || repository === here.repository)) return true;
      // With `all`, the paths are read from each unrelated repository's own root.
      const isUnrelated = !frames.some((frame) => frame.repository === repository);
      const ours = { ...here, ...(all && isUnrelated && { repository }), patterns: asked.length > 0 ? asked : WHOLE };
      return firstCommonPath(ours, { repository, patterns }, context) !== undefined;
    };
    const [, queuedSeq, counts] = QUEUED.exec(cursor?.trim() ?? "") ?? [];
    const [repository = "", id = "", path = ""] = (queuedSeq ? undefined : parseCursor(cursor, HELD)) ?? [];

    const held = yield* filterInSteps(
      queuedSeq ? [] : reservations.all(tables, { repository, path, id }),
      (reservation) => Date.parse(reservation.expires_at) > now && isWanted(reservation.repository, [reservation]),
      () => 1 + asked.length,
    );
    const views = yield* mapInSteps(held, (reservation) => {
      const path_here = isEverywhere
        ? reservation.path
        : pathFrom(here, reservation.repository, reservation.path, context);
      return { ...reservationView(reservation, context), ...(path_here !== reservation.path && { path_here }) };
    });
    const places = yield* mapInSteps(
      queueWithObstacles(context),
      ([entry, obstacles]): Place | [] =>
        placeSeqOf(entry) >= Number(queuedSeq ?? 0) && isWanted(entry.data.repository, entry.data.patterns)
          ? { seq: placeSeqOf(entry), view: queueEntryView(entry, obstacles, context) }
          : [],
      () => STEP_ITEMS,
    );
    const queue = places.flat();

    const characters = context.resultCharacters;
    const { page, next_cursor } = pageOf(views, characters, (index) =>
      cursorOf(held[index] as reservations.Reservation),
    );
    const unread = inbox.unreadCount(tables, actor.id);
    if (next_cursor) {
      const omitted = {
        reservations_omitted: views.length - page.length,
        ...(queue.length > 0 && { queue_omitted: queue.length }),
      };
      return { reservations: page, queue: [], ...omitted, next_cursor, unread };
    }
    const from = queue[0]?.seq === Number(queuedSeq) ? counts : undefined;
    return {
      reservations: page,
      ...pageOfQueue(queue, from, characters - jsonLength(page), page.length === 0),
      unread,
    };
  },

  brief: ({ reservations: held, queue }, { all }, { place }) => ({
    reservations: held.map(({ path, path_here, holder, shared, reason, repo, worktree, abandoned }) =>
      briefly({
        path: path_here ?? path,
        holder,
        shared,
        reason,
        abandoned,
        repo: all && repo,
        worktree: unless(worktree, place?.worktree),
      }),
    ),
    ...briefly({
      queue: queue.map((entry) => {
        const { id, agent, paths, shared, reason, repo, waiting_for } = entry;
        return briefly(entry, { id: shortId(id), agent, paths, shared, reason, repo: all && repo, waiting_for });
      }),
    }),
  }),
});

function cursorOf({ repository, id, path }: reservations.Reservation): string {
  return `held:${repository}:${id}:${path}:`;
}

function pageOfQueue(
  places: Place[],
  counts: string | undefined,
  characters: number,
  isAlone: boolean,
): Pick<ReservationList, "queue" | "queue_omitted" | "next_cursor"> {
  const following = (count: number): Partial<ReservationList> | undefined => {
    const next = places[count];
    return next && { queue_omitted: places.length - count, next_cursor: `queued:${next.seq}:` };
  };
  const queue = counts ? [] : new Room(characters).takeLeading(places.map(({ view }) => view));
  const [first] = places;
  if (!first || queue.length > 0 || !isAlone) return { queue, ...following(queue.length) };

  const { paths, waiting_for, ...rest } = first.view;
  const lists = pageOfLists({ paths, waiting_for }, characters * LISTS_SHARE, counts);
  return {
    queue: [{ ...fitResult(rest, characters * (1 - LISTS_SHARE)), ...lists.page }],
    ...following(1),
    ...(lists.counts && { next_cursor: `queued:${first.seq}:${lists.counts}` }),
  };
}
