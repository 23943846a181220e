import type { Expiry, Pattern } from "../events/catalog.js";
import { stemOf } from "../globs/glob.js";
import { isoTime } from "../machine/clock.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface Reservation {
  id: string;
  agent: string;
  repository: string;
  worktree: string;
  path: string;
  exact: Pattern["exact"] | null;
  shared: number;
  ttl_s: number;
  expires_at: string;
  /** The event whose content has the reason. */
  reason_seq: number | null;
  /** The last event that showed the holder to be at work on it. */
  active_seq: number;
}

export type ReservedPattern = Pick<Reservation, "path"> & Partial<Pick<Reservation, "exact">>;

/** A place in the queue. What it asks for is in its event. */
export interface QueueEntry {
  seq: number;
  agent: string;
  repository: string;
  expires_at: string;
}

export const projection: Projection<"reservations"> = {
  name: "reservations",
  version: 2,
  tables: ["leases", "lease_queue"],
  schema: `
    CREATE TABLE {leases} (
      id TEXT PRIMARY KEY, agent TEXT NOT NULL, repository TEXT NOT NULL, worktree TEXT NOT NULL,
      path TEXT NOT NULL, exact TEXT, stem TEXT NOT NULL, shared INTEGER NOT NULL, ttl_s REAL NOT NULL,
      expires_at TEXT NOT NULL, renews_at INTEGER NOT NULL, reason_seq INTEGER, active_seq INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX {leases_by_stem} ON {leases} (repository, stem, path, exact);
    CREATE INDEX {leases_by_site} ON {leases} (repository, worktree);
    CREATE INDEX {leases_by_agent} ON {leases} (agent, renews_at);
    CREATE INDEX {leases_by_expiry} ON {leases} (expires_at);
    CREATE TABLE {lease_queue} (
      seq INTEGER PRIMARY KEY, agent TEXT NOT NULL, repository TEXT NOT NULL, worktree TEXT NOT NULL,
      expires_at TEXT NOT NULL
    ) STRICT;`,
  apply: {
    "reservation.granted"({ seq, content_digest, data }, tables) {
      const { leases, agent, repository, worktree, shared, ttl_s, expires_at, queued_seq } = data;
      const reasonSeq = queued_seq ?? (content_digest === null ? null : seq);
      for (const { id, path, exact } of leases) {
        tables.run(
          `INSERT OR REPLACE INTO {leases} VALUES
             (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, coalesce(?, (SELECT reason_seq FROM {leases} WHERE id = ?)), ?)`,
          ...[id, agent, repository, worktree, path, exact ?? null, stemOf(path).toLowerCase(), Number(shared), ttl_s],
          ...[expires_at, Date.parse(expires_at) - Math.round(ttl_s * 500), reasonSeq, id, seq],
        );
      }
      if (queued_seq) tables.run("DELETE FROM {lease_queue} WHERE seq = ?", queued_seq);
    },
    "reservation.renewed"({ seq, data }, tables) {
      for (const reservation of data.leases) extend(tables, reservation, seq);
    },
    "reservation.moved"({ seq, data }, tables) {
      tables.run("UPDATE {leases} SET agent = :agent, worktree = :worktree WHERE id = :id", data);
      extend(tables, data, seq);
    },
    "reservation.ended"({ data }, tables) {
      for (const { id } of data.leases) tables.run("DELETE FROM {leases} WHERE id = ?", id);
    },
    "reservation.queued"({ seq, data }, tables) {
      tables.run("INSERT INTO {lease_queue} VALUES (:seq, :agent, :repository, :worktree, :expires_at)", {
        ...data,
        seq,
      });
    },
    "reservation.dequeued"({ data }, tables) {
      tables.run("DELETE FROM {lease_queue} WHERE seq = ?", data.queued_seq);
    },
  },
};

/** A reservation renews once half of it has run, so that a busy agent adds two events an hour and not one a call. */
function extend(tables: Tables, { id, expires_at }: Expiry, seq: number): void {
  tables.run(
    "UPDATE {leases} SET expires_at = ?, renews_at = CAST(? - round(ttl_s * 500) AS INTEGER), active_seq = ? WHERE id = ?",
    ...[expires_at, Date.parse(expires_at), seq, id],
  );
}

export function byId(tables: Tables, id: string): Reservation | undefined {
  return tables.get<Reservation>("SELECT * FROM {leases} WHERE id = ?", id);
}

