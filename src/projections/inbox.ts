import type { LoggedEvent } from "../events/event.js";
import { isSealed } from "../sealed/address.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface Receipt {
  agent: string;
  message_seq: number;
  /** The priority negated, so that one ascending index gives the inbox's order. */
  rank: number;
  read_at: string | null;
  acked_at: string | null;
  /** Where it reached this agent, if that was later than it was sent. */
  arrived_seq: number | null;
}

export type InboxView = "unread" | "unacked" | "all";
export type InboxPosition = Pick<Receipt, "rank" | "message_seq">;

/** Notices and wakes go by this. */
const ARRIVAL = "coalesce(arrived_seq, message_seq)";
const UNREAD = "read_at IS NULL";
const READ_NOT_ACKED = "read_at IS NOT NULL AND acked_at IS NULL";

export const projection: Projection<"inbox"> = {
  name: "inbox",
  version: 2,
  tables: ["receipts", "unread_counts", "held_messages"],
  schema: `
    CREATE TABLE {receipts} (
      agent TEXT NOT NULL, message_seq INTEGER NOT NULL, rank INTEGER NOT NULL, due INTEGER NOT NULL,
      read_at TEXT, acked_at TEXT, arrived_seq INTEGER,
      PRIMARY KEY (agent, message_seq)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX {receipts_unread} ON {receipts} (agent, rank, message_seq, due, read_at, acked_at, arrived_seq) WHERE ${UNREAD};
    CREATE INDEX {receipts_unacked} ON {receipts} (agent, rank, message_seq, due, read_at, acked_at, arrived_seq) WHERE ${READ_NOT_ACKED};
    -- Every hook asks for the count, and it must not cost more in a fuller mailbox.
    CREATE TABLE {unread_counts} (
      agent TEXT PRIMARY KEY, unread INTEGER NOT NULL, latest_seq INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;
    -- Only these can be reassigned before they have a receipt.
    CREATE TABLE {held_messages} (seq INTEGER PRIMARY KEY) STRICT;`,
  apply: {
    "message.sent"(message, tables) {
      const { seq, data } = message;
      for (const agent of data.recipients)
        if (!isSealed(agent)) addReceipt(tables, agent, seq, -data.priority, dueOf(message, agent));
    },
    "work.held"({ data }, tables) {
      tables.run("INSERT INTO {held_messages} VALUES (?)", data.message_seq);
    },
    "work.released"({ seq, data }, tables) {
      for (const agent of data.recipients) addLate(tables, agent, data, seq);
    },
    "work.taken"({ seq, time, data }, tables) {
      if (data.how === "assigned") return addLate(tables, data.agent, data, seq);
      markRead(tables, data.agent, data.message_seq, time);
      const sql = "INSERT OR REPLACE INTO {receipts} VALUES (:agent, :message_seq, -:priority, 0, :time, :time, :seq)";
      tables.run(sql, { ...data, time, seq });
    },
    "work.returned"({ time, data }, tables) {
      markRead(tables, data.agent, data.message_seq, time);
    },
    "message.reassigned"({ data }, tables) {
      for (const seq of data.message_seqs) moveReceipt(tables, data.from, data.agent, seq);
    },
    "message.read"({ actor, time, data }, tables) {
      for (const seq of data.message_seqs) markRead(tables, actor, seq, time);
    },
    "message.acknowledged"({ actor, time, data }, tables) {
      for (const seq of data.message_seqs) {
        markRead(tables, actor, seq, time);
        tables.run("UPDATE {receipts} SET acked_at = ? WHERE agent = ? AND message_seq = ?", time, actor, seq);
      }
    },
  },
};

/** What a message is worth to one recipient: a mention, a turn, or a turn whatever the budget says. */
export const DUE = { mention: 0, wake: 1, director: 2 } as const;

export function dueOf({ actor, data }: LoggedEvent<"message.sent">, agent: string): number {
  if (data.quiet) return DUE.mention;
  if (data.sender_kind === "director") return DUE.director;
  if (actor === agent || data.notice === "lapsed") return DUE.mention;
  const isDirect = !data.audiences || data.named?.includes(agent);
  return isDirect || data.priority > 0 ? DUE.wake : DUE.mention;
}

function addReceipt(
  tables: Tables,
  agent: string,
  seq: number,
  rank: number,
  due: number,
  arrived: number | null = null,
): void {
  tables.run("INSERT INTO {receipts} VALUES (?, ?, ?, ?, NULL, NULL, ?)", agent, seq, rank, due, arrived);
  tables.run(
    `INSERT INTO {unread_counts} VALUES (?, 1, ?)
     ON CONFLICT DO UPDATE SET unread = unread + 1, latest_seq = max(latest_seq, excluded.latest_seq)`,
    ...[agent, arrived ?? seq],
  );
}

function addLate(
  tables: Tables,
  agent: string,
  { message_seq, priority }: { message_seq: number; priority: number },
  arrived: number,
): void {
  removeReceipt(tables, agent, message_seq);
  addReceipt(tables, agent, message_seq, -priority, DUE.wake, arrived);
}

function removeReceipt(tables: Tables, agent: string, seq: number): void {
  markRead(tables, agent, seq, "");
  tables.run("DELETE FROM {receipts} WHERE agent = ? AND message_seq = ?", agent, seq);
}

