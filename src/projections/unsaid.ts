import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** The notices about files that a hook has yet to say, and that their recipient has not read either. */
export const projection: Projection<"unsaid"> = {
  name: "unsaid",
  version: 1,
  tables: ["unsaid"],
  schema: `
    CREATE TABLE {unsaid} (
      agent TEXT NOT NULL, message_seq INTEGER NOT NULL, PRIMARY KEY (agent, message_seq)
    ) STRICT, WITHOUT ROWID;`,
  apply: {
    "message.sent"({ seq, data }, tables) {
      if (data.notice !== "files") return;
      for (const agent of data.recipients) tables.run("INSERT INTO {unsaid} VALUES (?, ?)", agent, seq);
    },
    "wake.mentioned": ({ data }, tables) => forget(tables, data.agent, data.said_seqs ?? []),
    "message.read": ({ actor, data }, tables) => forget(tables, actor, data.message_seqs),
    "message.acknowledged": ({ actor, data }, tables) => forget(tables, actor, data.message_seqs),
  },
};

function forget(tables: Tables, agent: string, seqs: number[]): void {
  const sql = "DELETE FROM {unsaid} WHERE agent = ? AND message_seq IN (SELECT value FROM json_each(?))";
  if (seqs.length > 0) tables.run(sql, agent, JSON.stringify(seqs));
}

/** Oldest first. */
export function of(tables: Tables, agent: string, limit: number): number[] {
  const sql = "SELECT message_seq FROM {unsaid} WHERE agent = ? ORDER BY message_seq LIMIT +?";
  return tables.column<number>(sql, agent, limit);
}
