// Work that waits for other work, or is on offer. It is part of the `threads` projection, whose `work` table it changes.
import { SYSTEM } from "../events/catalog.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** A row of `work` that nobody owes yet. Its recipient is who is to get it, or `system` for an offer. */
export const UNDELIVERED = "status IN ('waiting', 'offered')";
const DUE = "state IN ('ready', 'blocked', 'told')";

export interface Held {
  seq: number;
  is_offer: number;
  /** It is `blocked` when something before it has failed, and `told` once its sender knows. */
  state: "waiting" | "ready" | "blocked" | "told" | "released" | "closed";
  /** When it last changed hands or was blocked, by time and by position. */
  since: string;
  since_seq: number;
  taker: string | null;
  /** The event by which a taker last gave it back, and that by which it had taken it. */
  returned_seq: number | null;
  taken_seq: number | null;
  /** Its last taker, for as long as that may come back for it. */
  absent_taker: string | null;
  deaths: number;
}

export interface Prerequisite {
  before_seq: number;
  outcome: "open" | "done" | "failed" | "waived";
}

export const TABLES = ["held", "prerequisites", "offer_targets", "declines"];

export const SCHEMA = `
  CREATE INDEX {work_undelivered_by_sender} ON {work} (sender) WHERE ${UNDELIVERED};
  CREATE INDEX {work_undelivered_by_recipient} ON {work} (recipient) WHERE ${UNDELIVERED};
  CREATE TABLE {held} (
    seq INTEGER PRIMARY KEY, is_offer INTEGER NOT NULL, state TEXT NOT NULL, since TEXT NOT NULL, since_seq INTEGER NOT NULL,
    taker TEXT, returned_seq INTEGER, taken_seq INTEGER, absent_taker TEXT, deaths INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX {held_due} ON {held} (state) WHERE ${DUE};
  CREATE INDEX {held_by_taker} ON {held} (taker, since_seq) WHERE taker IS NOT NULL;
  CREATE INDEX {held_by_absent_taker} ON {held} (absent_taker) WHERE absent_taker IS NOT NULL;
  CREATE TABLE {prerequisites} (
    seq INTEGER, before_seq INTEGER, outcome TEXT NOT NULL, PRIMARY KEY (seq, before_seq)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX {prerequisites_by_before} ON {prerequisites} (before_seq);
  -- A target is an agent's id or an audience. opened_seq is set while the offer is open.
  CREATE TABLE {offer_targets} (
    seq INTEGER, target TEXT, rank INTEGER NOT NULL, opened_seq INTEGER, PRIMARY KEY (seq, target)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX {offers_in_order} ON {offer_targets} (target, rank, seq) WHERE opened_seq IS NOT NULL;
  CREATE INDEX {offers_by_opening} ON {offer_targets} (target, opened_seq) WHERE opened_seq IS NOT NULL;
  CREATE TABLE {declines} (seq INTEGER, agent TEXT, PRIMARY KEY (seq, agent)) STRICT, WITHOUT ROWID;`;

