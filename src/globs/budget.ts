import { PostbookError } from "../errors.js";
import { LIMITS } from "../limits.js";

/** Counts the steps that comparing globs takes, and ends the work when there are too many. */
export class Budget {
  spent = 0;

  get isSpent(): boolean {
    return this.spent > LIMITS.globSteps;
  }

  spend(steps: number): void {
    this.spent += steps;
    if (this.spent > LIMITS.globSteps) throw outOfSteps();
  }

  /** For work that has no caller to refuse. Undefined if the steps run out. */
  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return this.isSpent ? undefined : work();
    } catch (error) {
      if (this.isSpent) return undefined;
      throw error;
    }
  }
}

export function outOfSteps(): PostbookError {
  return new PostbookError(
    "too_large",
    `Comparing these paths with what is reserved is over the limit of ${LIMITS.globSteps} steps, so nothing was done.`,
    "Give fewer paths in one call, or start each glob with a plain folder and use fewer stars and braces. `postbook reservations` (list_reservations) shows whose globs they are compared with.",
  );
}
