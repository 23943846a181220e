import type { LoggedEvent } from "../../events/event.js";
import type { LogReader } from "../../events/log.js";
import { placeForRepo } from "../agents/placement.js";
import { PAGE_SIZE } from "../input/fields.js";
import { query } from "../operation.js";
import { type EventView, eventView } from "./event-view.js";
import { FILTERS, testsFor } from "./filter.js";

const DEFAULT_LIMIT = 50;
const BATCH_EVENTS = 500;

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

  run({ after, limit = DEFAULT_LIMIT, ...filters }, context): LogPage {
    const tests = testsFor(filters, context);
    const found: LoggedEvent[] = [];
    for (const event of walk(context.log, after)) {
      if (tests.every((test) => test(event)) && found.push(event) > limit) break;
    }
    const more = found.length > limit;
    const page = found.slice(0, limit).sort((left, right) => left.seq - right.seq);
    return {
      events: page.map((event) => eventView(event, context)),
      position: more && after !== undefined ? (page.at(-1) as LoggedEvent).seq : context.log.head().seq,
      more,
    };
  },
});

/** Forwards from a position, or without one backwards from the head. */
function* walk(events: LogReader, after: number | undefined): Generator<LoggedEvent> {
  let position = after ?? Number.MAX_SAFE_INTEGER;
  for (;;) {
    const batch = after === undefined ? events.before(position, BATCH_EVENTS) : events.after(position, BATCH_EVENTS);
    if (batch.length === 0) return;
    yield* batch;
    position = (batch.at(-1) as LoggedEvent).seq;
  }
}
