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
  version: 3,
  tables: ["receipts", "unread_counts", "held_messages"],
  schema: `
    CREATE TABLE {receipts} (
      agent TEXT NOT NULL, message_seq INTEGER NOT NULL, rank INTEGER NOT NULL, due INTEGER NOT NULL,
      read_at TEXT, acked_at TEXT, arrived_seq INTEGER,
      PRIMARY KEY (agent, message_seq)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX {receipts_unread} ON {receipts} (agent, rank, message_seq, due, read_at, acked_at, arrived_seq) WHERE ${UNREAD};
    CREATE INDEX {receipts_unacked} ON {receipts} (agent, rank, message_seq, due, read_at, acked_at, arrived_seq) WHERE ${READ_NOT_ACKED};
    -- Every hook asks for the count, and it must not cost more in a fuller mailbox. An agent's last row is the present.
    CREATE TABLE {unread_counts} (
      agent TEXT, seq INTEGER, unread INTEGER NOT NULL, latest_seq INTEGER NOT NULL, PRIMARY KEY (agent, seq)
    ) STRICT, WITHOUT ROWID;
    -- Only these can be reassigned before they have a receipt.
    CREATE TABLE {held_messages} (seq INTEGER PRIMARY KEY) STRICT;`,
  apply: {
    "message.sent"(message, tables) {
      const { seq, data } = message;
      for (const agent of data.recipients)
        if (!isSealed(agent)) addReceipt(tables, message, agent, seq, -data.priority, dueOf(message, agent));
    },
    "work.held"({ data }, tables) {
      tables.run("INSERT INTO {held_messages} VALUES (?)", data.message_seq);
    },
    "work.released"(event, tables) {
      for (const agent of event.data.recipients) addLate(tables, event, agent);
    },
    "work.taken"(event, tables) {
      const { seq, time, data } = event;
      if (data.how === "assigned") return addLate(tables, event, data.agent);
      markRead(tables, event, data.agent, data.message_seq);
      const sql = "INSERT OR REPLACE INTO {receipts} VALUES (:agent, :message_seq, -:priority, 0, :time, :time, :seq)";
      tables.run(sql, { ...data, time, seq });
    },
    "work.returned"(event, tables) {
      markRead(tables, event, event.data.agent, event.data.message_seq);
    },
    "message.reassigned"(event, tables) {
      for (const seq of event.data.message_seqs) moveReceipt(tables, event, seq);
    },
    "message.read"(event, tables) {
      for (const seq of event.data.message_seqs) markRead(tables, event, event.actor, seq);
    },
    "message.acknowledged"(event, tables) {
      const { actor, time, data } = event;
      for (const seq of data.message_seqs) {
        markRead(tables, event, actor, seq);
        tables.run("UPDATE {receipts} SET acked_at = ? WHERE agent = ? AND message_seq = ?", time, actor, seq);
      }
    },
  },
  recall: {
    table: "unread_counts",
    fill(past, live, position) {
      const next = "SELECT min(agent) FROM {unread_counts} WHERE agent > ?";
      for (let agent = live.value<string>(next, ""); agent; agent = live.value<string>(next, agent))
        setCount(past, agent, position, countAt(live, agent, position));
    },
  },
};

interface Count {
  unread: number;
  /** Where the latest mail arrived. */
  latest_seq: number;
}

/** The event that is being applied. */
type Cause = Pick<LoggedEvent, "seq" | "time">;

function countAt(tables: Tables, agent: string, position = Number.MAX_SAFE_INTEGER): Count {
  const sql = "SELECT unread, latest_seq FROM {unread_counts} WHERE agent = ? AND seq <= ? ORDER BY seq DESC LIMIT 1";
  return tables.get<Count>(sql, agent, position) ?? { unread: 0, latest_seq: 0 };
}

function setCount(tables: Tables, agent: string, seq: number, { unread, latest_seq }: Count): void {
  tables.run("INSERT OR REPLACE INTO {unread_counts} VALUES (?, ?, ?, ?)", agent, seq, unread, latest_seq);
}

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
  cause: Cause,
  agent: string,
  seq: number,
  rank: number,
  due: number,
  arrived: number | null = null,
): void {
  tables.run("INSERT INTO {receipts} VALUES (?, ?, ?, ?, NULL, NULL, ?)", agent, seq, rank, due, arrived);
  const { unread, latest_seq } = countAt(tables, agent);
  setCount(tables, agent, cause.seq, { unread: unread + 1, latest_seq: Math.max(latest_seq, arrived ?? seq) });
}

function addLate(tables: Tables, event: LoggedEvent<"work.released" | "work.taken">, agent: string): void {
  const { message_seq, priority } = event.data;
  removeReceipt(tables, event, agent, message_seq);
  addReceipt(tables, event, agent, message_seq, -priority, DUE.wake, event.seq);
}

function removeReceipt(tables: Tables, cause: Cause, agent: string, seq: number): void {
  markRead(tables, cause, agent, seq);
  tables.run("DELETE FROM {receipts} WHERE agent = ? AND message_seq = ?", agent, seq);
}

/** The message arrives unread, even if its new recipient has had it before. */
function moveReceipt(tables: Tables, event: LoggedEvent<"message.reassigned">, seq: number): void {
  const { from, agent: to } = event.data;
  const moving = receipt(tables, from, seq);
  if (!moving && tables.value("SELECT 1 FROM {held_messages} WHERE seq = ?", seq)) return;
  for (const agent of [from, to]) removeReceipt(tables, event, agent, seq);
  addReceipt(tables, event, to, seq, (moving as Receipt).rank, DUE.mention);
}

function markRead(tables: Tables, cause: Cause, agent: string, seq: number): void {
  const changed = tables.run(
    `UPDATE {receipts} SET read_at = ? WHERE agent = ? AND message_seq = ? AND ${UNREAD}`,
    ...[cause.time, agent, seq],
  );
  if (!changed) return;
  const count = countAt(tables, agent);
  setCount(tables, agent, cause.seq, { ...count, unread: count.unread - 1 });
}

export function unreadCount(tables: Tables, agent: string): number {
  return countAt(tables, agent).unread;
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
  const { unread, latest_seq } = countAt(tables, agent);
  if (unread === 0 || latest_seq <= seq) return undefined;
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
