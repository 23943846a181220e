import { dirname } from "node:path";
import { errorCode, PostbookError } from "../../errors.js";
import { ChainFault } from "../../events/chain.js";
import type { LoggedEvent } from "../../events/event.js";
import type { Entry, Head } from "../../events/log.js";
import { entriesAfter, recordsOf } from "../../events/record.js";
import { upcast } from "../../events/upcast.js";
import { LIMITS } from "../../limits.js";
import { monotonicNow, sleep } from "../../machine/clock.js";
import { recordFault } from "../../machine/faults.js";
import { openFile, type StoreFile } from "../file.js";
import type { PresenceEntry } from "../presence-table.js";
import { scrubIfOwed } from "../scrub.js";
import { type Commit, type Committed, Store, type StoreOptions } from "../store.js";
import { appendWithRetry } from "./append-with-retry.js";
import { follow } from "./follow.js";
import type { Cursor, Page, RemoteLog } from "./remote-log.js";

/** A decision takes its time from the backend's last answer, if that is no older than this. */
const FRESH_MILLISECONDS = 1000;

/** A hub's or a database's log, through a SQLite copy. The copy only ever holds what the backend has committed. */
export class Copy extends Store {
  override readonly isShared = true;
  private heard: { serverNow: number; at: number; atByClock: number } | undefined;
  private lastPull: Promise<unknown> = Promise.resolve();
  private nextPull: Promise<void> | undefined;
  private lastCommit: Promise<unknown> = Promise.resolve();
  private following: Promise<void> | undefined;
  private readonly stopper = new AbortController();

  private constructor(
    file: StoreFile,
    options: StoreOptions,
    readonly remote: RemoteLog,
  ) {
    super(file, { ...options, startsEmpty: true });
  }

  static async of(remote: RemoteLog, options: StoreOptions): Promise<Copy> {
    const { connection } = await openFile(options.home.store);
    // What a power cut takes from a copy is fetched again.
    connection.database.pragma("synchronous = NORMAL");
    // What it confirms is at the backend, so a process may go on with a copy that has been deleted.
    return new Copy({ connection, isReplaced: () => false }, options, remote).prepare();
  }

  /** The backend's time, so that a wrong clock on one machine expires nobody's reservation. */
  override now(): number {
    if (this.options.clock || !this.heard) return super.now();
    return Math.floor(this.heard.serverNow + monotonicNow() - this.heard.at);
  }

  /** A pull that is under way may have missed something, so callers share the one that starts after it. */
  override catchUp(purpose?: "export"): Promise<void> {
    if (purpose) return this.pullAll(purpose);
    this.nextPull ??= this.lastPull.then(() => {
      this.nextPull = undefined;
      return this.pullAll();
    });
    this.lastPull = this.nextPull.catch(() => {});
    return this.nextPull;
  }

  private async pullAll(purpose?: "export"): Promise<void> {
    for (let goal: number | undefined; ; ) {
      const [head, revision] = await this.read(() => [this.log.head(), this.presence.revision()] as const);
      const page = await this.pull({ seq: head.seq, revision }, purpose);
      if (page.hash !== head.hash) throw this.diverged(head, page);
      this.heard = { serverNow: page.now, at: monotonicNow(), atByClock: Date.now() };
      if (page.records.length + page.facts.length > 0) {
        const entries = this.checked(head, page);
        this.onArrival(await this.adopt(entries, () => this.presence.keep(page.facts, page.now)));
      }
      const reached = head.seq + page.records.length;
      if (goal !== undefined || reached < page.head) this.options.onCatchUp?.(reached, goal ?? page.head);
      goal ??= page.head;
      if (reached >= goal) break;
    }
    if (!this.options.skipsUpkeep)
      await scrubIfOwed(this.connection).catch((error) =>
        recordFault("scrub", error, dirname(this.options.home.store)),
      );
  }

  /** A connection that was cut while it lay idle fails at once, and a new one may work. */
  private async pull(cursor: Cursor, purpose?: "export"): Promise<Page> {
    const start = monotonicNow();
    return this.remote.pull(cursor, purpose).catch((error) => {
      if (errorCode(error) !== "store_unavailable" || monotonicNow() - start > FRESH_MILLISECONDS) throw error;
      return this.remote.pull(cursor, purpose);
    });
  }

  private checked(head: Head, { records }: Page): Entry[] {
    try {
      return entriesAfter(head, records);
    } catch (cause) {
      if (!(cause instanceof ChainFault)) throw cause;
      throw new PostbookError(
        "store_damaged",
        `The log at ${this.remote.name} is damaged. ${cause.message}`,
        "Restore it from a backup.",
      );
    }
  }

