import { PostbookError } from "./errors.js";
import { LIMITS } from "./limits.js";

export function nestedTooDeeply(source: string): PostbookError {
  return new PostbookError(
    "too_large",
    `${source} is nested more than ${LIMITS.nestingLevels} levels deep.`,
    "Take out the lists or objects that lie so deep, and try again.",
  );
}

/** Looks at JSON before it is parsed, since whatever walks the value afterwards would run out of stack. */
export function requireShallow(json: string, source: string): void {
  let depth = 0;
  let isInString = false;
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (character === '"') isInString = !isInString;
    else if (isInString) index += character === "\\" ? 1 : 0;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > LIMITS.nestingLevels) throw nestedTooDeeply(source);
  }
}
