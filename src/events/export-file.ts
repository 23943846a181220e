import { createReadStream } from "node:fs";
import { PostbookError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { type ChainCheck, ChainFault } from "./chain.js";
import type { Entry } from "./log.js";
import { type EventRecord, fromRecord } from "./record.js";

const BLANK_OR_COMMENT = /^\s*($|#|\/\/)/;

export interface ExportedEvent extends Entry {
  line: number;
}

export function faultInLine(file: string, line: number, cause: unknown): PostbookError {
  const message = cause instanceof SyntaxError ? "It is not JSON." : (cause as Error).message;
  return new PostbookError(
    "invalid_input",
    `Line ${line} of ${file}: ${message}`,
    "Use an unchanged `postbook export --format jsonl`.",
    { cause },
  );
}

/** Whole lines, a chunk of the file at a time. `readline` would also break at a line separator inside a string. */
async function* linesOf(file: string): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 1024 * 1024 })) {
      const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
      rest = lines.pop() as string;
      yield lines;
      if (rest.length > LIMITS.exportLineBytes)
        throw new Error(`a line is over the limit of ${LIMITS.exportLineBytes} bytes`);
    }
  } catch (cause) {
    throw new PostbookError(
      "invalid_input",
      `${file} cannot be read: ${(cause as Error).message}.`,
      "Check the path, and that it is an export.",
      { cause },
    );
  }
  yield [rest];
}

/** Reads and checks a JSON Lines export, in batches. Returns whether it is a whole log, and not a selection. */
export async function readExport(
  file: string,
  check: ChainCheck,
  { allowsGaps, onBatch }: { allowsGaps: boolean; onBatch(events: ExportedEvent[]): unknown },
): Promise<boolean> {
  let [line, isWhole] = [0, true];
  const read = (text: string): ExportedEvent[] => {
    line++;
    if (BLANK_OR_COMMENT.test(text)) return [];
    try {
      const record: EventRecord = JSON.parse(text);
      const { event, content } = fromRecord(record);
      if (record.filtered && !allowsGaps)
        throw new ChainFault("It is from a filtered export, which is not a whole log.");
      if (record.filtered) isWhole = false;
      if (record.filtered && event.seq > check.head.seq + 1)
        check.skipTo({ seq: event.seq - 1, hash: record.previous_hash });
      if (event.seq <= check.head.seq) throw new ChainFault(`Event ${event.seq} comes after event ${check.head.seq}.`);
      check.add(event, content);
      return [{ line, event, content }];
    } catch (cause) {
      throw faultInLine(file, line, cause);
    }
  };
  for await (const lines of linesOf(file)) await onBatch(lines.flatMap(read));
  if (check.head.seq === 0)
    throw new PostbookError("invalid_input", `${file} holds no events.`, "Make it with `postbook export`.");
  try {
    check.finish(isWhole);
  } catch (cause) {
    throw new PostbookError("invalid_input", `${file}: ${(cause as Error).message}`, "Export the log again.", {
      cause,
    });
  }
  return isWhole;
}
