import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** What is said only once about a piece of work: to the session that owes it, or for `stalled`, about its agent. */
export type Remark = "reminded" | "forgotten" | "awaited" | "stalled";

/** What has been said about owed work, by Postbook and by the agents that owe it. */
export const projection: Projection<"owed"> = {
  name: "owed",
  version: 1,
  tables: ["remarks", "last_words", "quoted_words"],
  schema: `
    CREATE TABLE {remarks} (subject TEXT, remark TEXT, seq INTEGER, PRIMARY KEY (subject, remark, seq)) STRICT, WITHOUT ROWID;
    CREATE TABLE {last_words} (session TEXT PRIMARY KEY, seq INTEGER NOT NULL, time INTEGER NOT NULL) STRICT, WITHOUT ROWID;
    CREATE TABLE {quoted_words} (words_seq INTEGER, seq INTEGER, PRIMARY KEY (words_seq, seq)) STRICT, WITHOUT ROWID;`,
  apply: {
    "wake.mentioned"({ session, data }, tables) {
      note(tables, session ?? "", "awaited", [...(data.awaited_seqs ?? []), ...(data.queued_seqs ?? [])]);
    },
    "wake.leased"({ session, data }, tables) {
      note(tables, session ?? "", "awaited", data.awaited_seqs);
      note(tables, session ?? "", "reminded", data.reminded_seqs);
    },
    "session.hooked"({ data }, tables) {
      // A new conversation knows nothing of the last one's reminders.
      const sql = "UPDATE OR REPLACE {remarks} SET remark = 'forgotten' WHERE subject = ? AND remark = 'reminded'";
      if (data.conversation) tables.run(sql, data.session);
    },
    "turn.ended"({ seq, time, data }, tables) {
      tables.run("INSERT OR REPLACE INTO {last_words} VALUES (?, ?, ?)", data.session, seq, Date.parse(time));
    },
    "message.sent"({ seq, data: { stalled } }, tables) {
      if (!stalled) return;
      note(tables, stalled.agent, "stalled", stalled.seqs);
      if (stalled.words_seq) tables.run("INSERT INTO {quoted_words} VALUES (?, ?)", stalled.words_seq, seq);
    },
  },
};

function note(tables: Tables, subject: string, remark: Remark, seqs: number[] = []): void {
  for (const seq of seqs) tables.run("INSERT OR IGNORE INTO {remarks} VALUES (?, ?, ?)", subject, remark, seq);
}

export function wasSaid(tables: Tables, subject: string, remark: Remark, seq: number): boolean {
  return (
    tables.value("SELECT 1 FROM {remarks} WHERE subject = ? AND remark = ? AND seq = ?", subject, remark, seq) === 1
  );
}

/** The position of a session's last words, unless they are older than this time. */
export function lastWordsSeq(tables: Tables, session: string, since: number): number | undefined {
  return tables.value<number>("SELECT seq FROM {last_words} WHERE session = ? AND time >= ?", session, since);
}

export function noticesQuoting(tables: Tables, wordsSeq: number): number[] {
  return tables.column<number>("SELECT seq FROM {quoted_words} WHERE words_seq = ?", wordsSeq);
}
