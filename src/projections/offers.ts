import { SYSTEM } from "../events/catalog.js";
import { UNDELIVERED } from "./held.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** The last notice that told an agent of an offer. It stands for all that were open to the agent then. */
export interface Invitation {
  agent: string;
  notice_seq: number;
  offer_seq: number;
  time: string;
}

/** Who may be woken for an offer, and who has been. The offers themselves are in `held.ts`. */
export const projection: Projection<"offers"> = {
  name: "offers",
  version: 1,
  tables: ["seekers", "invitations"],
  schema: `
    CREATE TABLE {seekers} (agent TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
    CREATE TABLE {invitations} (
      agent TEXT PRIMARY KEY, notice_seq INTEGER NOT NULL, offer_seq INTEGER NOT NULL, time TEXT NOT NULL,
      is_said INTEGER NOT NULL DEFAULT 0
    ) STRICT, WITHOUT ROWID;`,
  apply: {
    "work.sought"({ data }, tables) {
      tables.run("INSERT OR IGNORE INTO {seekers} VALUES (?)", data.agent);
    },
    "message.sent"({ seq, time, data: { notice, work_seq, recipients } }, tables) {
      if (notice !== "offer" || !work_seq) return;
      for (const agent of recipients)
        tables.run("INSERT OR REPLACE INTO {invitations} VALUES (?, ?, ?, ?, 0)", agent, seq, work_seq, time);
    },
    "wake.mentioned"({ data }, tables) {
      for (const seq of data.said_seqs ?? [])
        tables.run("UPDATE {invitations} SET is_said = 1 WHERE agent = ? AND notice_seq = ?", data.agent, seq);
    },
    // One that is taken back before the agent has heard of it does not count.
    "message.acknowledged"({ actor, data }, tables) {
      for (const seq of data.is_withdrawn ? data.message_seqs : [])
        tables.run("DELETE FROM {invitations} WHERE agent = ? AND notice_seq = ? AND NOT is_said", actor, seq);
    },
    "work.taken"({ data }, tables) {
      tables.run("DELETE FROM {invitations} WHERE agent = ?", data.agent);
    },
    "work.returned"({ data }, tables) {
      tables.run("DELETE FROM {invitations} WHERE agent = ? AND offer_seq = ?", data.agent, data.message_seq);
    },
    // A new conversation has heard of nothing.
    "session.started"({ data }, tables) {
      tables.run("DELETE FROM {invitations} WHERE agent = ? AND is_said", data.agent);
    },
  },
};

export function seekers(tables: Tables): string[] {
  return tables.column<string>("SELECT agent FROM {seekers}");
}

export function hasSought(tables: Tables, agent: string): boolean {
  return tables.value("SELECT 1 FROM {seekers} WHERE agent = ?", agent) === 1;
}

export function invitations(tables: Tables): Invitation[] {
  return tables.all<Invitation>("SELECT * FROM {invitations}");
}

/** Oldest first. */
export function open(tables: Tables, limit: number): number[] {
  const sql = `SELECT message_seq FROM {work} WHERE recipient = '${SYSTEM}' AND ${UNDELIVERED} AND +status = 'offered'
    ORDER BY message_seq LIMIT +?`;
  return tables.column<number>(sql, limit);
}

export function isAnyOpen(tables: Tables): boolean {
  return tables.value("SELECT 1 FROM {offer_targets} WHERE target > '' AND opened_seq IS NOT NULL LIMIT 1") === 1;
}

export function targetsOf(tables: Tables, seq: number): string[] {
  return tables.column<string>("SELECT target FROM {offer_targets} WHERE seq = ?", seq);
}

/** The offers that name an agent, whether they are open or still wait. */
export function naming(tables: Tables, agent: string, limit: number): number[] {
  const sql = `SELECT message_seq FROM {work} CROSS JOIN {offer_targets} t
    WHERE recipient = '${SYSTEM}' AND ${UNDELIVERED} AND t.seq = message_seq AND t.target = ? LIMIT +?`;
  return tables.column<number>(sql, agent, limit);
}

export function hasDeclined(tables: Tables, seq: number, agent: string): boolean {
  return tables.value("SELECT 1 FROM {declines} WHERE seq = ? AND agent = ?", seq, agent) === 1;
}

/** An audience leaves the sender out. */
const OPEN_TO = `FROM {offer_targets} t WHERE target = :target AND opened_seq IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM {declines} d WHERE d.seq = t.seq AND d.agent = :agent)
  AND (target = :agent OR NOT EXISTS (SELECT 1 FROM {work} w WHERE w.message_seq = t.seq AND w.sender = :agent))`;

interface Seeking {
  agent: string;
  target: string;
  limit: number;
}

/** By priority, and then by age. */
export function nextFor(tables: Tables, seeking: Seeking): { seq: number; rank: number }[] {
  return tables.all(`SELECT seq, rank ${OPEN_TO} ORDER BY rank, seq LIMIT +:limit`, seeking);
}

/** Those that have opened after a position. */
export function openedFor(tables: Tables, seeking: Seeking & { after: number }): number[] {
  return tables.column(`SELECT seq ${OPEN_TO} AND opened_seq > :after ORDER BY opened_seq LIMIT +:limit`, seeking);
}
