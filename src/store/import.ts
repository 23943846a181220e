import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { errorCode, PostbookError } from "../errors.js";
import { ChainCheck } from "../events/chain.js";
import { type ExportedEvent, faultInLine, readExport } from "../events/export-file.js";
import type { Head } from "../events/log.js";
import { entriesOfPage } from "./backends/remote-log.js";
import { Store } from "./store.js";

/** Builds the whole store beside the empty one, so that a faulty file changes nothing, and only then moves it in. */
export async function importLog(file: string, store: Store, home: string): Promise<Head> {
  await store.catchUp();
  if (!store.isShared) await requireEmpty(store, home);
  const folder = mkdtempSync(join(home, "postbook.db.import-"));
  const draft = await Store.open({
    home: { doorbell: join(folder, "doorbell"), store: join(folder, "draft.db") },
    startsEmpty: true,
  });
  try {
    const head = await fill(draft, file);
    if (store.isShared) await upload(draft, store);
    else await copyOver(draft, store, home);
    return head;
  } finally {
    await draft.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function cannotMerge(where: string, events: number, hint: string): PostbookError {
  return new PostbookError(
    "forbidden",
    `${where} already holds ${events} events, and two logs cannot be merged.`,
    hint,
  );
}

async function requireEmpty(store: Store, home: string): Promise<void> {
  const { seq } = await store.read(() => store.log.head());
  if (seq > 1) throw cannotMerge(home, seq, "Set POSTBOOK_HOME to a new folder, and import there.");
}

async function fill(draft: Store, file: string): Promise<Head> {
  // The draft is of no use after a crash anyway.
  draft.connection.database.pragma("journal_mode = OFF");
  draft.connection.database.pragma("synchronous = OFF");
  const absorb = (exported: ExportedEvent): void => {
    try {
      draft.absorb([exported]);
    } catch (cause) {
      throw /^SQLITE_(FULL|IOERR)|^store_newer/.test(errorCode(cause))
        ? cause
        : faultInLine(file, exported.line, cause);
    }
  };
  const check = new ChainCheck();
  const onBatch = (events: ExportedEvent[]): Promise<void> => draft.connection.write(() => events.forEach(absorb));
  await readExport(file, check, { allowsGaps: false, onBatch });
  return check.head;
}

/** In one transaction. */
async function copyOver(draft: Store, store: Store, home: string): Promise<void> {
  await requireEmpty(store, home);
  await draft.connection.database.backup(store.connection.database.name, { progress: () => 10_000 });
  store.connection.database.pragma("wal_checkpoint(TRUNCATE)");
}

/** A page at a time. An import that was cut short goes on from where the backend's log ends. */
async function upload(draft: Store, store: Store): Promise<void> {
  for (;;) {
    const head = await store.read(() => store.log.head());
    if (draft.log.hashAt(head.seq) !== head.hash) {
      throw cannotMerge("The backend", head.seq, "Import into a new database or account, before any agent uses it.");
    }
    const entries = entriesOfPage(draft.log, head.seq);
    if (entries.length === 0) return;
    if (!(await store.accept(head, entries, true))) await store.catchUp();
  }
}
