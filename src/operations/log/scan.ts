import type { LoggedEvent } from "../../events/event.js";
import type { LogReader } from "../../events/log.js";
import { Pace, STEP_ITEMS, type Steps, weightOfLists } from "../steps.js";
import type { Prefilter } from "./prefilter.js";

/** How far one step looks for events that pass the prefilter. */
const STEP_POSITIONS = 2500;

export interface Stretch {
  after: number;
  upto: number;
  isNewestFirst?: boolean;
}

/** Shows `visit` each event of a stretch that passes the prefilter, until it returns true. */
export function* scan(
  log: LogReader,
  { after, upto, isNewestFirst = false }: Stretch,
  prefilter: Prefilter,
  visit: (event: LoggedEvent) => boolean,
): Steps<void> {
  const pace = new Pace();
  while (after < upto) {
    const window = isNewestFirst
      ? { after: Math.max(after, upto - STEP_POSITIONS), upto, isNewestFirst }
      : { after, upto: Math.min(upto, after + STEP_POSITIONS) };
    const events = log.matching(window, prefilter, STEP_ITEMS);
    for (const event of events) {
      if (visit(event)) return;
      if (pace.isStepFull(weightOfLists(event))) yield;
    }
    const stoppedAt = events[STEP_ITEMS - 1]?.seq;
    if (isNewestFirst) upto = stoppedAt ? stoppedAt - 1 : window.after;
    else after = stoppedAt ?? window.upto;
    if (after < upto) yield;
  }
}

/** The first events of a stretch that pass the prefilter and the test. */
export function* collect(
  log: LogReader,
  stretch: Stretch,
  prefilter: Prefilter,
  test: (event: LoggedEvent) => boolean,
  limit = Number.POSITIVE_INFINITY,
): Steps<LoggedEvent[]> {
  const found: LoggedEvent[] = [];
  yield* scan(log, stretch, prefilter, (event) => test(event) && found.push(event) >= limit);
  return found;
}
