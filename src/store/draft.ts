import { rmSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../errors.js";
import { ChainCheck } from "../events/chain.js";
import { type ExportedEvent, faultInLine, readExport } from "../events/export-file.js";
import type { Head } from "../events/log.js";
import { newDraftFolder, removeAbandonedDrafts } from "./leftovers.js";
import { Store } from "./store.js";

/** Builds a whole store beside the home's, so that a faulty source changes nothing. `use` moves it in. */
export async function withDraft<Result>(home: string, use: (draft: Store) => Promise<Result>): Promise<Result> {
  removeAbandonedDrafts(home);
  const folder = newDraftFolder(home);
  try {
    const draft = await Store.open({
      home: { doorbell: join(folder, "doorbell"), store: join(folder, "draft.db") },
      startsEmpty: true,
    });
    // The draft is of no use after a crash anyway.
    draft.connection.database.pragma("synchronous = OFF");
    return await use(draft).finally(() => draft.close());
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function fillFromExport(draft: Store, file: string): Promise<Head> {
  const absorb = (batch: ExportedEvent[]): void => {
    try {
      draft.absorb(batch);
    } catch (cause) {
      if (/^SQLITE_(FULL|IOERR)|^store_newer/.test(errorCode(cause))) throw cause;
      const failed = batch.find(({ event }) => event.seq > draft.log.head().seq) as ExportedEvent;
      throw faultInLine(file, failed.line, cause);
    }
  };
  const check = new ChainCheck();
  await readExport(file, check, { allowsGaps: false, onBatch: (batch) => draft.connection.write(() => absorb(batch)) });
  return check.head;
}
