import { PostbookError } from "../../errors.js";
import type { LogReader } from "../../events/log.js";
import { isoTime } from "../../machine/clock.js";
import { parseMoment } from "../input/time.js";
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

/** The position that `--at` means, and the time there. It is given as a position, a time, or how long ago. */
export function* momentAt(at: string, log: LogReader, now: number): Steps<{ position: number; now: number }> {
  const time = /^\s*#?\d+\s*$/.test(at) ? undefined : parseMoment("at", at, now);
  const position = time === undefined ? Number(at.replace("#", "")) : yield* positionAt(isoTime(time), log);
  const event = log.at(position);
  if (event) return { position, now: time ?? Date.parse(event.time) };
  throw new PostbookError(
    "not_found",
    time === undefined
      ? `The log has no event at position ${position}. Its positions are 1 to ${log.head().seq}.`
      : `${isoTime(time)} is before the log began, at ${log.at(1)?.time}.`,
    "`postbook log` shows positions and times.",
  );
}
