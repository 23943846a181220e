import type { Participation, ProcessIdentity, SessionEnd } from "../events/catalog.js";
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
  /** The harness's own id for the conversation that it has now, which a resume keeps. */
  conversation: string | null;
  is_hooked: number;
  /** Null until a hook or the director sets it, which means off. */
  participation: Participation | null;
  started_at: string;
  ended_at: string | null;
  end_reason: SessionEnd | null;
}

export const projection: Projection<"sessions"> = {
  name: "sessions",
  version: 1,
  tables: ["sessions", "conversations"],
  schema: `
    CREATE TABLE {sessions} (
      seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, harness TEXT NOT NULL,
      key TEXT NOT NULL, process TEXT, started_at TEXT NOT NULL, ended_at TEXT, end_reason TEXT, ended_seq INTEGER,
      conversation TEXT, is_hooked INTEGER NOT NULL DEFAULT 0, participation TEXT
    ) STRICT;
    CREATE INDEX {sessions_by_key} ON {sessions} (key);
    CREATE INDEX {sessions_by_agent} ON {sessions} (agent);
    CREATE INDEX {sessions_open} ON {sessions} (agent) WHERE ended_at IS NULL;
    CREATE TABLE {conversations} (conversation TEXT PRIMARY KEY, session TEXT NOT NULL) STRICT, WITHOUT ROWID;`,
  apply: {
    "session.started"({ seq, id, time, data }, tables) {
      tables.run(
        "INSERT INTO {sessions} (seq, id, agent, harness, key, process, started_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
        ...[seq, id, data.agent, data.harness, data.key, data.process ? JSON.stringify(data.process) : null, time],
      );
      enter(tables, id, data.conversation);
    },
    "session.hooked"({ data }, tables) {
      tables.run("UPDATE {sessions} SET is_hooked = 1, participation = :participation WHERE id = :session", data);
      enter(tables, data.session, data.conversation);
    },
    "wake.participation_set"({ data }, tables) {
      tables.run("UPDATE {sessions} SET participation = :participation WHERE id = :session", data);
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

function enter(tables: Tables, session: string, conversation: string | undefined): void {
  if (conversation === undefined) return;
  tables.run("UPDATE {sessions} SET conversation = ? WHERE id = ?", conversation, session);
  tables.run("INSERT OR REPLACE INTO {conversations} VALUES (?, ?)", conversation, session);
}

function select(tables: Tables, clauses: string, ...values: unknown[]): Session[] {
  return tables
    .all<Omit<Session, "process"> & { process: string | null }>(`SELECT * FROM {sessions} ${clauses}`, ...values)
    .map((row) => ({ ...row, process: row.process === null ? null : JSON.parse(row.process) }));
}

/** The last session that had this key, whether or not it has ended. */
export function latestWithKey(tables: Tables, key: string): Session | undefined {
  return select(tables, "WHERE key = ? ORDER BY seq DESC LIMIT 1", key)[0];
}

export function byId(tables: Tables, id: string | null): Session | undefined {
  return select(tables, "WHERE id = ?", id)[0];
}

/** The last session that this conversation was held in. */
export function ofConversation(tables: Tables, conversation: string | undefined): Session | undefined {
  return select(
    tables,
    "WHERE id = (SELECT session FROM {conversations} WHERE conversation = ?)",
    conversation ?? null,
  )[0];
}

/** The last session of this harness in this very process. It scans, which only a new session pays for. */
export function latestInProcess(tables: Tables, harness: string, process: ProcessIdentity): Session | undefined {
  return select(
    tables,
    "WHERE harness = ? AND process = ? ORDER BY seq DESC LIMIT 1",
    harness,
    JSON.stringify(process),
  )[0];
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
