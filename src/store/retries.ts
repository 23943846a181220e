import { PostbookError, quoted } from "../errors.js";
import type { Connection } from "../events/connection.js";
import type { Draft, LoggedEvent } from "../events/event.js";
import { sha256 } from "../events/hash.js";
import type { LogReader } from "../events/log.js";
import { LIMITS } from "../limits.js";
import { isoTime } from "../machine/clock.js";
import { newId } from "../machine/random.js";
import type { PresenceEntry, PresenceTable } from "./presence-table.js";

/** How long the key of a command that changed nothing is remembered. */
const IDLE_KEY_MILLISECONDS = 7 * 24 * 60 * 60 * 1000;

/** How a command is recognised when it comes again: by the caller's key, or else by being identical and recent. */
export type Retry = { command: string; input: object } & (
  | { key: string }
  | { key?: undefined; isRepeatOf(events: LoggedEvent[]): boolean }
);

const sortedFields = (value: object): [string, unknown][] =>
  Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1));

function inOrder(_name: string, value: unknown): unknown {
  return value && typeof value === "object" && !Array.isArray(value) ? Object.fromEntries(sortedFields(value)) : value;
}

/** The first release left the fields of nested objects as they came, and its keys still count. */
function fingerprintOf(actor: string, { command, input }: Retry, nested: "sorted" | "as given" = "sorted"): string {
  return sha256(JSON.stringify([actor, command, sortedFields(input)], nested === "sorted" ? inOrder : undefined)).slice(
    0,
    32,
  );
}

const keySubject = (actor: string, key: string | undefined): string => `key ${actor} ${key}`;

/** What is noted of a keyed command that appended nothing. */
export function idleOutcome(actor: string, retry: Retry, now: number): PresenceEntry {
  const value = JSON.stringify({ time: isoTime(now), fingerprint: fingerprintOf(actor, retry) });
  return { subject: keySubject(actor, retry.key), name: "idle", value, lifetime_ms: IDLE_KEY_MILLISECONDS };
}

/** Remembers commands and finds them again. Every method runs inside the commit's transaction. */
export class Retries {
  constructor(
    private readonly connection: Connection,
    private readonly log: LogReader,
    private readonly presence: PresenceTable,
  ) {}

  /** The events of the earlier command that this one repeats. */
  find(actor: string, retry: Retry, now: number): LoggedEvent[] | undefined {
    if (retry.key !== undefined) return this.findByKey(actor, retry.key, retry);
    // In a shared log, another machine's event may have taken the place that a send was meant for.
    const recent = this.connection.get<{ seq: number; events: number }>(
      `SELECT seq, events FROM recent_sends JOIN events USING (seq, id)
       WHERE fingerprint = ? AND recent_sends.time BETWEEN ? AND ? ORDER BY seq DESC LIMIT 1`,
      ...[fingerprintOf(actor, retry), windowStart(now) + 1, now + LIMITS.keylessRepeatSeconds * 1000],
    );
    const events = recent && this.log.after(recent.seq - 1, recent.events);
    return events && retry.isRepeatOf(events) ? events : undefined;
  }

  private findByKey(actor: string, key: string, retry: Retry): LoggedEvent[] | undefined {
    const first = this.log.withRetryKey(actor, key);
    const idle = this.presence.about(keySubject(actor, key))[0]?.[1] as
      | { time: string; fingerprint: string }
      | undefined;
    if (!first && !idle) return undefined;
    if (!first && idle?.fingerprint === fingerprintOf(actor, retry)) return [];
    if (first?.data.command?.name === retry.command) {
      // Once the content is erased there is nothing to compare, and a repeat is the safer reading.
      const same = [undefined, fingerprintOf(actor, retry), fingerprintOf(actor, retry, "as given")];
      if (same.includes(this.log.content(first.seq)?.fingerprint))
        return this.log.after(first.seq - 1, first.data.command.events);
    }
    throw new PostbookError(
      "key_conflict",
      `The retry key ${quoted(key)} was used at ${(first ?? idle)?.time} with other input, so nothing was stored.`,
      "Repeat the first call exactly to get its outcome, or choose a new key.",
    );
  }

  /** The drafts as they are to be appended, with what `find` needs in order to recognise them. */
  remember(actor: string, drafts: Draft[], retry: Retry, now: number): Draft[] {
    const [first, ...rest] = drafts as [Draft, ...Draft[]];
    const fingerprint = fingerprintOf(actor, retry);
    if (retry.key !== undefined) {
      const data = { ...first.data, command: { name: retry.command, events: drafts.length } };
      return [{ ...first, data, content: { ...first.content, fingerprint } } as Draft, ...rest];
    }
    const id = first.id ?? newId(now);
    this.connection.run(
      "INSERT INTO recent_sends VALUES (?, ?, ?, ?, ?)",
      ...[id, this.log.head().seq + 1, drafts.length, fingerprint, now],
    );
    this.connection.run(
      "DELETE FROM recent_sends WHERE rowid < (SELECT rowid FROM recent_sends WHERE time > ? ORDER BY rowid LIMIT 1)",
      windowStart(now),
    );
    return [{ ...first, id }, ...rest];
  }
}

function windowStart(now: number): number {
  return now - LIMITS.keylessRepeatSeconds * 1000;
}
