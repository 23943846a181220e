import type { LoggedEvent } from "../events/event.js";
import type { PastEvents, Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";
import { shortId } from "./threads.js";

/** Events enter in batches, so that a send writes no more pages. A lookup reads the few that are still outside. */
const BATCH_EVENTS = 128;

export const projection: Projection<"lookups"> = {
  name: "lookups",
  version: 1,
  tables: ["event_ids", "latest_work", "latest_times"],
  schema: `
    CREATE TABLE {event_ids} (ending TEXT, seq INTEGER, PRIMARY KEY (ending, seq)) STRICT, WITHOUT ROWID;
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
  for (const [actor, seq] of new Map(events.filter(isWork).map(({ actor, seq }) => [actor, seq])))
    tables.run("INSERT OR REPLACE INTO {latest_work} VALUES (?, ?)", actor, seq);
  const before = tables.value<number>("SELECT max(time) FROM {latest_times}") ?? 0;
  const latest = Math.max(before, ...events.map(({ time }) => Date.parse(time) || 0));
  tables.run("INSERT OR REPLACE INTO {latest_times} VALUES (?, ?)", latest, lastSeq);
}

/** The threads projection has the ids of messages. */
function idsOf({ id, type, data }: LoggedEvent): string[] {
  if (type === "message.sent") return [];
  return type === "reservation.granted" ? [id, ...data.leases.map((reservation) => reservation.id)] : [id];
}

function isWork({ type }: LoggedEvent): boolean {
  return /^(message|reservation|board)\./.test(type);
}

function outsideBatches(tables: Tables, log: PastEvents): LoggedEvent[] {
  return log.after(
    tables.value<number>("SELECT seq FROM {latest_times} ORDER BY time DESC LIMIT 1") ?? 0,
    BATCH_EVENTS,
  );
}

/** The events other than messages whose id, or that of a reservation which they grant, ends like this. Oldest first. */
export function withIdEnding(tables: Tables, log: PastEvents, ending: string): LoggedEvent[] {
  const indexed = tables
    .column<number>("SELECT seq FROM {event_ids} WHERE ending = ? ORDER BY seq", shortId(ending))
    .flatMap((seq) => log.after(seq - 1, 1));
  return [...indexed, ...outsideBatches(tables, log)].filter((event) => idsOf(event).some((id) => id.endsWith(ending)));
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