/** The message arrives unread, even if its new recipient has had it before. */
function moveReceipt(tables: Tables, from: string, to: string, seq: number): void {
  const moving = receipt(tables, from, seq);
  if (!moving && tables.value("SELECT 1 FROM {held_messages} WHERE seq = ?", seq)) return;
  for (const agent of [from, to]) removeReceipt(tables, agent, seq);
  addReceipt(tables, to, seq, (moving as Receipt).rank, DUE.mention);
}

function markRead(tables: Tables, agent: string, seq: number, time: string): void {
  const changed = tables.run(
    `UPDATE {receipts} SET read_at = ? WHERE agent = ? AND message_seq = ? AND ${UNREAD}`,
    ...[time, agent, seq],
  );
  if (changed) tables.run("UPDATE {unread_counts} SET unread = unread - 1 WHERE agent = ?", agent);
}

export function unreadCount(tables: Tables, agent: string): number {
  return tables.value<number>("SELECT unread FROM {unread_counts} WHERE agent = ?", agent) ?? 0;
}

export function receipt(tables: Tables, agent: string, messageSeq: number): Receipt | undefined {
  return tables.get<Receipt>("SELECT * FROM {receipts} WHERE agent = ? AND message_seq = ?", agent, messageSeq);
}

const AFTER = "SELECT * FROM {receipts} WHERE agent = :agent AND (rank, message_seq) > (:rank, :message_seq)";
const VIEWS: Record<InboxView, string> = {
  unread: `${AFTER} AND ${UNREAD} ORDER BY rank, message_seq`,
  unacked: `${AFTER} AND ${UNREAD} UNION ALL ${AFTER} AND ${READ_NOT_ACKED} ORDER BY rank, message_seq`,
  // Newest first, or old mail would push new mail off the page.
  all: "SELECT * FROM {receipts} WHERE agent = :agent AND message_seq < :message_seq ORDER BY message_seq DESC",
};
const START: InboxPosition = { rank: Number.MIN_SAFE_INTEGER, message_seq: Number.MAX_SAFE_INTEGER };

/** A page of one view. */
export function list(tables: Tables, agent: string, view: InboxView, limit: number, after = START): Receipt[] {
  return tables.all<Receipt>(`${VIEWS[view]} LIMIT +:limit`, { ...after, agent, limit });
}

const NOT_PENDING = `NOT EXISTS (SELECT 1 FROM {work} w
  WHERE w.message_seq = listed.message_seq AND w.recipient = :agent AND w.status = 'pending')`;

function withoutPending(view: "unread" | "unacked"): string {
  const open = view === "unread" ? [UNREAD] : [UNREAD, READ_NOT_ACKED];
  const select = `SELECT rank, message_seq FROM {receipts} listed
    WHERE agent = :agent AND (rank, message_seq) > (:rank, :message_seq) AND +message_seq < :before AND ${NOT_PENDING}`;
  return open.map((state) => `${select} AND ${state}`).join(" UNION ALL ");
}

/** A page of one view, without the requests and handoffs that are still pending. */
export function listWithoutPending(
  tables: Tables,
  agent: string,
  view: "unread" | "unacked",
  limit: number,
  { after = START, before = Infinity }: { after?: InboxPosition; before?: number },
): InboxPosition[] {
  return tables.all<InboxPosition>(`${withoutPending(view)} ORDER BY rank, message_seq LIMIT +:limit`, {
    ...after,
    agent,
    limit,
    before,
  });
}

export function unreadCountWithoutPending(tables: Tables, agent: string): number {
  return (
    tables.value<number>(`SELECT count(*) FROM (${withoutPending("unread")})`, { ...START, agent, before: Infinity }) ??
    0
  );
}

/** The unread mail after a position, in figures. */
export interface News {
  count: number;
  urgent: number;
  /** The most that any of it is due. */
  due: number;
  upto_seq: number;
}

export function newsSince(tables: Tables, agent: string, seq: number): News | undefined {
  // Most hooks end here, whatever the size of the mailbox.
  if (!tables.value("SELECT unread AND latest_seq > ? FROM {unread_counts} WHERE agent = ?", seq, agent))
    return undefined;
  return tables.get<News>(
    `SELECT count(*) AS count, sum(rank < 0) AS urgent, max(due) AS due, max(${ARRIVAL}) AS upto_seq
     FROM {receipts} WHERE agent = ? AND ${ARRIVAL} > ? AND ${UNREAD} HAVING count(*) > 0`,
    ...[agent, seq],
  );
}

/** The unread mail between two positions that was due a wake. */
export function dueBetween(tables: Tables, agent: string, after: number, upto: number): number[] {
  if (upto <= after || unreadCount(tables, agent) === 0) return [];
  return tables.column<number>(
    `SELECT message_seq FROM {receipts} WHERE agent = ? AND ${ARRIVAL} > ? AND ${ARRIVAL} <= ? AND due > 0 AND ${UNREAD}`,
    ...[agent, after, upto],
  );
}

export function oldestUnreadSeq(tables: Tables, agent: string): number | undefined {
  return (
    tables.value<number>(`SELECT min(+message_seq) FROM {receipts} WHERE agent = ? AND ${UNREAD}`, agent) ?? undefined
  );
}
