import type { PostbookError } from "../errors.js";
import { harmless, harmlessJson } from "./render/harmless.js";

export const EXIT = { done: 0, failed: 1, usage: 2, timedOut: 3 } as const;

export function print(text: string): void {
  if (text !== "") process.stdout.write(`${text}\n`);
}

export function printFailure(error: PostbookError, asJson: boolean): void {
  process.stderr.write(`${asJson ? harmlessJson(error) : harmless(`postbook: ${error.message}\n${error.hint}`)}\n`);
}
