import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PostbookError } from "../errors.js";
import { ChainCheck } from "../events/chain.js";
import { type ExportedEvent, faultInLine, readExport } from "../events/export-file.js";
import type { Head } from "../events/log.js";
import { errorCode } from "../events/store-errors.js";
import type { Runtime } from "./runtime.js";
import { Store } from "./store.js";

/** Builds the whole store beside the empty one, and only then copies it over that in one transaction. */
export async function importLog(file: string, { home, store, clock }: Runtime): Promise<Head> {
  const requireEmpty = async (): Promise<void> => {
    const { seq } = await store.read(() => store.log.head());
    if (seq <= 1) return;
    throw new PostbookError(
      "forbidden",
      `${home.path} already holds ${seq} events, and two logs cannot be merged.`,
      "Set POSTBOOK_HOME to a new folder, and import there.",
    );
  };
  await requireEmpty();
  const folder = mkdtempSync(`${home.store}.import-`);
  const draft = await Store.open({ home: { ...home, store: join(folder, "draft.db") }, clock, isCopy: true });
  try {
    // The draft is of no use after a crash anyway, and the copy is synced.
    draft.connection.database.pragma("journal_mode = OFF");
    draft.connection.database.pragma("synchronous = OFF");
    const adopt = ({ line, event, content }: ExportedEvent): void => {
      try {
        draft.adopt(event, content);
      } catch (cause) {
        throw /^SQLITE_(FULL|IOERR)|^store_newer/.test(errorCode(cause)) ? cause : faultInLine(file, line, cause);
      }
    };
    const check = new ChainCheck();
    const onBatch = (events: ExportedEvent[]): Promise<void> => draft.connection.write(() => events.forEach(adopt));
    await readExport(file, check, { allowsGaps: false, onBatch });
    await requireEmpty();
    await draft.connection.database.backup(home.store, { progress: () => 10_000 });
    store.connection.database.pragma("wal_checkpoint(TRUNCATE)");
    return check.head;
  } finally {
    draft.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
