import type { Notice } from "../events/catalog.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** Postbook's own news that its recipient has not read, and whether a hook has said it. */
export const projection: Projection<"unsaid"> = {
  name: "unsaid",
  version: 1,
  tables: ["unsaid"],
  schema: `
    CREATE TABLE {unsaid} (
      agent TEXT NOT NULL, message_seq INTEGER NOT NULL, notice TEXT, is_said INTEGER NOT NULL DEFAULT 0,
      PRIMARY KEY (agent, message_seq)
    ) STRICT, WITHOUT ROWID;`,
  apply: {
    "message.sent"({ seq, data: { said, notice = null, recipients } }, tables) {
      for (const agent of said ? recipients : [])
        tables.run("INSERT INTO {unsaid} VALUES (?, ?, ?, 0)", agent, seq, notice);
    },
    "wake.mentioned": ({ data }, tables) =>
      change("UPDATE {unsaid} SET is_said = 1", data.agent, data.said_seqs, tables),
    "message.read": ({ actor, data }, tables) => change(FORGET, actor, data.message_seqs, tables),
    "message.acknowledged": ({ actor, data }, tables) => change(FORGET, actor, data.message_seqs, tables),
    "message.reassigned": ({ data }, tables) => change(FORGET, data.from, data.message_seqs, tables),
  },
};

const FORGET = "DELETE FROM {unsaid}";

function change(statement: string, agent: string, seqs: number[] | undefined, tables: Tables): void {
  const sql = `${statement} WHERE agent = ? AND message_seq IN (SELECT value FROM json_each(?))`;
  if (seqs?.length) tables.run(sql, agent, JSON.stringify(seqs));
}

/** Oldest first. */
export function of(tables: Tables, agent: string, limit: number): number[] {
  const sql = "SELECT message_seq FROM {unsaid} WHERE agent = ? AND NOT is_said ORDER BY message_seq LIMIT +?";
  return tables.column<number>(sql, agent, limit);
}

export function grantsSaidTo(tables: Tables, agent: string): number[] {
  return tables.column<number>(
    "SELECT message_seq FROM {unsaid} WHERE agent = ? AND is_said AND notice = 'granted'",
    agent,
  );
}

/** Oldest first, whether or not they have been said. */
export function ofKind(tables: Tables, agent: string, notice: Notice, limit: number): number[] {
  const sql = "SELECT message_seq FROM {unsaid} WHERE agent = ? AND notice = ? ORDER BY message_seq LIMIT +?";
  return tables.column<number>(sql, agent, notice, limit);
}
