import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { PostbookError } from "./errors.js";

/** A JSON object as people save it, with comments and trailing commas. An empty file is an empty object. */
export function parseJsonc(text: string, source: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value =
    parse(text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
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
