import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { PostbookError } from "./errors.js";
import { LIMITS } from "./limits.js";
import { nestedTooDeeply } from "./nesting.js";

/** The parser itself counts, since only it knows what is a comment and how it reads on after a fault. */
function limitNesting(text: string, source: string): void {
  let depth = 0;
  const enter = (): void => {
    if (++depth > LIMITS.nestingLevels) throw nestedTooDeeply(source);
  };
  const leave = (): void => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

/** A JSON object as people save it, with comments and trailing commas. An empty file is an empty object. */
export function parseJsonc(text: string, source: string): Record<string, unknown> {
  const json = text.replace(/^\ufeff/, " ");
  limitNesting(json, source);
  const errors: ParseError[] = [];
  const value = parse(json, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (!first && typeof value === "object" && !Array.isArray(value)) return value;
  const fault = first
    ? `${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split("\n").length}`
    : "it holds something else";
  throw new PostbookError(
    "invalid_input",
    `${source} is not a JSON object: ${fault}.`,
    "Mend the file, and try again.",
  );
}