  private diverged({ seq }: Head, { head }: Page): PostbookError {
    const evidence = head < seq ? `it ends at event ${head}, and the copy at ${seq}` : `event ${seq} differs`;
    return new PostbookError(
      "store_diverged",
      `The log at ${this.remote.name} is not the one that this machine has a copy of: ${evidence}.`,
      "If it was restored or replaced on purpose, `postbook backend reset` sets the copy aside and starts a new one.",
    );
  }

  /** Another process of this machine may have stored some of them already. Returns the rest. */
  private async adopt(entries: Entry[], alongside?: () => void): Promise<LoggedEvent[]> {
    const events = await this.write(() => {
      alongside?.();
      const { seq } = this.log.head();
      return this.absorb(entries.filter(({ event }) => event.seq > seq));
    });
    if (events.length > 0) this.doorbell.ring();
    return events;
  }

  protected override listen(onChange: () => void): () => void {
    this.following ??= follow(this, this.remote, this.stopper.signal);
    return super.listen(onChange);
  }

  protected override decideAndAppend(commit: Commit): Promise<Committed> {
    const committed = this.lastCommit.then(() => this.commitOrQueue(commit));
    this.lastCommit = committed.catch(() => {});
    return committed;
  }

  /** Most writes meet no rival, and take one round trip. One that does waits for the lock and decides again. */
  private async commitOrQueue(commit: Commit): Promise<Committed> {
    // The monotonic clock stands still while a laptop sleeps.
    if (!this.heard || Math.abs(Date.now() - this.heard.atByClock) > FRESH_MILLISECONDS) await this.catchUp();
    const deadline = monotonicNow() + LIMITS.lockWaitSeconds * 1000;
    let committed = await this.attempt(commit, false);
    while (!committed && monotonicNow() < deadline) {
      const unlock = await this.lockForAppend();
      try {
        await this.catchUp();
        committed = await this.attempt(commit, true);
      } finally {
        unlock();
      }
      if (!committed) await sleep(Math.random() * 10);
    }
    if (committed) return committed;
    throw new PostbookError(
      "store_unavailable",
      `Other writers have kept the log at ${this.remote.name} busy for ${LIMITS.lockWaitSeconds} s. Nothing was stored.`,
      "Try again.",
    );
  }

  private async attempt(commit: Commit, holdsLock: boolean): Promise<Committed | undefined> {
    const { head, entries, earlier } = await this.write(() => {
      const plan = { head: this.log.head(), ...this.plan(commit) };
      this.rehearse(plan.entries ?? []);
      return plan;
    }, commit.patienceMilliseconds);
    if (earlier) return { events: earlier, duplicate: true };
    if (entries.length > 0 && !(await this.append(head, entries, holdsLock))) return undefined;
    return { events: entries.map(({ event }) => upcast(event)), duplicate: false };
  }

  /** Every machine would pass over a malformed event, so it must be refused here first. */
  private rehearse(entries: Entry[], purpose?: "import"): void {
    if (entries.length === 0) return;
    this.connection.run("SAVEPOINT rehearsal");
    this.admit(entries, purpose);
    this.connection.run("ROLLBACK TO rehearsal");
  }

  private async append(head: Head, entries: Entry[], holdsLock: boolean, purpose?: "import"): Promise<boolean> {
    if (!(await appendWithRetry(this.remote, recordsOf(entries, head.hash), holdsLock, purpose))) return false;
    await this.adopt(entries).catch((cause) => {
      throw new PostbookError(
        "store_unavailable",
        `It is stored at ${this.remote.name}, but this machine's copy could not take it.`,
        "Do not repeat it. `postbook doctor` says what is wrong here.",
        { cause },
      );
    });
    return true;
  }

  override async accept(head: Head, entries: Entry[], holdsLock: boolean, purpose?: "import"): Promise<boolean> {
    const isPossible = (): boolean => {
      if (this.log.head().hash !== head.hash) return this.holds(entries);
      this.rehearse(entries, purpose);
      return true;
    };
    if (await this.read(() => this.log.head().seq < head.seq)) await this.catchUp();
    return (await this.write(isPossible)) && this.append(head, entries, holdsLock, purpose);
  }

  override lockForAppend(): Promise<() => void> {
    return this.remote.lockForAppend();
  }

  override async note(facts: () => PresenceEntry[]): Promise<void> {
    await this.remote.note(await this.read(facts));
    await this.catchUp();
  }

  override async close(): Promise<void> {
    this.stopper.abort();
    await this.following;
    await this.lastPull;
    await this.remote.close();
    await super.close();
  }
}