export const APPLY: Projection["apply"] = {
  "work.held"({ seq, actor, time, data }, tables, log) {
    const { message_seq, is_offer, recipients, audiences, priority } = data;
    const [message] = log.after(message_seq - 1, 1);
    const type = message?.type === "message.sent" ? message.data.type : null;
    tables.run(
      "INSERT INTO {held} (seq, is_offer, state, since, since_seq) VALUES (?, ?, 'waiting', ?, ?)",
      message_seq,
      Number(is_offer),
      time,
      seq,
    );
    for (const recipient of is_offer ? [SYSTEM] : recipients)
      tables.run(
        "INSERT INTO {work} VALUES (?, ?, ?, ?, 'waiting', NULL, ?, ?)",
        message_seq,
        recipient,
        actor,
        type,
        time,
        message_seq,
      );
    for (const target of is_offer ? [...recipients, ...audiences.map(targetOf)] : [])
      tables.run("INSERT OR IGNORE INTO {offer_targets} VALUES (?, ?, ?, NULL)", message_seq, target, -priority);
    for (const before of data.after_seqs)
      tables.run("INSERT INTO {prerequisites} VALUES (?, ?, ?)", message_seq, before, outcomeOf(tables, before));
    judge(tables, "?", message_seq);
  },
  "work.waived"({ data }, tables) {
    tables.run("UPDATE {prerequisites} SET outcome = 'waived' WHERE seq = ? AND outcome = 'failed'", data.message_seq);
    judge(tables, "?", data.message_seq);
  },
  "work.released"({ seq, time, data: { message_seq, recipients } }, tables) {
    tables.run("UPDATE {held} SET state = 'released', since = ?, since_seq = ? WHERE seq = ?", time, seq, message_seq);
    tables.run(
      "UPDATE {work} SET status = iif(recipient = ?, 'offered', 'pending'), sent_at = ? WHERE message_seq = ? AND status = 'waiting'",
      ...[SYSTEM, time, message_seq],
    );
    for (const agent of recipients) join(tables, message_seq, agent);
    open(tables, message_seq, seq);
  },
  "work.taken"({ seq, time, data: { message_seq, agent, how } }, tables) {
    tables.run(
      "UPDATE {work} SET recipient = ?, status = ?, sent_at = ? WHERE message_seq = ? AND status = 'offered'",
      ...[agent, how === "assigned" ? "pending" : "accepted", time, message_seq],
    );
    tables.run(
      "UPDATE {held} SET taker = ?, absent_taker = NULL, since = ?, since_seq = ? WHERE seq = ?",
      agent,
      time,
      seq,
      message_seq,
    );
    join(tables, message_seq, agent);
    open(tables, message_seq, null);
  },
  "work.returned"({ seq, time, data: { message_seq, agent, cause } }, tables) {
    if (cause === "declined") tables.run("INSERT OR IGNORE INTO {declines} VALUES (?, ?)", message_seq, agent);
    const wasTaken = tables.run(
      `UPDATE {held} SET taker = NULL, returned_seq = :seq, taken_seq = since_seq, since = :time, since_seq = :seq,
         absent_taker = iif(:cause IN ('died', 'left'), taker, NULL), deaths = deaths + (:cause = 'died')
       WHERE seq = :message_seq AND taker = :agent`,
      { seq, time, cause, message_seq, agent },
    );
    if (!wasTaken) return;
    tables.run(
      "UPDATE {work} SET recipient = ?, status = 'offered', sent_at = ? WHERE message_seq = ?",
      SYSTEM,
      time,
      message_seq,
    );
    open(tables, message_seq, seq);
  },
};

/** Follows a change in the status of any work. */
export function afterAdvance(tables: Tables, seq: number): void {
  const sql = `UPDATE {held} SET state = 'closed', taker = NULL, absent_taker = NULL WHERE seq = :seq
    AND NOT EXISTS (SELECT 1 FROM {work} WHERE message_seq = :seq AND status IN ('waiting', 'offered', 'pending', 'accepted'))`;
  if (tables.run(sql, { seq })) open(tables, seq, null);
  if (!tables.value("SELECT 1 FROM {prerequisites} WHERE before_seq = ? LIMIT 1", seq)) return;
  tables.run(
    "UPDATE {prerequisites} SET outcome = ? WHERE before_seq = ? AND outcome != 'waived'",
    outcomeOf(tables, seq),
    seq,
  );
  judge(tables, "SELECT seq FROM {prerequisites} WHERE before_seq = ?", seq);
}

/** Follows the move of some messages from one agent to another, at this position. */
export function afterMove(
  tables: Tables,
  { from, agent }: { from: string; agent: string },
  seqs: number[],
  position: number,
): void {
  for (const seq of seqs) {
    tables.run("UPDATE {held} SET taker = ?, since_seq = ? WHERE seq = ? AND taker = ?", agent, position, seq, from);
    tables.run("UPDATE OR REPLACE {offer_targets} SET target = ? WHERE seq = ? AND target = ?", agent, seq, from);
  }
}

