import type { LoggedEvent } from "../../events/event.js";
import type { PastEvents, Projection } from "../runner/projection.js";
import type { Tables } from "../runner/tables.js";
import { entryOf } from "./entry.js";
import { matchAll } from "./query.js";

/**
 * FTS5 writes six pages at every commit that touches it, nearly half of a send's. So events enter the
 * index in batches, and a search indexes the few that are still outside it in a temporary table.
 */
const BATCH_EVENTS = 32;
/** A longer text ends its batch at once, which keeps that temporary table small and in memory. */
const LONG_TEXT_BYTES = 4096;

const LONGEST_PAGE = 2000;

const FTS5 = "fts5(text, tags, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2')";

export const projection: Projection<"search"> = {
  name: "search",
  version: 2,
  tables: ["search", "search_position"],
  schema: `
    CREATE VIRTUAL TABLE {search} USING ${FTS5};
    INSERT INTO {search} ({search}, rank) VALUES ('secure-delete', 1);
    CREATE TABLE {search_position} (seq INTEGER NOT NULL) STRICT;
    INSERT INTO {search_position} VALUES (0);`,
  apply: { "message.sent": endBatchIfLong, "board.written": endBatchIfLong, "content.redacted": remove },
  afterEach({ seq }, tables, log) {
    if (seq % BATCH_EVENTS === 0) endBatch(seq, tables, log);
  },
  // FTS5 writes a segment at every savepoint, so one long batch is far quicker than many.
  inBulk(events, tables, log) {
    const last = events.findLast(
      (event) => event.seq % BATCH_EVENTS === 0 || event.type === "content.redacted" || isLong(event, log),
    );
    if (last) endBatch(last.seq, tables, log);
  },
};

function isLong({ seq, type }: LoggedEvent, log: PastEvents): boolean {
  return (type === "message.sent" || type === "board.written") && log.contentBytes(seq) > LONG_TEXT_BYTES;
}

function endBatchIfLong(event: LoggedEvent, tables: Tables, log: PastEvents): void {
  if (isLong(event, log)) endBatch(event.seq, tables, log);
}

/** Live, this runs just before the erasure. In a replay the content is gone already, and was never added. */
function remove({ seq, data }: LoggedEvent<"content.redacted">, tables: Tables, log: PastEvents): void {
  endBatch(seq, tables, log);
  for (const entry of data.seqs.flatMap((erased) => entryOf(log.after(erased - 1, 1)[0] as LoggedEvent, log) ?? [])) {
    tables.run(
      "INSERT INTO {search} ({search}, rowid, text, tags) VALUES ('delete', ?, ?, ?)",
      entry.seq,
      entry.text,
      entry.tags,
    );
  }
}

function endBatch(seq: number, tables: Tables, log: PastEvents): void {
  const position = indexedUpTo(tables);
  add("{search}", log.after(position, seq - position), tables, log);
  tables.run("UPDATE {search_position} SET seq = ?", seq);
}

function indexedUpTo(tables: Tables): number {
  return tables.value<number>("SELECT seq FROM {search_position}") ?? 0;
}

function add(index: string, events: LoggedEvent[], tables: Tables, log: PastEvents): void {
  for (const entry of events.flatMap((event) => entryOf(event, log) ?? [])) {
    tables.run(`INSERT INTO ${index} (rowid, text, tags) VALUES (?, ?, ?)`, entry.seq, entry.text, entry.tags);
  }
}

export interface SearchFilter {
  phrases: string[];
  /** An entry needs one tag from each list. */
  tags: string[][];
  /** Only events before this position. */
  before: number;
  /** How many the caller expects to take. */
  pageSize: number;
}

/**
 * The positions of matching events, newest first. Other calls may come between one and the next, so the temporary
 * table is read at once, and what enters the index meanwhile is left out.
 */
export function* find(
  tables: Tables,
  log: PastEvents,
  { phrases, tags, before, pageSize }: SearchFilter,
): Generator<number> {
  const expression = [...tags.map((anyOf) => `tags: (${anyOf.join(" OR ")})`), `text: (${matchAll(phrases)})`];
  tables.run(`CREATE VIRTUAL TABLE IF NOT EXISTS temp.unindexed USING ${FTS5}`);
  tables.run("INSERT INTO unindexed (unindexed) VALUES ('delete-all')");
  const indexed = indexedUpTo(tables);
  add("unindexed", log.after(indexed, BATCH_EVENTS), tables, log);
  const matches = (index: string, below: number, limit: number): number[] =>
    tables.column<number>(
      `SELECT rowid FROM ${index} WHERE ${index} MATCH ? AND rowid < CAST(? AS INTEGER) ORDER BY rowid DESC LIMIT +?`,
      ...[expression.join(" AND "), below, limit],
    );
  yield* matches("unindexed", before, BATCH_EVENTS);
  let below: number | undefined = Math.min(before, indexed + 1);
  // A caller who wants more than it expected is passing over many, and each page has a cost of its own.
  for (let size = pageSize; below !== undefined; size = Math.min(2 * size, LONGEST_PAGE)) {
    const page = matches("{search}", below, size);
    yield* page;
    below = page[size - 1];
  }
}
