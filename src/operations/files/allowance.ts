import { PostbookError } from "../../errors.js";
import { comparisonOf } from "../../globs/comparison.js";
import { hasWildcard } from "../../globs/glob.js";
import { LIMITS } from "../../limits.js";
import * as reservations from "../../projections/reservations.js";
import type { Context } from "../context.js";
import type { QueuedRequest, ReservationRequest } from "./conflicts.js";

const HINT = "Release what you have finished with, or reserve a few folders in place of many files or globs.";

/** Everyone's edits are compared with what an agent holds and has queued for, so there is a limit to that. */
export function requireAllowance(
  { agent, patterns }: ReservationRequest,
  queue: QueuedRequest[],
  context: Context,
): void {
  const asked = [...queue.flatMap(({ data }) => (data.agent === agent ? data.patterns : [])), ...patterns];
  const isFew = reservations.countHeldBy(context.tables, agent) + asked.length <= LIMITS.heldReservations;
  const hasGlobs = patterns.some(({ path, exact }) => !exact && hasWildcard(path));
  if (isFew && !hasGlobs) return;

  const held = reservations.heldBy(context.tables, agent);
  const all = new Map([...held, ...asked].map((pattern) => [pattern.path, pattern]));
  // To ask again for what one holds adds nothing.
  if (all.size === new Set(held.map(({ path }) => path)).size) return;
  if (all.size > LIMITS.heldReservations) {
    const cause = `You would be over the limit of ${LIMITS.heldReservations} reservations, so nothing was reserved.`;
    throw new PostbookError("too_large", cause, HINT);
  }
  if (hasGlobs) comparisonOf(context).requireLight([...all.values()], HINT);
}