export function noteTold(tables: Tables, seq: number, notice: { seq: number; time: string }): void {
  const sql = "UPDATE {held} SET state = 'told', since = ?, since_seq = ? WHERE seq = ? AND state = 'blocked'";
  tables.run(sql, notice.time, notice.seq, seq);
}

/** A work item is matched whatever its case. */
export function targetOf(audience: string): string {
  return audience.startsWith("work:") ? audience.toLowerCase() : audience;
}

function join(tables: Tables, threadSeq: number, agent: string): void {
  tables.run("INSERT OR IGNORE INTO {thread_joiners} VALUES (?, ?)", threadSeq, agent);
}

function open(tables: Tables, seq: number, openedSeq: number | null): void {
  tables.run("UPDATE {offer_targets} SET opened_seq = ? WHERE seq = ?", openedSeq, seq);
}

/** Done is answered or done by every recipient. An acknowledged request may still get its answer. */
function outcomeOf(tables: Tables, seq: number): Prerequisite["outcome"] {
  const sql = `SELECT CASE
      WHEN max(status IN ('declined', 'cancelled') OR (status = 'acknowledged' AND answer_id IS NULL)) THEN 'failed'
      WHEN min(status IN ('answered', 'done', 'acknowledged')) THEN 'done' ELSE 'open' END
    FROM {work} WHERE message_seq = ?`;
  return tables.value(sql, seq) as Prerequisite["outcome"];
}

function judge(tables: Tables, which: string, value: number): void {
  const has = (outcome: string): string =>
    `EXISTS (SELECT 1 FROM {prerequisites} p WHERE p.seq = h.seq AND outcome = '${outcome}')`;
  tables.run(
    `UPDATE {held} AS h SET state = CASE WHEN ${has("failed")} THEN iif(state = 'told', 'told', 'blocked')
       WHEN ${has("open")} THEN 'waiting' ELSE 'ready' END
     WHERE seq IN (${which}) AND +state NOT IN ('released', 'closed')`,
    value,
  );
}

export function bySeq(tables: Tables, seq: number): Held | undefined {
  return tables.get<Held>("SELECT * FROM {held} WHERE seq = ?", seq);
}

/** Oldest first. */
/** Whether something that it waits for has failed, and nobody has decided yet. */
export function isBlocked(tables: Tables, seq: number): boolean {
  const state = bySeq(tables, seq)?.state;
  return state === "blocked" || state === "told";
}

export function inState(tables: Tables, state: "ready" | "blocked" | "told", limit: number): Held[] {
  return tables.all<Held>(`SELECT * FROM {held} WHERE ${DUE} AND state = ? ORDER BY seq LIMIT +?`, state, limit);
}

export function prerequisitesOf(tables: Tables, seq: number): Prerequisite[] {
  return tables.all<Prerequisite>("SELECT before_seq, outcome FROM {prerequisites} WHERE seq = ?", seq);
}

/** Whether this agent has been given any work that waited for this piece. */
export function wasGivenSequel(tables: Tables, beforeSeq: number, agent: string): boolean {
  const sql = `SELECT 1 FROM {prerequisites} p CROSS JOIN {receipts} r
    WHERE before_seq = ? AND r.agent = ? AND r.message_seq = p.seq LIMIT 1`;
  return tables.value(sql, beforeSeq, agent) === 1;
}

/** Each agent that has taken work, with the position at which it took the oldest. */
export function takers(tables: Tables): { taker: string; since_seq: number }[] {
  return tables.all("SELECT taker, min(since_seq) AS since_seq FROM {held} WHERE taker IS NOT NULL GROUP BY taker");
}

export function takenBy(tables: Tables, agent: string, limit: number): Held[] {
  return tables.all<Held>("SELECT * FROM {held} WHERE taker = ? ORDER BY since_seq LIMIT +?", agent, limit);
}

export function absentTakers(tables: Tables): string[] {
  return tables.column<string>("SELECT DISTINCT absent_taker FROM {held} WHERE absent_taker IS NOT NULL");
}

export function leftBy(tables: Tables, agent: string, limit: number): Held[] {
  return tables.all<Held>("SELECT * FROM {held} WHERE absent_taker = ? LIMIT +?", agent, limit);
}
