import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface Token {
  id: string;
  hash: string;
  agent: string;
  session: string | null;
  issued_at: string;
}

/** The tokens that are valid now. */
export const projection: Projection<"tokens"> = {
  name: "tokens",
  version: 1,
  tables: ["tokens"],
  schema: `
    CREATE TABLE {tokens} (
      hash TEXT PRIMARY KEY, id TEXT NOT NULL, agent TEXT NOT NULL, session TEXT, issued_at TEXT NOT NULL
    ) STRICT, WITHOUT ROWID;`,
  apply: {
    "token.issued"({ id, time, data }, tables) {
      tables.run("INSERT INTO {tokens} VALUES (?, ?, ?, ?, ?)", data.hash, id, data.agent, data.session ?? null, time);
    },
    "token.revoked"({ data }, tables) {
      tables.run("DELETE FROM {tokens} WHERE id = :token", data);
    },
    "session.bound"({ data }, tables) {
      tables.run("UPDATE {tokens} SET agent = :agent WHERE session = :session", data);
    },
    "session.ended"({ data }, tables) {
      tables.run("DELETE FROM {tokens} WHERE session = :session", data);
    },
    "agent.retired"({ data }, tables) {
      tables.run("DELETE FROM {tokens} WHERE agent = :agent", data);
    },
  },
};

export function withHash(tables: Tables, hash: string): Token | undefined {
  return tables.get<Token>("SELECT * FROM {tokens} WHERE hash = ?", hash);
}

export function all(tables: Tables): Token[] {
  return tables.all<Token>("SELECT * FROM {tokens} ORDER BY id");
}
