import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import { repositoryHere } from "../agents/placement.js";
import { FLAG } from "../input/fields.js";
import { query } from "../operation.js";
import { firstCommonPath, queuedRequests, queueWithObstacles } from "./conflicts.js";
import { PATHS, patternsOf } from "./patterns.js";
import { type QueueEntryView, queueEntryView, type ReservationView, reservationView } from "./reservation-view.js";

export interface ReservationList {
  reservations: ReservationView[];
  /** First come first. */
  queue: QueueEntryView[];
  unread: number;
}

export const listReservations = query({
  name: "list_reservations",
  description: "Who holds or has queued for what in this repository; with paths, only what overlaps them.",
  access: "anyone",
  openTo: ["session", "reader"],
  tool: { group: "files", order: 3, effect: "reads", unlisted: ["all"] },
  fields: { paths: PATHS, all: FLAG },
  usesPlace: () => "any",
  surveys: ({ paths }) => ({ paths }),
  settles: true,
  isPassive: true,

  run({ paths = [], all }, context): ReservationList {
    const { tables, actor, now } = context;
    const here = repositoryHere(context);
    // Whoever asks from outside any known repository means all of them.
    const isNowhere = (here === undefined && actor.kind === "director") || context.survey?.isProjectUnknown;
    const isEverywhere = all || (isNowhere && paths.length === 0);
    const asked = patternsOf(paths, context);
    const isWanted = (repository: string, patterns: reservations.ReservedPattern[]): boolean =>
      (isEverywhere || repository === here) &&
      (asked.length === 0 || firstCommonPath(asked, patterns, context) !== undefined);
    const wanted = queuedRequests(context).filter(({ data }) => isWanted(data.repository, data.patterns));
    const wantedSeqs = new Set(wanted.map(({ seq }) => seq));
    return {
      reservations: reservations
        .all(tables)
        .filter(
          (reservation) => Date.parse(reservation.expires_at) > now && isWanted(reservation.repository, [reservation]),
        )
        .map((reservation) => reservationView(reservation, context)),
      queue: [...queueWithObstacles(context)]
        .filter(([{ seq }]) => wantedSeqs.has(seq))
        .map(([entry, obstacles]) => queueEntryView(entry, obstacles, context)),
      unread: inbox.unreadCount(tables, actor.id),
    };
  },
});
