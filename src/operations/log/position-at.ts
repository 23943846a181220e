import type { LogReader } from "../../events/log.js";
import type { Steps } from "../steps.js";

const STEP_EVENTS = 10_000;

/**
 * Where the log stood at a time. Some events may be stamped too early or too late, so it is the position that leaves
 * the fewest on the wrong side, and of several such the one that was stamped last.
 */
export function* positionAt(time: string, log: LogReader): Steps<number> {
  const head = log.head().seq;
  let best = { position: 0, lead: 0, stamp: "" };
  let [position, lead] = [0, 0];
  while (position < head) {
    if (position > 0) yield;
    for (const stamp of log.timesAfter(position, STEP_EVENTS)) {
      position += 1;
      lead += stamp <= time ? 1 : -1;
      if (lead > best.lead || (lead === best.lead && stamp >= best.stamp)) best = { position, lead, stamp };
    }
  }
  return best.position;
}
