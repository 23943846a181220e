import { isoTime } from "../machine/clock.js";
import { newId, randomBytes } from "../machine/random.js";
import { EVENT_VERSIONS } from "./catalog.js";
import type { Connection } from "./connection.js";
import type { Content } from "./content.js";
import type { Draft, LoggedEvent, StoredEvent } from "./event.js";
import { digestContent, hashEvent, SALT_BYTES } from "./hash.js";
import { passedOver, upcast } from "./upcast.js";

export interface Head {
  seq: number;
  hash: string | null;
}

export interface StoredContent {
  salt: Buffer;
  bytes: Buffer;
}

/** An event as it is stored, with its content. */
export interface Entry {
  event: StoredEvent;
  content: StoredContent | undefined;
}

/** Who appends, and when. A retry key goes on the first event only. */
export interface Stamp {
  now: number;
  actor: string;
  session: string | null;
  retryKey?: string | undefined;
}

/** The faults of the malformed events from one position to another. */
export type FaultsBetween = (first: number, last: number) => { seq: number; fault: string }[];

export type LogReader = Omit<Log, "insert" | "erase">;

/** Erasure overwrites content with zeros, and JSON never starts with one. */
export function isErased({ bytes }: StoredContent): boolean {
  return bytes[0] === 0;
}

/** The `events` and `contents` tables. Every method runs inside the caller's transaction. */
export class Log {
  constructor(
    private readonly connection: Connection,
    readonly faultsBetween: FaultsBetween,
    private readonly end: number = Number.MAX_SAFE_INTEGER,
  ) {}

  /** Reads as if the log stopped there. */
  endingAt(end: number): LogReader {
    return new Log(this.connection, this.faultsBetween, end);
  }

  /** For a replay, which finds the faults afresh. */
  withFaults(faultsBetween: FaultsBetween): LogReader {
    return new Log(this.connection, faultsBetween, this.end);
  }

  head(): Head {
    return (
      this.connection.get<Head>("SELECT seq, hash FROM events WHERE seq <= ? ORDER BY seq DESC LIMIT 1", this.end) ?? {
        seq: 0,
        hash: null,
      }
    );
  }

  /** What these drafts become if they are appended now. It writes nothing. */
  chain(drafts: Draft[], stamp: Stamp): Entry[] {
    let previous = this.head();
    return drafts.map((draft, index) => {
      const seq = previous.seq + 1;
      const content = draft.content && {
        salt: randomBytes(SALT_BYTES),
        bytes: Buffer.from(JSON.stringify(draft.content)),
      };
      const unhashed = {
        seq,
        id: draft.id ?? newId(stamp.now),
        type: draft.type,
        version: EVENT_VERSIONS[draft.type],
        time: isoTime(stamp.now),
        actor: draft.by ?? stamp.actor,
        session: draft.by ? null : stamp.session,
        retry_key: index === 0 ? (stamp.retryKey ?? null) : null,
        data: JSON.stringify(draft.data),
        content_digest: content ? digestContent(content.salt, content.bytes) : null,
      };
      const event = { ...unhashed, hash: hashEvent(previous.hash, unhashed) };
      previous = event;
      return { event, content };
    });
  }

  /** Adds an event exactly as it is, whether new or from another copy of the log. */
  insert({ event, content }: Entry): void {
    if (content) this.connection.run("INSERT INTO contents VALUES (?, ?, ?)", event.seq, content.salt, content.bytes);
    const { seq, id, type, version, time, actor, session, retry_key, data, content_digest, hash } = event;
    this.connection.run(
      "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      ...[seq, id, type, version, time, actor, session, retry_key, data, content_digest, hash],
    );
  }

  erase(seq: number): void {
    this.connection.run(
      "UPDATE contents SET salt = zeroblob(length(salt)), bytes = zeroblob(length(bytes)) WHERE seq = ?",
      seq,
    );
    // These digests of recent input would confirm a guess at the text.
    this.connection.run("DELETE FROM recent_sends");
    this.connection.run("INSERT OR IGNORE INTO unscrubbed VALUES (?)", seq);
  }

