import { LIMITS } from "../limits.js";
import { ChainCheck, ChainFault } from "./chain.js";
import type { StoredEvent } from "./event.js";
import { SALT_BYTES } from "./hash.js";
import { type Entry, type Head, isErased, type StoredContent } from "./log.js";

/** An event with all that is needed to check it alone, and to store it again. It is one line of an export. */
export interface EventRecord extends StoredEvent {
  previous_hash: string | null;
  /** In hex. */
  salt: string | null;
  content: string | null;
  /** The length of content that has been erased. */
  erased_bytes?: number;
  /** It is from a selection, so events may be missing around it. */
  filtered?: true;
}

const SHAPE: Record<Exclude<keyof EventRecord, "erased_bytes" | "filtered">, string> = {
  seq: "number",
  id: "string",
  type: "string",
  version: "number",
  time: "string",
  actor: "string",
  session: "string or null",
  retry_key: "string or null",
  data: "string",
  content_digest: "string or null",
  hash: "string",
  previous_hash: "string or null",
  salt: "string or null",
  content: "string or null",
};

export function recordOf(
  event: StoredEvent,
  previous_hash: string | null,
  stored: StoredContent | undefined,
): EventRecord {
  const kept = stored && !isErased(stored) ? stored : undefined;
  return {
    ...event,
    previous_hash,
    salt: kept?.salt.toString("hex") ?? null,
    content: kept?.bytes.toString() ?? null,
    ...(stored && !kept && { erased_bytes: stored.bytes.length }),
  };
}

/** Some readers take U+2028 and U+2029 for line ends, and a terminal obeys the 8-bit controls. */
export function lineOf(record: EventRecord): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(record).replace(/[\x7f-\x9f\u2028\u2029]/g, escaped)}\n`;
}

export function fromRecord(record: EventRecord): Entry {
  for (const [field, types] of Object.entries(SHAPE)) {
    const value = record?.[field as keyof EventRecord];
    if (!types.includes(value === null ? "null" : typeof value))
      throw new ChainFault(`Its ${field} is not a ${types}.`);
    // It would be stored as another text than the one that was hashed.
    if (typeof value === "string" && !value.isWellFormed())
      throw new ChainFault(`Its ${field} holds half a character.`);
  }
  const { previous_hash: _, filtered: __, salt, content, erased_bytes = 0, ...event } = record;
  if (content !== null) {
    if (content.startsWith("\0")) throw new ChainFault("Its content is not JSON.");
    return { event, content: { salt: Buffer.from(salt ?? "", "hex"), bytes: Buffer.from(content) } };
  }
  const isErasure = Number.isInteger(erased_bytes) && erased_bytes > 0 && erased_bytes <= LIMITS.exportLineBytes;
  return {
    event,
    content: isErasure ? { salt: Buffer.alloc(SALT_BYTES), bytes: Buffer.alloc(erased_bytes) } : undefined,
  };
}

/** These entries follow one another, and the event with this hash. */
export function recordsOf(entries: Entry[], previousHash: string | null): EventRecord[] {
  return entries.map(({ event, content }, index) =>
    recordOf(event, entries[index - 1]?.event.hash ?? previousHash, content),
  );
}

/** Throws a `ChainFault` unless the records are sound, and follow this head. */
export function entriesAfter(head: Head, records: EventRecord[]): Entry[] {
  const check = new ChainCheck();
  check.skipTo(head);
  return records.map((record) => {
    const entry = fromRecord(record);
    check.add(entry.event, entry.content);
    return entry;
  });
}
