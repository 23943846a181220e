import { writeSync } from "node:fs";
import type { PostbookError } from "../errors.js";
import { errorCode } from "../errors.js";
import { harmless, harmlessJson } from "../harmless.js";

export const EXIT = { done: 0, failed: 1, usage: 2, timedOut: 3 } as const;

const STDOUT = 1;
let stream: NodeJS.WriteStream | undefined;

/** A reader such as `head` may leave early. Anything else means that the output was lost. */
export function stopWriting(error: unknown): never {
  if (errorCode(error) !== "EPIPE") process.stderr.write(`postbook: cannot write the output: ${errorCode(error)}\n`);
  process.exit(errorCode(error) === "EPIPE" ? EXIT.done : EXIT.failed);
}

/** Setting up `process.stdout` is a tenth of a command's time, so it is kept for output that has to queue. */
export function print(text: string): void {
  if (text === "") return;
  const bytes = Buffer.from(`${text}\n`);
  let written = 0;
  try {
    if (!stream) written = writeSync(STDOUT, bytes);
  } catch (error) {
    if (errorCode(error) !== "EAGAIN") stopWriting(error);
  }
  if (written === bytes.length) return;
  stream ??= process.stdout.on("error", stopWriting);
  stream.write(bytes.subarray(written));
}

/** With nobody left to read it, the exit status still says that the command has failed. */
export function printError(text: string): void {
  process.stderr.on("error", () => {}).write(text);
}

/** What keeps the whole bus out of use is said on one line, which is all that a script's log may keep. */
const ON_ONE_LINE = /^(store_unavailable|store_diverged|unauthorized|payment_required)$/;

export function printFailure(error: PostbookError, asJson: boolean): void {
  const text = `postbook: ${error.message}${ON_ONE_LINE.test(error.code) ? " " : "\n"}${error.hint}`;
  printError(`${asJson ? harmlessJson(error) : harmless(text)}\n`);
}
