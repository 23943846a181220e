import type { ProcessIdentity, SessionEnd } from "../events/catalog.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface Session {
  seq: number;
  id: string;
  agent: string;
  harness: string;
  /** What a caller shows to be recognised as this session. */
  key: string;
  process: ProcessIdentity | null;
  started_at: string;
  ended_at: string | null;
  end_reason: SessionEnd | null;
}

export const projection: Projection<"sessions"> = {
  name: "sessions",
  version: 1,
  tables: ["sessions"],
  schema: `
    CREATE TABLE {sessions} (
      seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, harness TEXT NOT NULL,
      key TEXT NOT NULL, process TEXT, started_at TEXT NOT NULL, ended_at TEXT, end_reason TEXT, ended_seq INTEGER
    ) STRICT;
    CREATE INDEX {sessions_by_key} ON {sessions} (key);
    CREATE INDEX {sessions_by_agent} ON {sessions} (agent);
    CREATE INDEX {sessions_open} ON {sessions} (agent) WHERE ended_at IS NULL;`,
  apply: {
    "session.started"({ seq, id, time, data }, tables) {
      tables.run(
        "INSERT INTO {sessions} (seq, id, agent, harness, key, process, started_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
        ...[seq, id, data.agent, data.harness, data.key, data.process ? JSON.stringify(data.process) : null, time],
      );
    },
    "session.bound"({ data }, tables) {
      tables.run("UPDATE {sessions} SET agent = :agent WHERE id = :session", data);
    },
    "session.ended"({ seq, time, data }, tables) {
      tables.run(
        "UPDATE {sessions} SET ended_at = ?, end_reason = ?, ended_seq = ? WHERE id = ?",
        ...[time, data.reason, seq, data.session],
      );
    },
  },
};

function select(tables: Tables, clauses: string, ...values: unknown[]): Session[] {
  return tables
    .all<Omit<Session, "process"> & { process: string | null }>(`SELECT * FROM {sessions} ${clauses}`, ...values)
    .map((row) => ({ ...row, process: row.process === null ? null : JSON.parse(row.process) }));
}

/** The last session that had this key, whether or not it has ended. */
export function latestWithKey(tables: Tables, key: string): Session | undefined {
  return select(tables, "WHERE key = ? ORDER BY seq DESC LIMIT 1", key)[0];
}

export function firstOf(tables: Tables, agent: string): Session | undefined {
  return select(tables, "WHERE agent = ? ORDER BY seq LIMIT 1", agent)[0];
}

export function latestOf(tables: Tables, agent: string): Session | undefined {
  return select(tables, "WHERE agent = ? ORDER BY seq DESC LIMIT 1", agent)[0];
}

export function openOf(tables: Tables, agent: string): Session[] {
  return select(tables, "WHERE agent = ? AND ended_at IS NULL", agent);
}

export function allOpen(tables: Tables): Session[] {
  return select(tables, "WHERE ended_at IS NULL");
}

/** Whether the agent has lost its last session since this position. One that never had any is not gone. */
export function isGoneSince(tables: Tables, agent: string, seq: number): boolean {
  const sql = "SELECT count(*) = count(ended_seq) AND max(ended_seq) > ? FROM {sessions} WHERE agent = ?";
  return tables.value(sql, seq, agent) === 1;
}
