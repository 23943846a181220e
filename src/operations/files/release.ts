import { PostbookError, quoted } from "../../errors.js";
import type { EventData } from "../../events/catalog.js";
import { type Draft, type LoggedEvent, ofType } from "../../events/event.js";
import { comparisonOf } from "../../globs/comparison.js";
import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import { requireAgent } from "../agents/names.js";
import { requireAsSeen } from "../as-seen.js";
import { briefly } from "../brief.js";
import { namedFiles } from "../changes/words.js";
import type { Context } from "../context.js";
import { OR_EMPTY, TEXT } from "../input/fields.js";
import { namedItems } from "../input/named-items.js";
import { tidyId } from "../mail/message.js";
import { notice } from "../mail/notice.js";
import { command } from "../operation.js";
import { type QueuedRequest, queuedAt, queuedRequests } from "./conflicts.js";
import { type Frame, firstCommonPath, framesOf } from "./frames.js";
import { dequeue, endReservations } from "./grants.js";
import { announceLoss, pathsOf } from "./lapse.js";
import { PATHS } from "./patterns.js";
import { select } from "./selection.js";

export interface Released {
  released: { id: string; path: string; holder: string }[];
  /** The places in the queue that were given up. */
  dequeued?: { id: string; paths: string[] }[];
  /** Whose turn has come with that. */
  granted?: { agent: string; paths: string[] }[];
  unread: number;
}

/** How far after a release its grants are looked for. */
const FOLLOWING_EVENTS = 200;

export const release = command({
  name: "release",
  description: "Release your reservations and places in the queue: those on paths, or all.",
  access: "named",
  openTo: ["session"],
  tool: { group: "files", order: 2, effect: "sets", unlisted: ["of"] },
  fields: { paths: { ...PATHS, items: { ...PATHS.items, ...OR_EMPTY } }, of: TEXT },
  usesPlace: ({ paths }) => (paths?.length ? "any" : undefined),
  surveys: ({ paths }) => ({ paths }),
  settles: true,

  decide({ of, ...input }, context): Draft[] {
    const paths = namedItems("paths", input.paths);
    const { tables, actor } = context;
    const owner = of === undefined ? actor.id : requireAgent(tables, of).id;
    if (owner !== actor.id && actor.kind !== "director") throw notYours(roster.nameOf(tables, owner), "those");
    const isAnyones = actor.kind === "director" && of === undefined && paths.length > 0;
    const held = isAnyones ? reservations.all(tables) : reservations.heldBy(tables, owner);
    const queued = queuedRequests(context).filter(({ data }) => isAnyones || data.agent === owner);
    if (paths.length === 0) return giveUp(held, queued, context);

    const chosen = paths.map((typed) => {
      const granted = select(typed, held, context);
      // When the director clears the way, those who wait for it keep their places.
      const requests = isAnyones && granted.length > 0 ? [] : selectRequests(typed, queued, context);
      const [theirs] =
        granted.length + requests.length > 0 ? [] : select(typed, reservations.all(tables), context, "exactly");
      // A reservation keeps its id when it changes hands.
      if (theirs?.id.endsWith(tidyId(typed) ?? " ") && of !== undefined)
        requireAsSeen(owner, theirs.agent, `${roster.nameOf(tables, theirs.agent)} holds ${theirs.path} now`);
      if (theirs && of === undefined) throw notYours(roster.nameOf(tables, theirs.agent), quoted(typed));
      return { granted, requests };
    });
    return giveUp(
      [...new Set(chosen.flatMap(({ granted }) => granted))],
      [...new Set(chosen.flatMap(({ requests }) => requests))],
      context,
    );
  },

  result(events: LoggedEvent[], _input, context): Released {
    const { tables, actor } = context;
    const requests = ofType(events, "reservation.dequeued").map(({ data }) => queuedAt(data.queued_seq, context));
    const released = ofType(events, "reservation.ended").flatMap(({ data }) =>
      data.leases.map((reservation) => ({ ...reservation, holder: roster.nameOf(tables, data.agent) })),
    );
    const freed = [...released, ...requests.flatMap(({ data }) => data.patterns)];
    const granted = events[0] ? grantedAfter(events[0].seq, freed, context) : [];
    return {
      released,
      ...(granted.length > 0 && { granted }),
      ...(requests.length > 0 && {
        dequeued: requests.map(({ id, data }) => ({ id, paths: data.patterns.map(({ path }) => path) })),
      }),
      unread: inbox.unreadCount(tables, actor.id),
    };
  },

  brief: ({ released, dequeued, granted }, { paths = [] }) => {
    const freed = released.map(({ path }) => path);
    const isAsAsked = freed.length > 0 && freed.toSorted().join() === paths.toSorted().join();
    return {
      ...(!isAsAsked && { released: freed.map((path) => ({ path })) }),
      ...briefly({ dequeued: dequeued?.map((place) => ({ paths: place.paths })), granted }),
    };
  },
});

function grantedAfter(
  seq: number,
  freed: reservations.ReservedPattern[],
  context: Context,
): NonNullable<Released["granted"]> {
  const { tables, log } = context;
  const isFreed = ({ leases, ...root }: EventData["reservation.granted"]): boolean => {
    const ours = { ...root, ignores_case: context.place?.ignoresCase, patterns: leases };
    const overlaps = ({ repository }: Frame): boolean =>
      firstCommonPath(ours, { repository, patterns: freed }, context) !== undefined;
    return comparisonOf(context).budget.attempt(() => framesOf(ours, context).some(overlaps)) ?? true;
  };
  return ofType(log.after(seq, FOLLOWING_EVENTS), "reservation.granted")
    .filter(({ data }) => data.queued_seq && data.queued_seq < seq && isFreed(data))
    .map(({ data }) => ({ agent: roster.nameOf(tables, data.agent), paths: data.leases.map(({ path }) => path) }));
}

function selectRequests(typed: string, queued: QueuedRequest[], context: Context): QueuedRequest[] {
  const parts = queued.flatMap((entry) =>
    entry.data.patterns.map(({ path }) => ({ id: entry.id, repository: entry.data.repository, path, entry })),
  );
  return select(typed, parts, context).map(({ entry }) => entry);
}

function giveUp(granted: reservations.Reservation[], requests: QueuedRequest[], { actor }: Context): Draft[] {
  const others = granted.filter(({ agent }) => agent !== actor.id);
  return [
    ...endReservations(
      granted.filter(({ agent }) => agent === actor.id),
      "released",
    ),
    ...endReservations(others, "revoked"),
    ...announceLoss(others, "revoked", "the director released it"),
    ...requests.flatMap((entry) => {
      if (entry.data.agent === actor.id) return [dequeue(entry, "released")];
      const body = `The director took you out of the queue for ${pathsOf(entry.data.patterns)}.`;
      const said = `the director took you out of the queue for ${namedFiles(entry.data.patterns)}.`;
      const told = notice("revoked", [entry.data.agent], "Place in the queue revoked", body, {
        queued_seq: entry.seq,
        said,
      });
      return [dequeue(entry, "revoked"), told];
    }),
  ];
}

function notYours(holder: string, what: string): PostbookError {
  return new PostbookError(
    "forbidden",
    `Only ${holder} or the director can release ${what}, so nothing was released.`,
    `Ask ${holder} by mail, or reserve with queue.`,
  );
}
