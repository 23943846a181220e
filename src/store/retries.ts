import { PostbookError, quoted } from "../errors.js";
import type { Connection } from "../events/connection.js";
import type { Draft, LoggedEvent } from "../events/event.js";
import { sha256 } from "../events/hash.js";
import type { LogReader } from "../events/log.js";
import { LIMITS } from "../limits.js";
import { newId } from "../machine/random.js";

/** How a command is recognised when it comes again: by the caller's key, or else by being identical and recent. */
export type Retry = { command: string; fingerprint: string } & (
  | { key: string }
  | { key?: undefined; isRepeatOf(events: LoggedEvent[]): boolean }
);

export function fingerprintOf(actor: string, command: string, input: object): string {
  const fields = Object.entries(input).sort(([left], [right]) => (left < right ? -1 : 1));
  return sha256(JSON.stringify([actor, command, fields])).slice(0, 32);
}

/** Remembers commands and finds them again. Every method runs inside the commit's transaction. */
export class Retries {
  constructor(
    private readonly connection: Connection,
    private readonly log: LogReader,
  ) {}

  /** The events of the earlier command that this one repeats. */
  find(actor: string, retry: Retry, now: number): LoggedEvent[] | undefined {
    if (retry.key !== undefined) return this.findByKey(actor, retry.key, retry);
    // In a shared log, another machine's event may have taken the place that a send was meant for.
    const recent = this.connection.get<{ seq: number; events: number }>(
      `SELECT seq, events FROM recent_sends JOIN events USING (seq, id)
       WHERE fingerprint = ? AND recent_sends.time BETWEEN ? AND ? ORDER BY seq DESC LIMIT 1`,
      ...[retry.fingerprint, windowStart(now) + 1, now + LIMITS.keylessRepeatSeconds * 1000],
    );
    const events = recent && this.log.after(recent.seq - 1, recent.events);
    return events && retry.isRepeatOf(events) ? events : undefined;
  }

  private findByKey(actor: string, key: string, { command, fingerprint }: Retry): LoggedEvent[] | undefined {
    const first = this.log.withRetryKey(actor, key);
    if (!first) return undefined;
    // Once the content is erased there is nothing to compare, and a repeat is the safer reading.
    const storedFingerprint = this.log.content(first.seq)?.fingerprint ?? fingerprint;
    if (first.data.command?.name === command && storedFingerprint === fingerprint) {
      return this.log.after(first.seq - 1, first.data.command.events);
    }
    throw new PostbookError(
      "key_conflict",
      `The retry key ${quoted(key)} was used at ${first.time} with other input, so nothing was stored.`,
      "Repeat the first call exactly to get its outcome, or choose a new key.",
    );
  }

  /** The drafts as they are to be appended, with what `find` needs in order to recognise them. */
  remember(drafts: Draft[], retry: Retry, now: number): Draft[] {
    const [first, ...rest] = drafts as [Draft, ...Draft[]];
    if (retry.key !== undefined) {
      const data = { ...first.data, command: { name: retry.command, events: drafts.length } };
      return [{ ...first, data, content: { ...first.content, fingerprint: retry.fingerprint } } as Draft, ...rest];
    }
    const id = first.id ?? newId(now);
    this.connection.run(
      "INSERT INTO recent_sends VALUES (?, ?, ?, ?, ?)",
      ...[id, this.log.head().seq + 1, drafts.length, retry.fingerprint, now],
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
