import { PostbookError } from "../../errors.js";
import type { ChainCheck } from "../../events/chain.js";
import type { Entry, LogReader } from "../../events/log.js";
import type { EventRecord } from "../../events/record.js";
import { fromRecord } from "../../events/record.js";
import type { PresenceEntry, StoredEntry } from "../presence-table.js";

export const PAGE_EVENTS = 1000;
export const PAGE_BYTES = 2 * 1024 * 1024;

/** How far a copy has come, in the log and in presence. */
export interface Cursor {
  seq: number;
  revision: number;
}

/** What follows a cursor. It has one record at least, if there is any, and ends once it has passed `PAGE_BYTES`. */
export interface Page {
  now: number;
  /** Where the log ends. */
  head: number;
  /** Of the event at the cursor, by which a copy tells that it is one of this log. */
  hash: string | null;
  records: EventRecord[];
  facts: StoredEntry[];
}

/** A log that lives elsewhere. A failure that may pass by itself has the code `store_unavailable`. */
export interface RemoteLog {
  /** For messages, so without any secret. */
  readonly name: string;
  pull(cursor: Cursor, purpose?: "export"): Promise<Page>;
  /**
   * Appends all of the records if the log ends just before the first, and unless another writer has the lock.
   * Returns whether the log holds them, so it is safe to repeat. A hub takes a malformed event only from an import.
   */
  append(records: EventRecord[], holdsLock: boolean, purpose?: "import"): Promise<boolean>;
  /** Waits in line, and returns the way to unlock. A lock that is kept too long ends by itself. */
  lockForAppend(): Promise<() => void>;
  note(facts: PresenceEntry[]): Promise<void>;
  /** Resolves when the log may have grown past this position, and after a while in any case. */
  changed(after: number, signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export function unreachable(name: string, cause: unknown): PostbookError {
  const { message, code } = cause as NodeJS.ErrnoException;
  return new PostbookError(
    "store_unavailable",
    `The backend ${name} cannot be reached: ${message || code}.`,
    "Try again when it is back, or use this machine's own mailbox with `postbook backend set sqlite`.",
    { cause },
  );
}

export function entriesOfPage(log: LogReader, after: number): Entry[] {
  const entries: Entry[] = [];
  let bytes = 0;
  for (const event of log.storedAfter(after, PAGE_EVENTS)) {
    if (bytes >= PAGE_BYTES) break;
    const content = log.storedContent(event.seq);
    entries.push({ event, content });
    bytes += event.data.length + (content?.bytes.length ?? 0);
  }
  return entries;
}

/** Reads the backend's whole log again: a copy would not notice a change to what it has already. */
export async function checkRemote(remote: RemoteLog, check: ChainCheck): Promise<void> {
  for (;;) {
    const { head, records } = await remote.pull({ seq: check.head.seq, revision: Number.MAX_SAFE_INTEGER }, "export");
    for (const { event, content } of records.map(fromRecord)) check.add(event, content);
    if (check.head.seq >= head || records.length === 0) return check.finish();
  }
}
