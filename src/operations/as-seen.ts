import { PostbookError } from "../errors.js";

/** An action may say what its caller saw, in a field named `if_…`. It is refused if that is no longer so. */
export function requireAsSeen<Value>(seen: Value | undefined, present: Value, change: string): void {
  if (seen === undefined || seen === present) return;
  throw new PostbookError("version_conflict", `${change}, so nothing was done.`, "Look at it again, and then decide.");
}
