import type { LoggedEvent } from "../../events/event.js";
import { placeForRepo } from "../agents/placement.js";
import { PAGE_SIZE } from "../input/fields.js";
import { query } from "../operation.js";
import type { Steps } from "../steps.js";
import type { EventView } from "./event-view.js";
import { eventViews } from "./event-views.js";
import { FILTERS, prefilterFor, testsFor } from "./filter.js";
import { collect } from "./scan.js";

const DEFAULT_LIMIT = 50;

export interface LogPage {
  /** Oldest first. */
  events: EventView[];
  /** Pass this as `after` to get what follows. */
  position: number;
  /** More events match: earlier ones, or with `after` later ones. */
  more: boolean;
}

export const log = query({
  name: "log",
  description: "The latest events, or those after a position.",
  access: "anyone",
  isPassive: true,
  openTo: ["session", "account", "reader"],
  fields: { ...FILTERS, after: { type: "integer", minimum: 0 }, limit: PAGE_SIZE },
  usesPlace: placeForRepo,

  *run({ after, limit = DEFAULT_LIMIT, ...filters }, context): Steps<LogPage> {
    const tests = testsFor(filters, context);
    const head = context.log.head().seq;
    const found = yield* collect(
      context.log,
      { after: after ?? 0, upto: head, isNewestFirst: after === undefined },
      prefilterFor(filters, context),
      (event) => tests.every((test) => test(event)),
      limit + 1,
    );
    const more = found.length > limit;
    const page = found.slice(0, limit).sort((left, right) => left.seq - right.seq);
    return {
      events: yield* eventViews(page, context),
      position: more && after !== undefined ? (page.at(-1) as LoggedEvent).seq : head,
      more,
    };
  },
});
