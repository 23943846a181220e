import type { MessageSent, WorkStatus } from "../events/catalog.js";
import * as held from "./held.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** Where one recipient stands with a request or a handoff. */
export interface Work {
  message_seq: number;
  recipient: string;
  sender: string;
  type: "request" | "handoff";
  status: WorkStatus;
  answer_id: string | null;
  sent_at: string;
}

const OPEN = "status IN ('pending', 'accepted')";
/** Models often acknowledge a request first and answer it afterwards. */
const UNANSWERED = `(${OPEN} OR (status = 'acknowledged' AND answer_id IS NULL))`;

/** A message itself is its event. These tables only put it in its thread, and track the work that it opens. */
export const projection: Projection<"threads"> = {
  name: "threads",
  version: 4,
  tables: ["replies", "thread_joiners", "work", "reassignments", ...held.TABLES],
  formerTables: ["message_ids"],
  withoutMail: ["thread_joiners", "work", "reassignments", ...held.TABLES],
  schema: `
    CREATE TABLE {replies} (thread_seq INTEGER, seq INTEGER, PRIMARY KEY (thread_seq, seq)) STRICT, WITHOUT ROWID;
    CREATE TABLE {thread_joiners} (thread_seq INTEGER, agent TEXT, PRIMARY KEY (thread_seq, agent)) STRICT, WITHOUT ROWID;
    CREATE INDEX {thread_joiners_by_agent} ON {thread_joiners} (agent);
    CREATE TABLE {work} (
      message_seq INTEGER, recipient TEXT, sender TEXT NOT NULL, type TEXT NOT NULL, status TEXT NOT NULL,
      answer_id TEXT, sent_at TEXT NOT NULL, thread_seq INTEGER NOT NULL, PRIMARY KEY (message_seq, recipient)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX {work_open_by_recipient} ON {work} (recipient) WHERE ${OPEN};
    CREATE INDEX {work_open_by_sender} ON {work} (sender) WHERE ${OPEN};
    CREATE INDEX {work_unanswered} ON {work} (thread_seq, recipient) WHERE ${UNANSWERED};
    CREATE TABLE {reassignments} (
      message_seq INTEGER, seq INTEGER, former TEXT NOT NULL, agent TEXT NOT NULL, PRIMARY KEY (message_seq, seq)
    ) STRICT, WITHOUT ROWID;${held.SCHEMA}`,
  apply: {
    ...held.APPLY,
    "message.sent"({ seq, actor, time, data }, tables) {
      if (data.thread_seq) tables.run("INSERT INTO {replies} VALUES (?, ?)", data.thread_seq, seq);
      for (const agent of data.joiners ?? [])
        tables.run("INSERT INTO {thread_joiners} VALUES (?, ?)", data.thread_seq, agent);
      if (data.notice === "blocked" && data.work_seq) held.noteTold(tables, data.work_seq, { seq, time });
      for (const recipient of isWork(data) ? data.recipients : []) {
        tables.run(
          "INSERT INTO {work} VALUES (?, ?, ?, ?, 'pending', NULL, ?, ?)",
          seq,
          recipient,
          actor,
          data.type,
          time,
          data.thread_seq ?? seq,
        );
      }
    },
    "message.reassigned"({ seq, data }, tables) {
      const { from, agent } = data;
      for (const thread of data.thread_seqs)
        tables.run("INSERT OR IGNORE INTO {thread_joiners} VALUES (?, ?)", thread, agent);
      for (const message of data.message_seqs) {
        tables.run("INSERT INTO {reassignments} VALUES (?, ?, ?, ?)", message, seq, from, agent);
        // Work that the one had accepted, the other has yet to.
        tables.run(
          `UPDATE OR REPLACE {work} SET recipient = ?, status = iif(${OPEN}, 'pending', status) WHERE message_seq = ? AND recipient = ?`,
          ...[agent, message, from],
        );
      }
      for (const message of data.sent_seqs)
        tables.run("UPDATE {work} SET sender = ? WHERE message_seq = ?", agent, message);
      held.afterMove(tables, data, data.message_seqs, seq);
    },
    "work.advanced"({ data }, tables) {
      tables.run(
        "UPDATE {work} SET status = ?, answer_id = coalesce(?, answer_id) WHERE message_seq = ? AND recipient = ?",
        ...[data.status, data.answer_id ?? null, data.message_seq, data.recipient],
      );
      held.afterAdvance(tables, data.message_seq);
    },
  },
};

/** The part of an id that the CLI prints. */
export function shortId(id: string): string {
  return id.slice(-8);
}

export function isWork({ type }: Pick<MessageSent, "type">): boolean {
  return type === "request" || type === "handoff";
}

export function isOpen({ status }: Pick<Work, "status">): boolean {
  return status === "pending" || status === "accepted";
}

