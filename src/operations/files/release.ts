import { PostbookError, quoted } from "../../errors.js";
import { type Draft, type LoggedEvent, ofType } from "../../events/event.js";
import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import { requireAgent } from "../agents/names.js";
import type { Context } from "../context.js";
import { TEXT } from "../input/fields.js";
import { notice } from "../mail/notice.js";
import { command } from "../operation.js";
import { type QueuedRequest, queuedRequests } from "./conflicts.js";
import { dequeue, endReservations } from "./grants.js";
import { announceLoss, pathsOf } from "./lapse.js";
import { PATHS } from "./patterns.js";
import { select } from "./selection.js";

export interface Released {
  released: { id: string; path: string; holder: string }[];
  /** The places in the queue that were given up. */
  dequeued?: { id: string; paths: string[] }[];
  unread: number;
}

export const release = command({
  name: "release",
  description: "Release your reservations and places in the queue: those on paths, or all.",
  access: "named",
  openTo: ["session"],
  tool: { group: "files", order: 2, effect: "sets", unlisted: ["of"] },
  fields: { paths: PATHS, of: TEXT },
  usesPlace: ({ paths }) => (paths?.length ? "any" : undefined),
  surveys: ({ paths }) => ({ paths }),
  settles: true,

  decide({ paths = [], of }, context): Draft[] {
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
      if (theirs && of === undefined) throw notYours(roster.nameOf(tables, theirs.agent), quoted(typed));
      return { granted, requests };
    });
    return giveUp(
      [...new Set(chosen.flatMap(({ granted }) => granted))],
      [...new Set(chosen.flatMap(({ requests }) => requests))],
      context,
    );
  },

  result(events: LoggedEvent[], _input, { tables, log, actor }): Released {
    const requests = ofType(events, "reservation.dequeued").map(({ data }) => log.at(data.queued_seq) as QueuedRequest);
    return {
      released: ofType(events, "reservation.ended").flatMap(({ data }) =>
        data.leases.map((reservation) => ({ ...reservation, holder: roster.nameOf(tables, data.agent) })),
      ),
      ...(requests.length > 0 && {
        dequeued: requests.map(({ id, data }) => ({ id, paths: data.patterns.map(({ path }) => path) })),
      }),
      unread: inbox.unreadCount(tables, actor.id),
    };
  },
});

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
      return [dequeue(entry, "revoked"), notice("revoked", [entry.data.agent], "Place in the queue revoked", body)];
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
