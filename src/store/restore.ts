import { existsSync, renameSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { resolve } from "node:path";
import { errorCode, PostbookError } from "../errors.js";
import { SYSTEM } from "../events/catalog.js";
import { ChainCheck, ChainFault } from "../events/chain.js";
import { Connection } from "../events/connection.js";
import type { Draft } from "../events/event.js";
import { type Entry, type Head, Log } from "../events/log.js";
import { checkFormat } from "../events/migrations.js";
import type { Home } from "../machine/home.js";
import { kindOf, readChoice } from "./backends/choice.js";
import { fillFromExport, withDraft } from "./draft.js";
import { removeCompanions, setAside } from "./file.js";
import type { Store } from "./store.js";

const BATCH_EVENTS = 250;
const SQLITE_HEADER = "SQLite format 3";

export interface Restoration {
  head: Head;
  /** The home that the store that was there has become. */
  set_aside: string | null;
  /** Its events that the restored log lacks. Null if it is too damaged to tell. */
  events_left_behind: number | null;
}

/** Puts a backup or an export in the store's place. Without a file, it keeps what is sound of the store's own log. */
export async function restore(file: string | undefined, home: Home): Promise<Restoration> {
  if (kindOf(readChoice(home.path)) !== "sqlite")
    throw new PostbookError(
      "invalid_input",
      "This home's log is on a hub or in PostgreSQL, and restore replaces only a home's own file.",
      "Restore it there, and then run `postbook backend reset` here.",
    );
  return withDraft(home.path, async (draft) => {
    if (file !== undefined && resolve(file) !== home.store) await fillFromFile(draft, file);
    else if (file !== undefined) throw notRestorable(file, "it is the store itself");
    return whileLocked(home.store, async (old) => {
      if (file === undefined) await salvage(draft, old);
      const head = draft.log.head();
      const events_left_behind = old ? (unlessDamaged(() => countMissing(old, draft)) ?? null) : null;
      await draft.close();
      // Whoever has the old files open sees that they are gone, before confirming anything more.
      const aside = setAside(home.store);
      removeCompanions(home.store);
      renameSync(draft.connection.database.name, home.store);
      return { head, set_aside: aside ?? null, events_left_behind };
    });
  });
}

function notRestorable(file: string, why: string): PostbookError {
  return new PostbookError(
    "invalid_input",
    `${file} cannot be restored, so nothing was changed: ${why}.`,
    "Give a file that `postbook backup` or `postbook export` wrote. To bring back an agent, use `postbook retire --undo`.",
  );
}

async function fillFromFile(draft: Store, file: string): Promise<void> {
  const handle = await open(file).catch((error) => Promise.reject(notRestorable(file, error.message)));
  const { buffer } = await handle
    .read(Buffer.alloc(SQLITE_HEADER.length), 0, SQLITE_HEADER.length, 0)
    .catch(() => ({ buffer: "" }))
    .finally(() => handle.close());
  if (buffer.toString() !== SQLITE_HEADER) return void (await fillFromExport(draft, file));
  const source = await Connection.openAsItIs(file);
  try {
    const check = new ChainCheck();
    await copyLog(source, draft, check);
    check.finish();
    if (check.head.seq === 0) throw new ChainFault("It holds no events.");
  } catch (error) {
    throw isDamage(error) ? notRestorable(file, (error as Error).message.replace(/\.$/, "")) : error;
  } finally {
    source.close();
  }
}

/** Only the log is taken, event by event up to the first fault. The projections are built anew. */
async function copyLog(source: Connection, draft: Store, check: ChainCheck): Promise<void> {
  checkFormat(source);
  const log = new Log(source, () => []);
  for (let isAtEnd = false; !isAtEnd; ) {
    const entries: Entry[] = [];
    try {
      while (entries.length < BATCH_EVENTS && !isAtEnd) {
        const [event] = log.storedAfter(check.head.seq, 1);
        isAtEnd = !event;
        if (!event) break;
        const content = log.storedContent(event.seq);
        check.add(event, content);
        entries.push({ event, content });
      }
    } finally {
      await draft.connection.write(() => draft.absorb(entries));
    }
  }
}

async function salvage(draft: Store, old: Connection | undefined): Promise<void> {
  const check = new ChainCheck();
  if (old) await copyLog(old, draft, check).catch((error) => isDamage(error) || Promise.reject(error));
  const seqs = [...check.unexplained];
  const redaction: Draft = { type: "content.redacted", data: { seqs }, content: { reason: "Its reason was lost." } };
  await draft.commit({ actor: SYSTEM, session: null, decide: () => (seqs.length > 0 ? [redaction] : []) });
}

function countMissing(old: Connection, draft: Store): number {
  const log = new Log(old, () => []);
  let shared = Math.min(log.head().seq, draft.log.head().seq);
  while (shared > 0 && log.hashAt(shared) !== draft.log.hashAt(shared)) shared--;
  return log.head().seq - shared;
}

/** Keeps writers out of the old store. One that is too damaged to be locked takes no writes. */
async function whileLocked<Result>(path: string, work: (old?: Connection) => Promise<Result>): Promise<Result> {
  // SQLite would delete the WAL of an empty file.
  if (!existsSync(path) || statSync(path).size === 0) return work();
  const old = await Connection.openAsItIs(path);
  try {
    await old
      .whenUnlocked(() => old.database.exec("PRAGMA wal_checkpoint(PASSIVE); BEGIN IMMEDIATE"))
      .catch((error) => isDamage(error) || Promise.reject(error));
    return await work(old);
  } finally {
    old.close();
  }
}

function isDamage(error: unknown): boolean {
  return error instanceof ChainFault || /^(store_damaged|SQLITE_(CORRUPT.*|NOTADB|ERROR))$/.test(errorCode(error));
}

function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}
