import { DIRECTOR, type MessageSent } from "../events/catalog.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export type NeedNotice = NonNullable<MessageSent["need"]> & { message_seq: number };

/** Needs are worked out afresh at each look. This holds what the director has seen of them, or been sent. */
export const projection: Projection<"needs"> = {
  name: "needs",
  version: 1,
  tables: ["dismissals", "open_reads", "need_notices"],
  schema: `
    CREATE TABLE {dismissals} (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
    CREATE TABLE {open_reads} (message_seq INTEGER PRIMARY KEY) STRICT;
    -- A notice of the first release does not name its need, and is kept only while it is unread.
    CREATE TABLE {need_notices} (message_seq INTEGER PRIMARY KEY, kind TEXT, agent TEXT) STRICT;`,
  apply: {
    "need.dismissed"({ data }, tables) {
      tables.run("INSERT OR IGNORE INTO {dismissals} VALUES (?)", data.key);
    },
    "message.sent"({ seq, data }, tables) {
      if (!reportsNeed(data) || !data.recipients.includes(DIRECTOR)) return;
      tables.run("INSERT INTO {need_notices} VALUES (?, ?, ?)", seq, data.need?.kind ?? null, data.need?.agent ?? null);
    },
    "message.read"({ actor, data }, tables) {
      if (actor !== DIRECTOR) return;
      for (const seq of data.open_seqs ?? []) tables.run("INSERT OR IGNORE INTO {open_reads} VALUES (?)", seq);
      for (const seq of data.message_seqs)
        tables.run("DELETE FROM {need_notices} WHERE message_seq = ? AND kind IS NULL", seq);
    },
    "message.acknowledged"({ actor, data }, tables) {
      if (actor === DIRECTOR) forget(tables, data.message_seqs);
    },
    "message.reassigned"({ data }, tables) {
      if (data.from === DIRECTOR || data.agent === DIRECTOR) forget(tables, data.message_seqs);
    },
  },
};

function forget(tables: Tables, seqs: number[]): void {
  for (const seq of seqs) {
    tables.run("DELETE FROM {open_reads} WHERE message_seq = ?", seq);
    tables.run("DELETE FROM {need_notices} WHERE message_seq = ?", seq);
  }
}

/** Whether a message only reports a need that has an entry of its own. */
export function reportsNeed({ notice }: MessageSent): boolean {
  return notice === "crash" || notice === "wake" || notice === "shared";
}

export function isDismissed(tables: Tables, key: string): boolean {
  return tables.value("SELECT 1 FROM {dismissals} WHERE key = ?", key) === 1;
}

/** The director's mail that is read, and neither answered nor acknowledged. Oldest first. */
export function openReads(tables: Tables, limit: number): number[] {
  return tables.column<number>("SELECT message_seq FROM {open_reads} ORDER BY message_seq LIMIT +?", limit);
}

export function openReadCount(tables: Tables): number {
  return tables.value<number>("SELECT count(*) FROM {open_reads}") ?? 0;
}

export function openNotices(tables: Tables): NeedNotice[] {
  return tables.all<NeedNotice>("SELECT * FROM {need_notices} WHERE kind IS NOT NULL");
}

export function unreadNoticeCount(tables: Tables): number {
  const sql = `SELECT count(*) FROM {need_notices} CROSS JOIN {receipts} r USING (message_seq)
    WHERE r.agent = ? AND read_at IS NULL`;
  return tables.value<number>(sql, DIRECTOR) ?? 0;
}
