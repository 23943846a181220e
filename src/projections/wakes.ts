import type { Deferral, WakePath } from "../events/catalog.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export const HOUR_MILLISECONDS = 60 * 60 * 1000;
/** What lies in the future was spent under a clock that has since been set back. */
const IN_LAST_HOUR = `(time > :now - ${HOUR_MILLISECONDS} AND time <= :now)`;

export interface Cursor {
  /** Mail up to here has had its wake, or was given up on. */
  woken_seq: number;
  /** A model has had the chance to read the mail up to here. The rest is owed again if its turn or session is lost. */
  seen_seq: number;
  /** The director has asked for a wake. */
  is_requested: number;
  /** The wake in progress, or the last one if that failed. `lost` arrived, and no model had its chance. */
  state: "leased" | "delivered" | "stored" | "failed" | "abandoned" | "lost" | null;
  state_at: string | null;
  session: string | null;
  path: WakePath | null;
  upto_seq: number;
  attempt: number;
  /** Why the last attempt failed. */
  cause: string | null;
  deferred: Deferral | null;
  deferred_seq: number;
  /** When the budget last held a wake back. */
  spent_at: string | null;
}

const FRESH: Cursor = {
  woken_seq: 0,
  seen_seq: 0,
  is_requested: 0,
  state: null,
  state_at: null,
  session: null,
  path: null,
  upto_seq: 0,
  attempt: 0,
  cause: null,
  deferred: null,
  deferred_seq: 0,
  spent_at: null,
};

export const projection: Projection<"wakes"> = {
  name: "wakes",
  version: 2,
  tables: ["wake_cursors", "wake_notices", "wake_spending", "wake_pause"],
  schema: `
    CREATE TABLE {wake_cursors} (agent TEXT PRIMARY KEY, cursor TEXT NOT NULL) STRICT, WITHOUT ROWID;
    CREATE TABLE {wake_notices} (agent TEXT, upto_seq INTEGER, time TEXT NOT NULL, PRIMARY KEY (agent, upto_seq)) STRICT, WITHOUT ROWID;
    CREATE TABLE {wake_spending} (agent TEXT, seq INTEGER, time INTEGER NOT NULL, PRIMARY KEY (agent, seq)) STRICT, WITHOUT ROWID;
    CREATE TABLE {wake_pause} (since TEXT NOT NULL) STRICT;`,
  apply: {
    "wake.mentioned"({ time, data }, tables) {
      noteNotice(tables, data, time);
    },
    "wake.leased"({ seq, time, session, data }, tables) {
      const { agent, upto_seq, path, attempt, is_free } = data;
      const before = cursorOf(tables, agent);
      if (before.session !== session) change(tables, agent, { woken_seq: before.seen_seq, cause: null });
      change(tables, agent, { state: "leased", state_at: time, session, path, upto_seq, attempt, deferred: null });
      tables.run(`DELETE FROM {wake_spending} WHERE agent = :agent AND NOT ${IN_LAST_HOUR}`, {
        agent,
        now: Date.parse(time),
      });
      if (!is_free) tables.run("INSERT INTO {wake_spending} VALUES (?, ?, ?)", agent, seq, Date.parse(time));
    },
    "wake.delivered"({ time, data }, tables) {
      change(tables, data.agent, { state: data.is_stored ? "stored" : "delivered", state_at: time });
    },
    "wake.confirmed"({ time, data }, tables) {
      if (data.is_seen) return change(tables, data.agent, { seen_seq: data.upto_seq });
      change(tables, data.agent, { state: null, woken_seq: data.upto_seq, is_requested: 0, cause: null });
      noteNotice(tables, data, time);
    },
    "wake.failed"({ time, data }, tables) {
      if (data.is_turn_lost) {
        const woken_seq = cursorOf(tables, data.agent).seen_seq;
        return change(tables, data.agent, { state: "lost", woken_seq, is_requested: 0, cause: null });
      }
      const outcome: Partial<Cursor> = data.is_final
        ? { state: "abandoned", woken_seq: data.upto_seq, is_requested: 0, attempt: 0 }
        : { state: "failed" };
      change(tables, data.agent, { ...outcome, state_at: time, cause: data.cause });
    },
    "wake.deferred"({ seq, time, data }, tables) {
      change(tables, data.agent, {
        deferred: data.cause,
        deferred_seq: seq,
        ...(data.cause === "budget" && { spent_at: time }),
      });
    },
    "wake.requested"({ data }, tables) {
      change(tables, data.agent, { is_requested: 1, state: null, attempt: 0 });
    },
    "wake.paused"({ time }, tables) {
      tables.run("INSERT INTO {wake_pause} VALUES (?)", time);
    },
    "wake.resumed"(_event, tables) {
      tables.run("DELETE FROM {wake_pause}");
    },
  },
};

function change(tables: Tables, agent: string, changes: Partial<Cursor>): void {
  tables.run(
    "INSERT OR REPLACE INTO {wake_cursors} VALUES (?, ?)",
    agent,
    JSON.stringify({ ...cursorOf(tables, agent), ...changes }),
  );
}

function noteNotice(tables: Tables, { agent, upto_seq }: { agent: string; upto_seq: number }, time: string): void {
  tables.run("INSERT OR IGNORE INTO {wake_notices} VALUES (?, ?, ?)", agent, upto_seq, time);
}

export function cursorOf(tables: Tables, agent: string): Cursor {
  const stored = tables.value<string>("SELECT cursor FROM {wake_cursors} WHERE agent = ?", agent);
  return stored === undefined ? FRESH : JSON.parse(stored);
}

/** The agent has been told of its mail up to here, by a wake or a mention. */
export function notifiedSeq(tables: Tables, agent: string): number {
  return tables.value<number>("SELECT max(upto_seq) FROM {wake_notices} WHERE agent = ?", agent) ?? 0;
}

export function notifiedAt(tables: Tables, agent: string, messageSeq: number): string | undefined {
  const sql = "SELECT time FROM {wake_notices} WHERE agent = ? AND upto_seq >= ? ORDER BY upto_seq LIMIT 1";
  return tables.value<string>(sql, agent, messageSeq);
}

export function spentInLastHour(tables: Tables, agent: string, now: number): number {
  const sql = `SELECT count(*) FROM {wake_spending} WHERE agent = :agent AND ${IN_LAST_HOUR}`;
  return tables.value<number>(sql, { agent, now }) ?? 0;
}

export function pausedSince(tables: Tables): string | undefined {
  return tables.value<string>("SELECT since FROM {wake_pause}");
}

export function isPaused(tables: Tables): boolean {
  return pausedSince(tables) !== undefined;
}
