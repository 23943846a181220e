import type { Arrival, Guess, Origin, Participation, SessionEnd } from "../events/catalog.js";
import type { ProcessIdentity } from "../machine/processes.js";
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
  /** Set while it has its name only by a guess, and nobody has prompted it. */
  guess: Guess | null;
  /** The agent that it asked for and cannot have, and the one that it has had to give up. */
  denied: string | null;
  yielded: string | null;
  /** 1 if it came back to an agent that another session had worked as meanwhile. */
  is_beside: number;
  /** 1 if it began where a conversation of its process was cleared, and which one that was is not known. */
  follows_clear: number;
  /** 0 while its model does not know who it is. */
  is_briefed: number;
  started_at: string;
  ended_at: string | null;
  end_reason: SessionEnd | null;
}

export const projection: Projection<"sessions"> = {
  name: "sessions",
  version: 4,
  tables: ["sessions", "conversations"],
  schema: `
    CREATE TABLE {sessions} (
      seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, harness TEXT NOT NULL,
      key TEXT NOT NULL, process TEXT, started_at TEXT NOT NULL, ended_at TEXT, end_reason TEXT, ended_seq INTEGER,
      conversation TEXT, is_hooked INTEGER NOT NULL DEFAULT 0, participation TEXT, guess TEXT, denied TEXT, yielded TEXT,
      is_beside INTEGER NOT NULL DEFAULT 0, is_briefed INTEGER NOT NULL DEFAULT 1,
      terminal TEXT, follows_clear INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX {sessions_by_key} ON {sessions} (key);
    CREATE INDEX {sessions_by_agent} ON {sessions} (agent);
    CREATE INDEX {sessions_open} ON {sessions} (agent) WHERE ended_at IS NULL;
    CREATE INDEX {sessions_ended} ON {sessions} (agent, ended_seq) WHERE ended_seq IS NOT NULL;
    CREATE INDEX {sessions_by_process} ON {sessions} (process, harness, terminal);
    -- A session may go on to another conversation and agent, so each conversation keeps its own.
    CREATE TABLE {conversations} (
      conversation TEXT PRIMARY KEY, session TEXT NOT NULL, agent TEXT NOT NULL, folder TEXT, voucher TEXT
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX {conversations_by_agent} ON {conversations} (agent);`,
  apply: {
    "session.started"({ seq, id, time, data }, tables) {
      tables.run(
        "INSERT INTO {sessions} (seq, id, agent, harness, key, process, started_at, terminal, follows_clear) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ...[seq, id, data.agent, data.harness, data.key, data.process ? JSON.stringify(data.process) : null, time],
        ...[data.terminal ?? null, data.follows_clear ? 1 : 0],
      );
      arrive(tables, id, data, null);
      enter(tables, id, data);
    },
    "session.hooked"({ data }, tables) {
      tables.run("UPDATE {sessions} SET is_hooked = 1, participation = :participation WHERE id = :session", data);
      if (data.is_prompted) tables.run("UPDATE {sessions} SET guess = NULL WHERE id = :session", data);
      if (data.is_briefed !== undefined) setBriefed(tables, data.session, data.is_briefed);
      enter(tables, data.session, data);
    },
    "wake.participation_set"({ data }, tables) {
      tables.run("UPDATE {sessions} SET participation = :participation WHERE id = :session", data);
    },
    "session.bound"({ data }, tables) {
      tables.run("UPDATE {sessions} SET agent = :agent WHERE id = :session", data);
      tables.run(
        "UPDATE {conversations} SET agent = :agent WHERE conversation = (SELECT conversation FROM {sessions} WHERE id = :session)",
        data,
      );
      arrive(tables, data.session, data, data.has_yielded ? data.from : null);
    },
    "session.ended"({ seq, time, data }, tables) {
      tables.run(
        "UPDATE {sessions} SET ended_at = ?, end_reason = ?, ended_seq = ? WHERE id = ?",
        ...[time, data.reason, seq, data.session],
      );
    },
  },
};

function enter(
  tables: Tables,
  session: string,
  { conversation, origin }: { conversation?: string; origin?: Origin },
): void {
  if (conversation === undefined) return;
  tables.run("UPDATE {sessions} SET conversation = ? WHERE id = ?", conversation, session);
  tables.run(
    "INSERT OR REPLACE INTO {conversations} SELECT conversation, id, agent, ?, ? FROM {sessions} WHERE id = ?",
    ...[origin?.folder ?? null, origin?.voucher ?? null, session],
  );
}

function arrive(
  tables: Tables,
  session: string,
  { guess, denied, beside = [] }: Arrival,
  yielded: string | null,
): void {
  tables.run(
    "UPDATE {sessions} SET guess = ?, denied = ?, yielded = ?, is_beside = ? WHERE id = ?",
    ...[guess ?? null, denied ?? null, yielded, Number(beside.length > 0), session],
  );
  for (const surprised of yielded ? [session] : beside) setBriefed(tables, surprised, false);
}

function setBriefed(tables: Tables, session: string, isBriefed: boolean): void {
  tables.run("UPDATE {sessions} SET is_briefed = ? WHERE id = ?", Number(isBriefed), session);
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

/** The agent that this conversation last acted as. */
export function agentOfConversation(tables: Tables, conversation: string | undefined): string | undefined {
  return tables.value<string>("SELECT agent FROM {conversations} WHERE conversation = ?", conversation ?? null);
}

export function originOf(tables: Tables, conversation: string | null): Origin | undefined {
  const sql = "SELECT folder, voucher FROM {conversations} WHERE conversation = ? AND folder IS NOT NULL";
  return tables.get<Origin>(sql, conversation);
}

/** An agent's last session that had a conversation, and had its name by more than a guess. */
export function latestConversing(tables: Tables, agent: string): Session | undefined {
  const clauses = "WHERE agent = ? AND conversation IS NOT NULL AND guess IS NULL ORDER BY seq DESC LIMIT 1";
  return select(tables, clauses, agent)[0];
}

export function hasConversation(tables: Tables, agent: string): boolean {
  return tables.value("SELECT 1 FROM {conversations} WHERE agent = ? LIMIT 1", agent) === 1;
}

/** The last session of this harness in this very process and terminal. */
export function latestInProcess(
  tables: Tables,
  harness: string,
  process: ProcessIdentity,
  terminal: string | undefined,
): Session | undefined {
  return select(
    tables,
    "WHERE harness = ? AND process = ? AND terminal IS ? ORDER BY seq DESC LIMIT 1",
    harness,
    JSON.stringify(process),
    terminal ?? null,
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
  const sql = `SELECT EXISTS (SELECT 1 FROM {sessions} WHERE agent = :agent AND ended_seq > :seq)
    AND NOT EXISTS (SELECT 1 FROM {sessions} WHERE agent = :agent AND ended_at IS NULL)`;
  return tables.value(sql, { agent, seq }) === 1;
}
