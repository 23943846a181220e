import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import type { Payload } from "./harness.js";

const TAIL_BYTES = 256 * 1024;

/** The last entry that passes a test, near the end of a harness's own record of a conversation. */
export function lastEntry(
  transcript: string | null | undefined,
  test: (entry: Payload) => boolean,
): Payload | undefined {
  if (!transcript || !existsSync(transcript)) return undefined;
  for (const line of tailOf(transcript).split("\n").reverse()) {
    const entry = parsed(line);
    if (entry && test(entry)) return entry;
  }
  return undefined;
}

function tailOf(path: string): string {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return tail.toString("utf8", 0, readSync(file, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(file);
  }
}

/** The first line of a tail is cut, and the last may be half written. */
function parsed(line: string): Payload | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
