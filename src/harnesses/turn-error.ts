import { LIMITS } from "../limits.js";
import { excerpt } from "../phrases.js";
import type { TurnError } from "../store/activity.js";

const NEEDS_A_PERSON = /billing|credit|insufficient|spend.?limit/i;
const STATUS = /(?:^|status\W{1,3}|status_code\W{1,3}|code\W{1,3}|HTTP |Error: )([45]\d\d)\b/i;
const PASSES =
  /overload|(rate|usage).?limit|too many|unavailable|server.?error|time.?out|timed out|connect|network|fetch failed|terminated/i;

/** Judges an error by its HTTP status, or else by its words. One that is not recognised waits for a person. */
export function isPassing(text: string, status: number = Number(STATUS.exec(text)?.[1])): boolean {
  if (NEEDS_A_PERSON.test(text)) return false;
  return status ? status === 408 || status === 429 || status >= 500 : PASSES.test(text);
}

export function turnError(message: unknown, is_passing?: boolean): TurnError {
  const text = excerpt(String(message || "no reason was given"), LIMITS.excerptCharacters);
  return { text, is_passing: is_passing ?? isPassing(text) };
}