/** Open, or yet to reach anybody. */
export function isUnsettled({ status }: Pick<Work, "status">): boolean {
  return isOpen({ status }) || status === "waiting" || status === "offered";
}

/** A thread's messages, oldest first. */
export function seqsOfThread(tables: Tables, threadSeq: number): number[] {
  return [
    threadSeq,
    ...tables.column<number>("SELECT seq FROM {replies} WHERE thread_seq = ? ORDER BY seq", threadSeq),
  ];
}

/** A thread's last messages up to a position, newest first. */
export function latestOfThread(tables: Tables, threadSeq: number, limit: number, upto = Infinity): number[] {
  const sql = "SELECT seq FROM {replies} WHERE thread_seq = ? AND seq <= ? ORDER BY seq DESC LIMIT +?";
  return [...tables.column<number>(sql, threadSeq, upto, limit), threadSeq].slice(0, limit);
}

export function lengthOfThread(tables: Tables, threadSeq: number): number {
  return 1 + (tables.value<number>("SELECT count(*) FROM {replies} WHERE thread_seq = ?", threadSeq) ?? 0);
}

/** Those who came into a thread after its first message. */
export function joinersOf(tables: Tables, threadSeq: number): string[] {
  return tables.column<string>("SELECT agent FROM {thread_joiners} WHERE thread_seq = ?", threadSeq);
}

export function threadsJoinedBy(tables: Tables, agent: string): number[] {
  return tables.column<number>("SELECT thread_seq FROM {thread_joiners} WHERE agent = ?", agent);
}

export function workOf(tables: Tables, messageSeq: number): Work[] {
  return tables.all<Work>("SELECT * FROM {work} WHERE message_seq = ?", messageSeq);
}

export function workFor(tables: Tables, messageSeq: number, recipient: string): Work | undefined {
  return tables.get<Work>("SELECT * FROM {work} WHERE message_seq = ? AND recipient = ?", messageSeq, recipient);
}

export function awaitsAnswer(work: Work): boolean {
  return isOpen(work) || (work.status === "acknowledged" && !work.answer_id);
}

const UNANSWERED_IN_THREAD = `SELECT * FROM {work} WHERE thread_seq = ? AND recipient = ? AND ${UNANSWERED}`;

/** The last work in a thread that this recipient has yet to answer. */
export function latestUnanswered(tables: Tables, threadSeq: number, recipient: string): Work | undefined {
  return tables.get<Work>(`${UNANSWERED_IN_THREAD} ORDER BY message_seq DESC LIMIT 1`, threadSeq, recipient);
}

/** The last work in a thread that is open between these two. */
export function latestOpen(tables: Tables, threadSeq: number, sender: string, recipient: string): Work | undefined {
  const sql = `${UNANSWERED_IN_THREAD} AND sender = ? AND status != 'acknowledged' ORDER BY message_seq DESC LIMIT 1`;
  return tables.get<Work>(sql, threadSeq, recipient, sender);
}

function unsettled(column: string): string {
  const select = `SELECT +${column} FROM {work} WHERE recipient > ''`;
  return `${select} AND ${OPEN} UNION ${select} AND ${held.UNDELIVERED}`;
}

/** The request or handoff that says where a thread stands: the oldest that is not closed, or else the latest. */
export function leadingWorkSeq(tables: Tables, threadSeq: number): number | undefined {
  const sql = `SELECT message_seq, status FROM {work}
    WHERE message_seq IN (SELECT :threadSeq UNION ALL SELECT seq FROM {replies} WHERE thread_seq = :threadSeq) ORDER BY message_seq`;
  const all = tables.all<Pick<Work, "message_seq" | "status">>(sql, { threadSeq });
  return (all.find(isUnsettled) ?? all.at(-1))?.message_seq;
}

export function threadsWithOpenWork(tables: Tables): number[] {
  return tables.column<number>(unsettled("thread_seq"));
}

/** Every request and handoff that is not closed, oldest first, from this position on. */
export function unsettledSeqs(tables: Tables, from: number): number[] {
  return tables.column<number>(`${unsettled("message_seq")} ORDER BY 1`).filter((seq) => seq >= from);
}

/** The oldest work that has reached nobody yet, and has this agent on one side. */
export function undelivered(tables: Tables, side: "sender" | "recipient", agent: string, limit: number): Work[] {
  const sql = `SELECT * FROM {work} WHERE ${side} = ? AND ${held.UNDELIVERED} ORDER BY message_seq LIMIT +?`;
  return tables.all<Work>(sql, agent, limit);
}

export type WorkPosition = Pick<Work, "message_seq" | "recipient">;

const FIRST: WorkPosition = { message_seq: 0, recipient: "" };
const FROM = "message_seq >= :message_seq AND (message_seq > :message_seq OR recipient >= :recipient)";
const DELIVERED_WORK = `
  SELECT * FROM {work} WHERE recipient = :agent AND ${OPEN} AND ${FROM} UNION ALL
  SELECT * FROM {work} WHERE sender = :agent AND recipient != :agent AND ${OPEN} AND ${FROM}`;