  hashAt(seq: number): string | null {
    return this.connection.value<string>("SELECT hash FROM events WHERE seq = ?", seq) ?? null;
  }

  storedAfter(seq: number, limit: number): StoredEvent[] {
    return this.connection.all<StoredEvent>(
      "SELECT * FROM events WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT +?",
      seq,
      this.end,
      limit,
    );
  }

  after(seq: number, limit: number): LoggedEvent[] {
    return this.parse(this.storedAfter(seq, limit));
  }

  /** Newest first. */
  before(seq: number, limit: number): LoggedEvent[] {
    return this.select("WHERE seq < ? ORDER BY seq DESC LIMIT +?", Math.min(seq, this.end + 1), limit);
  }

  /** The times of the events that follow a position. A clock can be wrong, so they are in no order. */
  timesAfter(seq: number, limit: number): string[] {
    const sql = "SELECT time FROM events WHERE seq > ? AND seq <= ? ORDER BY seq";
    return this.connection.column<string>(sql, seq, Math.min(seq + limit, this.end));
  }

  at(seq: number): LoggedEvent | undefined {
    return this.select("WHERE seq = ?", seq)[0];
  }

  withRetryKey(actor: string, retryKey: string): LoggedEvent | undefined {
    return this.select("WHERE actor = ? AND retry_key = ?", actor, retryKey)[0];
  }

  /** The newest of the events at these positions that one of these actors has appended. */
  newestBy(actors: string[], seqs: number[], limit: number): LoggedEvent[] {
    const clauses = `WHERE seq IN (SELECT value FROM json_each(?)) AND +actor IN (SELECT value FROM json_each(?))
      ORDER BY seq DESC LIMIT +?`;
    return this.select(clauses, JSON.stringify(seqs), JSON.stringify(actors), limit);
  }

  /** The first events of a stretch that meet a condition on their row. It reads the stretch, so keep that short. */
  matching(
    { after, upto, isNewestFirst }: { after: number; upto: number; isNewestFirst?: boolean },
    { sql, values }: { sql: string; values: unknown[] },
    limit: number,
  ): LoggedEvent[] {
    const clauses = `WHERE seq > ? AND seq <= ? AND (${sql}) ORDER BY seq ${isNewestFirst ? "DESC" : "ASC"} LIMIT +?`;
    return this.select(clauses, after, Math.min(upto, this.end), ...values, limit);
  }

  private select(clauses: string, ...values: unknown[]): LoggedEvent[] {
    const rows = this.connection.all<StoredEvent>(`SELECT * FROM events ${clauses}`, ...values);
    return this.parse(rows.filter(({ seq }) => seq <= this.end));
  }

  /** The rows are in order, one way or the other. */
  private parse(rows: StoredEvent[]): LoggedEvent[] {
    const [one, other] = [rows[0]?.seq, rows.at(-1)?.seq];
    if (one === undefined || other === undefined) return [];
    const faults = this.faultsBetween(Math.min(one, other), Math.max(one, other));
    return rows.map((row) => {
      const found = faults.find(({ seq }) => seq === row.seq);
      return found ? passedOver(row, found.fault) : upcast(row);
    });
  }

  storedContent(seq: number): StoredContent | undefined {
    return this.connection.get<StoredContent>("SELECT salt, bytes FROM contents WHERE seq = ?", seq);
  }

  /** Erasure does not change it. */
  contentBytes(seq: number): number {
    return this.connection.value<number>("SELECT length(bytes) FROM contents WHERE seq = ?", seq) ?? 0;
  }

  /** Undefined if the event has no content, or it was erased. */
  content(seq: number): Content | undefined {
    const stored = this.storedContent(seq);
    return stored && !isErased(stored) ? JSON.parse(stored.bytes.toString()) : undefined;
  }
}
