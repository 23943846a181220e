import { comparisonOf } from "../../globs/comparison.js";
import { isoTime } from "../../machine/clock.js";
import { normalize } from "../../normalize.js";
import * as reservations from "../../projections/reservations.js";
import { task } from "../operation.js";
import { coveringIn } from "./covering.js";

interface Question {
  /** Absolute, and through no link. */
  file: string;
  agent: string | null;
}

/**
 * False only if no other agent can hold this file. To ask git for its worktree would double a hook's time, so each
 * folder above it is tried as the root, in every repository and whatever the case.
 */
export const mayBeReserved = task("may_be_reserved", ({ file, agent }: Question, { query }) =>
  query((context): boolean => {
    const { tables, now } = context;
    // Its end may hand other files to the next in the queue.
    if (reservations.overdue(tables, isoTime(now)).length > 0) return true;
    const names = normalize(file, "NFC").split("/");
    const isHeldIn = (repository: string): boolean =>
      names.some((_, start) => {
        const frame = { repository, ourPrefix: "", theirPrefix: "", ignoresCase: true };
        const found = start > 0 ? coveringIn(frame, [names.slice(start).join("/")], context) : [];
        return found.some(([, held]) => held.agent !== agent);
      });
    return comparisonOf(context).budget.attempt(() => reservations.repositories(tables).some(isHeldIn)) ?? true;
  }),
);