const OPEN_WORK = `${DELIVERED_WORK} UNION ALL
  SELECT * FROM {work} WHERE sender = :agent AND ${held.UNDELIVERED} AND ${FROM}`;

/** Open work on both sides, and what the agent has sent that waits or is on offer, oldest first. A limit of -1 gives all of it. */
export function openWork(tables: Tables, agent: string, limit: number, from = FIRST): Work[] {
  return tables.all<Work>(`${OPEN_WORK} ORDER BY message_seq, recipient LIMIT +:limit`, { ...from, agent, limit });
}

export function openWorkCount(tables: Tables, agent: string, from = FIRST): number {
  return tables.value<number>(`SELECT count(*) FROM (${OPEN_WORK})`, { ...from, agent }) ?? 0;
}

/** The oldest messages with open work that has this agent on one side. */
export function openSeqs(tables: Tables, side: "sender" | "recipient", agent: string, limit: number): number[] {
  const sql = `SELECT DISTINCT message_seq FROM {work} WHERE ${side} = ? AND ${OPEN} ORDER BY message_seq LIMIT +?`;
  return tables.column<number>(sql, agent, limit);
}

/** Those with whom an agent has open work, on either side. */
export function partnersOf(tables: Tables, agent: string): string[] {
  const sql = `SELECT iif(sender = :agent, recipient, sender) FROM (${DELIVERED_WORK}) GROUP BY 1 ORDER BY min(message_seq)`;
  return tables.column<string>(sql, { ...FIRST, agent });
}

/** The open work that an agent owes, oldest first. */
export function owedBy(tables: Tables, agent: string): (Work & { is_read: number })[] {
  const sql = `SELECT w.*, read_at IS NOT NULL AS is_read FROM {work} w CROSS JOIN {receipts} USING (message_seq)
    WHERE recipient = :agent AND ${OPEN} AND agent = :agent ORDER BY +w.message_seq`;
  return tables.all(sql, { agent });
}

/** How much open work an agent owes, and how much of that is pending and was sent outside these two times. */
export function owedCounts(
  tables: Tables,
  agent: string,
  from: string,
  until: string,
): { owed: number; stale: number } {
  const sql = `SELECT count(*) AS owed, count(*) FILTER (WHERE status = 'pending' AND (sent_at <= ? OR sent_at >= ?)) AS stale
    FROM {work} WHERE recipient = ? AND ${OPEN}`;
  return tables.get(sql, from, until, agent) as { owed: number; stale: number };
}

/** Everyone of this log who owes open work. */
export function allDebtors(tables: Tables): string[] {
  return tables.column<string>(
    `SELECT DISTINCT recipient FROM {work} WHERE recipient > '' AND ${OPEN} AND NOT instr(recipient, '@')`,
  );
}

/** Those to whom an agent owes open work. */
export function askersOf(tables: Tables, agent: string): string[] {
  return tables.column<string>(`SELECT DISTINCT +sender FROM {work} WHERE recipient = ? AND ${OPEN}`, agent);
}

/** Those who owe an agent open work, each with the position of the newest. */
export function debtorsOf(tables: Tables, agent: string): { recipient: string; message_seq: number }[] {
  const sql = `SELECT recipient, max(message_seq) AS message_seq FROM {work} WHERE sender = ? AND ${OPEN} GROUP BY +recipient`;
  return tables.all(sql, agent);
}

export function hasUnreadWork(tables: Tables, agent: string): boolean {
  const sql = `SELECT 1 FROM {work} CROSS JOIN {receipts} USING (message_seq)
    WHERE recipient = :agent AND ${OPEN} AND agent = :agent AND read_at IS NULL LIMIT 1`;
  return tables.value(sql, { agent }) === 1;
}

/** How much open work a recipient has read. */
export function readAndOpenCount(tables: Tables, agent: string): number {
  const sql = `SELECT count(*) FROM {work} CROSS JOIN {receipts} USING (message_seq)
    WHERE recipient = :agent AND ${OPEN} AND agent = :agent AND read_at IS NOT NULL`;
  return tables.value<number>(sql, { agent }) ?? 0;
}

/** Who has a message now, of those whom it was sent to and those whom it was reassigned to. */
export function recipientsNow(tables: Tables, messageSeq: number, original: string[]): string[] {
  const moves = tables.all<{ former: string; agent: string }>(
    "SELECT * FROM {reassignments} WHERE message_seq = ? ORDER BY seq",
    messageSeq,
  );
  return moves.reduce(
    (agents, { former, agent }) => [...new Set(agents.map((each) => (each === former ? agent : each)))],
    original,
  );
}