/** In order, from this one on. */
export function all(tables: Tables, from = { repository: "", path: "", id: "" }): Reservation[] {
  const sql =
    "SELECT * FROM {leases} WHERE (repository, path, id) >= (:repository, :path, :id) ORDER BY repository, path, id";
  return tables.all<Reservation>(sql, from);
}

export function heldBy(tables: Tables, agent: string): Reservation[] {
  return tables.all<Reservation>("SELECT * FROM {leases} WHERE agent = ? ORDER BY path", agent);
}

/** The position of the reason that an agent gave last, for anything that it still holds. */
export function latestReasonSeq(tables: Tables, agent: string): number | null {
  return tables.value<number>("SELECT max(reason_seq) FROM {leases} WHERE agent = ?", agent) ?? null;
}

export function countHeldBy(tables: Tables, agent: string): number {
  return tables.value<number>("SELECT count(*) FROM {leases} WHERE agent = ?", agent) ?? 0;
}

type Stemmed = Pick<Reservation, "id" | "path" | "exact"> & { stem: string };

/** The reservations that could overlap a pattern with this stem, in lower case: theirs starts with it, or starts it. Only the index is read. */
export function near(tables: Tables, repository: string, stem: string): Stemmed[] {
  const ends = [...`/${stem}`.matchAll(/\//g)].map(({ index }) => index).slice(0, -1);
  const select = "SELECT id, path, exact, stem FROM {leases} WHERE repository = :repository";
  return tables.all<Stemmed>(
    `${select} AND stem IN (SELECT value FROM json_each(:above)) UNION ALL
     ${select} AND stem BETWEEN :stem AND :stem || char(1114111)`,
    { repository, stem, above: JSON.stringify(ends.map((end) => stem.slice(0, end))) },
  );
}

export function overdue(tables: Tables, time: string): Reservation[] {
  return tables.all<Reservation>("SELECT * FROM {leases} WHERE expires_at <= ?", time);
}

/** Those with over an hour left, and more than their whole term: the clock was ahead when they were granted. */
export function fromTheFuture(tables: Tables, now: number): Reservation[] {
  const sql = "SELECT * FROM {leases} WHERE expires_at > ? AND renews_at > ? + ttl_s * 500 + 60000";
  return tables.all<Reservation>(sql, isoTime(now + 60 * 60 * 1000), now);
}

export function dueForRenewal(tables: Tables, agent: string, now: number): Reservation[] {
  return tables.all<Reservation>("SELECT * FROM {leases} WHERE agent = ? AND renews_at <= ?", agent, now);
}

/** The whole queue, first come first. */
export function queue(tables: Tables): QueueEntry[] {
  return tables.all<QueueEntry>("SELECT * FROM {lease_queue} ORDER BY seq");
}

/** One cheap question at every call: may this agent's reservations or anyone's expiry need attention? */
export function needsAttention(tables: Tables, agent: string, now: number): boolean {
  return Boolean(
    tables.value(
      `SELECT EXISTS (SELECT 1 FROM {leases} WHERE expires_at <= :time)
           OR EXISTS (SELECT 1 FROM {leases} WHERE agent = :agent AND renews_at <= :now)
           OR EXISTS (SELECT 1 FROM {lease_queue} WHERE agent = :agent)`,
      { agent, now, time: isoTime(now) },
    ),
  );
}

export function holdersIn(tables: Tables, repository: string): string[] {
  return tables.column<string>("SELECT DISTINCT agent FROM {leases} WHERE repository = ?", repository);
}

/** Those in which anything is reserved. */
export function repositories(tables: Tables): string[] {
  return tables.column<string>("SELECT DISTINCT repository FROM {leases}");
}

export function isAnyIn(tables: Tables, repository: string): boolean {
  return tables.value("SELECT 1 FROM {leases} WHERE repository = ? LIMIT 1", repository) === 1;
}

/** The worktrees that reserved and queued paths are given from. */
export function sites(tables: Tables): Pick<Reservation, "repository" | "worktree">[] {
  return tables.all(
    "SELECT DISTINCT repository, worktree FROM {leases} UNION SELECT repository, worktree FROM {lease_queue}",
  );
}

export function isAnyHeldExcept(tables: Tables, agent: string): boolean {
  return tables.value("SELECT 1 FROM {leases} WHERE agent < :agent OR agent > :agent LIMIT 1", { agent }) === 1;
}
