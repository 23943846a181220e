import type { LoggedEvent } from "../events/event.js";
import type { PastEvents, Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";
import { isWork as opensWork, shortId } from "./threads.js";

/** Events enter in batches, so that a send writes no more pages. A lookup reads the few that are still outside. */
const BATCH_EVENTS = 128;

export const projection: Projection<"lookups"> = {
  name: "lookups",
  version: 2,
  tables: ["event_ids", "events_by_type", "latest_work", "latest_times"],
  schema: `
    CREATE TABLE {event_ids} (ending TEXT, seq INTEGER, PRIMARY KEY (ending, seq)) STRICT, WITHOUT ROWID;
    -- All but ordinary mail.
    CREATE TABLE {events_by_type} (type TEXT, seq INTEGER, PRIMARY KEY (type, seq)) STRICT, WITHOUT ROWID;
    CREATE TABLE {latest_work} (actor TEXT PRIMARY KEY, seq INTEGER NOT NULL) STRICT, WITHOUT ROWID;
    -- No event up to seq is stamped later than time.
    CREATE TABLE {latest_times} (time INTEGER PRIMARY KEY, seq INTEGER NOT NULL) STRICT;`,
  apply: {},
  afterEach({ seq }, tables, log) {
    if (seq % BATCH_EVENTS === 0) addBatch(log.after(seq - BATCH_EVENTS, BATCH_EVENTS), seq, tables);
  },
};

function addBatch(events: LoggedEvent[], lastSeq: number, tables: Tables): void {
  for (const event of events)
    for (const id of idsOf(event))
      tables.run("INSERT OR IGNORE INTO {event_ids} VALUES (?, ?)", shortId(id), event.seq);
  for (const { type, seq } of events.filter((event) => !isOrdinaryMail(event)))
    tables.run("INSERT INTO {events_by_type} VALUES (?, ?)", type, seq);
  for (const [actor, seq] of new Map(events.filter(isWork).map(({ actor, seq }) => [actor, seq])))
    tables.run("INSERT OR REPLACE INTO {latest_work} VALUES (?, ?)", actor, seq);
  const before = tables.value<number>("SELECT max(time) FROM {latest_times}") ?? 0;
  const latest = Math.max(before, ...events.map(({ time }) => Date.parse(time) || 0));
  tables.run("INSERT OR REPLACE INTO {latest_times} VALUES (?, ?)", latest, lastSeq);
}

export const MAIL_TYPES = ["message.sent", "message.read", "message.acknowledged"];

/** Most of a log: receipts, and the messages that are not work or about any, and bring nobody into a thread. */
export function isOrdinaryMail({ type, data }: LoggedEvent): boolean {
  return type === "message.sent"
    ? !opensWork(data) && !data.work_seq && !data.joiners?.length
    : MAIL_TYPES.includes(type);
}

function idsOf({ id, type, data }: LoggedEvent): string[] {
  return type === "reservation.granted" ? [id, ...data.leases.map((reservation) => reservation.id)] : [id];
}

function isWork({ type }: LoggedEvent): boolean {
  return /^(message|reservation|board)\./.test(type);
}

function batchedUpTo(tables: Tables): number {
  return tables.value<number>("SELECT seq FROM {latest_times} ORDER BY time DESC LIMIT 1") ?? 0;
}

function outsideBatches(tables: Tables, log: PastEvents): LoggedEvent[] {
  return log.after(batchedUpTo(tables), BATCH_EVENTS);
}

/** The events whose id, or that of a reservation which they grant, ends like this. Oldest first. */
export function withIdEnding(tables: Tables, log: PastEvents, ending: string): LoggedEvent[] {
  const short = shortId(ending);
  const indexed = tables
    .column<number>("SELECT seq FROM {event_ids} WHERE ending = ? ORDER BY seq", short)
    .flatMap((seq) => log.after(seq - 1, 1));
  const after = batchedUpTo(tables);
  const sql = "instr(id, ?) OR (type = 'reservation.granted' AND instr(data, ?))";
  const recent = log.matching({ after, upto: after + BATCH_EVENTS }, { sql, values: [short, short] }, BATCH_EVENTS);
  return [...indexed, ...recent].filter((event) => idsOf(event).some((id) => id.endsWith(ending)));
}

/** The positions of the events of these types within a stretch, in order, without ordinary mail. */
export function positionsOf(tables: Tables, log: PastEvents, types: string[], after: number, upto: number): number[] {
  const indexed = tables.column<number>(
    "SELECT seq FROM {events_by_type} WHERE type IN (SELECT value FROM json_each(?)) AND seq > ? AND seq <= ? ORDER BY seq",
    ...[JSON.stringify(types), after, upto],
  );
  const recent = outsideBatches(tables, log).filter(
    (event) => event.seq > after && event.seq <= upto && types.includes(event.type) && !isOrdinaryMail(event),
  );
  return [...indexed, ...recent.map(({ seq }) => seq)];
}

/** Whether an actor has done anything with mail, reservations or the board after a position. */
export function hasWorkedSince(tables: Tables, log: PastEvents, actor: string, seq: number): boolean {
  if (tables.value("SELECT seq > ? FROM {latest_work} WHERE actor = ?", seq, actor)) return true;
  return outsideBatches(tables, log).some((event) => event.actor === actor && event.seq > seq && isWork(event));
}

/** A position up to which every event is stamped before this time. Later ones may be too. */
export function positionBefore(tables: Tables, time: number): number {
  return tables.value<number>("SELECT seq FROM {latest_times} WHERE time < ? ORDER BY time DESC LIMIT 1", time) ?? 0;
}
