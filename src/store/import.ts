import { PostbookError } from "../errors.js";
import type { Head } from "../events/log.js";
import { entriesOfPage } from "./backends/remote-log.js";
import { fillFromExport, withDraft } from "./draft.js";
import type { Store } from "./store.js";

export async function importLog(file: string, store: Store, home: string): Promise<Head> {
  await store.catchUp();
  if (!store.isShared) await requireEmpty(store, home);
  return withDraft(home, async (draft) => {
    const head = await fillFromExport(draft, file);
    await (store.isShared ? upload(draft, store) : copyOver(draft, store, home));
    return head;
  });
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
  if (seq > 1)
    throw cannotMerge(
      home,
      seq,
      "Set POSTBOOK_HOME to a new folder, and import there. `postbook restore FILE` replaces this log instead.",
    );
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
    if (!(await store.accept(head, entries, true, "import"))) await store.catchUp();
  }
}
