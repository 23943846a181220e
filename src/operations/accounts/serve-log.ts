// What a hub does with a log for its clients. A client decides; the hub checks the chain and applies the events.
import { PostbookError } from "../../errors.js";
import { type EventRecord, entriesAfter, lineOf, recordsOf } from "../../events/record.js";
import { LIMITS } from "../../limits.js";
import type { Account } from "../../projections/accounts.js";
import { type Cursor, entriesOfPage, type Page } from "../../store/backends/remote-log.js";
import type { PresenceEntry } from "../../store/presence-table.js";
import { scrubIfOwed } from "../../store/scrub.js";
import { task } from "../operation.js";

export const pageAfter = task("page_after", ({ seq, revision }: Cursor, { store }) =>
  store.read((): Page => {
    const { log, presence } = store;
    const hash = log.hashAt(seq);
    const records = recordsOf(entriesOfPage(log, seq), hash);
    return { now: store.now(), head: log.head().seq, hash, records, facts: presence.since(revision) };
  }),
);

interface Offer {
  records: EventRecord[];
  account: Account;
  holdsLock: boolean;
  /** Another client has the lock, or waits for it. */
  isLocked: boolean;
  isImport: boolean;
}

/** Gives whether the log holds them now. */
export const acceptRecords = task(
  "accept_records",
  async ({ records, account, holdsLock, isLocked, isImport }: Offer, { store }) => {
    const { seq, previous_hash } = records[0] as EventRecord;
    const head = { seq: seq - 1, hash: previous_hash };
    if (records.some((record) => lineOf(record).length > LIMITS.exportLineBytes))
      throw new PostbookError(
        "too_large",
        `An event is over the limit of ${LIMITS.exportLineBytes} bytes, and could not be imported again. Nothing was stored.`,
        "Send less in one call.",
      );
    const entries = entriesAfter(head, records);
    // The hub's own log says which token opens which account.
    if (account.log === "own" && entries.some(({ event }) => event.type.startsWith("account.")))
      throw new PostbookError(
        "forbidden",
        "A client cannot change the hub's accounts.",
        "Do it on the hub's own machine.",
      );
    return (holdsLock || !isLocked) && store.accept(head, entries, holdsLock, isImport ? "import" : undefined);
  },
);

export const scrubRedacted = task("scrub_redacted", (_input: undefined, { store }) => scrubIfOwed(store.connection));

export function isPresenceEntry(entry: Partial<PresenceEntry> | null): boolean {
  const { subject, name, value, lifetime_ms } = entry ?? {};
  try {
    JSON.parse(value as string);
  } catch {
    return false;
  }
  return Number.isSafeInteger(lifetime_ms) && [subject, name, value].every((text) => typeof text === "string");
}

export const notePresence = task("note_presence", (entries: PresenceEntry[], { store }) =>
  store.note(() => entries, LIMITS.appendLockSeconds * 1000),
);

/** Gives the way to unlock. */
export const lockForAppend = task("lock_for_append", (_input: undefined, { store }) => store.lockForAppend());
