import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import { repositoryHere } from "../agents/placement.js";
import { FLAG } from "../input/fields.js";
import { query } from "../operation.js";
import { queueWithObstacles } from "./conflicts.js";
import { type LeaseView, leaseView, type TurnView, turnView } from "./lease-view.js";
import { commonPath, PATHS, patternsOf } from "./patterns.js";

export interface ReservationList {
  reservations: LeaseView[];
  /** First come first. */
  queue: TurnView[];
  unread: number;
}

export const listReservations = query({
  name: "list_reservations",
  description: "Who holds or has queued for what in this repository; with paths, only what overlaps them.",
  access: "anyone",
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
    const isWanted = (repository: string, patterns: reservations.LeasePattern[]): boolean =>
      (isEverywhere || repository === here) &&
      (asked.length === 0 || asked.some((ours) => patterns.some((theirs) => commonPath(ours, theirs))));
    return {
      reservations: reservations
        .all(tables)
        .filter((lease) => Date.parse(lease.expires_at) > now && isWanted(lease.repository, [lease]))
        .map((lease) => leaseView(lease, context)),
      queue: [...queueWithObstacles(context)]
        .filter(([{ data }]) => isWanted(data.repository, data.patterns))
        .map(([turn, obstacles]) => turnView(turn, obstacles, context)),
      unread: inbox.unreadCount(tables, actor.id),
    };
  },
});
