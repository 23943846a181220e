import type { LoggedEvent } from "../events/event.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** One version of a key. Its value is the content of the event at `seq`. */
export interface Version {
  scope: string;
  key: string;
  version: number;
  seq: number;
  deleted: number;
}

export interface Watch {
  agent: string;
  scope: string;
  pattern: string;
}

export const projection: Projection<"board"> = {
  name: "board",
  version: 2,
  tables: ["board_versions", "board_entries", "board_watches"],
  schema: `
    CREATE TABLE {board_versions} (
      scope TEXT, key TEXT, version INTEGER, seq INTEGER NOT NULL, deleted INTEGER NOT NULL,
      PRIMARY KEY (scope, key, version)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE {board_entries} (
      scope TEXT, key TEXT, version INTEGER NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (scope, key)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE {board_watches} (
      scope TEXT, agent TEXT, pattern TEXT, PRIMARY KEY (scope, agent, pattern)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX {board_watches_by_agent} ON {board_watches} (agent);`,
  apply: {
    "board.written"(event, tables) {
      addVersion(event, tables);
      const { scope, key, version } = event.data;
      tables.run("INSERT OR REPLACE INTO {board_entries} VALUES (?, ?, ?, ?)", scope, key, version, event.seq);
    },
    "board.deleted"(event, tables) {
      addVersion(event, tables);
      tables.run("DELETE FROM {board_entries} WHERE scope = :scope AND key = :key", event.data);
    },
    "board.watched"({ actor, data }, tables) {
      for (const pattern of data.patterns)
        tables.run("INSERT INTO {board_watches} VALUES (?, ?, ?)", data.scope, actor, pattern);
    },
    "board.unwatched"({ actor, data }, tables) {
      for (const pattern of data.patterns) {
        tables.run(
          "DELETE FROM {board_watches} WHERE scope = ? AND agent = ? AND pattern = ?",
          ...[data.scope, actor, pattern],
        );
      }
    },
  },
};

function addVersion({ seq, type, data }: LoggedEvent<"board.written" | "board.deleted">, tables: Tables): void {
  tables.run(
    "INSERT INTO {board_versions} VALUES (?, ?, ?, ?, ?)",
    ...[data.scope, data.key, data.version, seq, Number(type === "board.deleted")],
  );
}

/** Newest first, from this version down. */
export function history(tables: Tables, scope: string, key: string, limit: number, from = Infinity): Version[] {
  return tables.all<Version>(
    "SELECT * FROM {board_versions} WHERE scope = ? AND key = ? AND version <= ? ORDER BY version DESC LIMIT +?",
    ...[scope, key, from, limit],
  );
}

/** The latest version, unless that deleted the key. */
export function current(tables: Tables, scope: string, key: string): Version | undefined {
  return tables.get<Version>("SELECT *, 0 AS deleted FROM {board_entries} WHERE scope = ? AND key = ?", scope, key);
}

/** The keys that start with `prefix`, in order, from the key `from` on. No text holds the byte ff. */
export function list(tables: Tables, scope: string, prefix: string, limit: number, from = ""): Version[] {
  return tables.all<Version>(
    `SELECT *, 0 AS deleted FROM {board_entries}
     WHERE scope = :scope AND key BETWEEN max(:prefix, :from) AND :prefix || CAST(x'ff' AS TEXT) ORDER BY key LIMIT +:limit`,
    { scope, prefix, limit, from },
  );
}

/** The same for the keys that are deleted, each with the version that deleted it. */
export function listDeleted(tables: Tables, scope: string, prefix: string, limit: number, from = ""): Version[] {
  return tables.all<Version>(
    `SELECT *, max(version) FROM {board_versions}
     WHERE scope = :scope AND key BETWEEN max(:prefix, :from) AND :prefix || CAST(x'ff' AS TEXT)
     GROUP BY key HAVING deleted ORDER BY key LIMIT +:limit`,
    { scope, prefix, limit, from },
  );
}

export function watches(tables: Tables, scope: string): Watch[] {
  return tables.all<Watch>("SELECT * FROM {board_watches} WHERE scope = ?", scope);
}

export function watchesOf(tables: Tables, agent: string): Watch[] {
  return tables.all<Watch>("SELECT * FROM {board_watches} WHERE agent = ?", agent);
}

/** Those that hold a key, or with `isEver` have held one. */
export function scopes(tables: Tables, isEver = false): string[] {
  return tables.column<string>(`SELECT DISTINCT scope FROM ${isEver ? "{board_versions}" : "{board_entries}"}`);
}
