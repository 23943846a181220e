import { errorCode } from "../errors.js";
import { SYSTEM } from "../events/catalog.js";
import type { Connection } from "../events/connection.js";
import { Doorbell } from "../events/doorbell.js";
import type { Draft, LoggedEvent } from "../events/event.js";
import { Feed } from "../events/feed.js";
import { type Entry, type Head, Log, type LogReader } from "../events/log.js";
import { checkFormat } from "../events/migrations.js";
import { upcast } from "../events/upcast.js";
import { LIMITS } from "../limits.js";
import type { Home } from "../machine/home.js";
import * as accounts from "../projections/accounts.js";
import { PROJECTIONS } from "../projections/catalog.js";
import { faultsIn } from "../projections/passed-over.js";
import { project } from "../projections/runner/project.js";
import { refuseMalformed, screen } from "../projections/runner/screen.js";
import { Tables } from "../projections/runner/tables.js";
import { isNewer, notAllowed, requireAllowed } from "../projections/upgrades.js";
import { logIsDamaged, storeIsReplaced } from "../store-errors.js";
import { openFile, type StoreFile } from "./file.js";
import { type PresenceEntry, PresenceTable } from "./presence-table.js";
import { idleOutcome, Retries, type Retry } from "./retries.js";
import { bringUpToDate, versionCheck } from "./upkeep.js";

export interface Commit {
  actor: string;
  session: string | null;
  retry?: Retry | undefined;
  decide(now: number): Draft[];
  /** How long to wait for the lock, where that is less than usual. */
  patienceMilliseconds?: number | undefined;
}

export interface Committed {
  events: LoggedEvent[];
  /** The events are those of an earlier call, and nothing was appended. */
  duplicate: boolean;
}

/** What a commit is to append, or the events of the earlier call that it repeats. */
export type Plan = { entries: Entry[]; earlier?: undefined } | { entries?: undefined; earlier: LoggedEvent[] };

export interface StoreOptions {
  home: Pick<Home, "store" | "doorbell">;
  /** Milliseconds since 1970. Tests pass their own. */
  clock?: (() => number) | undefined;
  skipsUpkeep?: boolean | undefined;
  /** Its first event may yet come from elsewhere, so the log is begun only by its first commit. */
  startsEmpty?: boolean | undefined;
  /** Told after each page while a copy is more than a page behind its backend. */
  onCatchUp?: ((done: number, total: number) => void) | undefined;
}

/** The SQLite backend: the log and its projections in one file, changed together or not at all. */
export class Store {
  /** Whether the log lives elsewhere, and this file is only a copy of it. */
  readonly isShared: boolean = false;
  readonly connection: Connection;
  readonly isReplaced: StoreFile["isReplaced"];
  readonly log: LogReader;
  readonly tables: Tables;
  readonly presence: PresenceTable;
  readonly feed: Feed;
  /** Told of events that another machine has decided on, as they are stored here. */
  onArrival: (events: LoggedEvent[]) => void = () => {};
  protected readonly doorbell: Doorbell;
  private readonly writer: Log;
  private readonly retries: Retries;
  private readonly checkVersions: () => void;
  private isKnownToHaveBegun = false;

  protected constructor(
    { connection, isReplaced }: StoreFile,
    protected readonly options: StoreOptions,
  ) {
    this.connection = connection;
    this.isReplaced = isReplaced;
    this.tables = new Tables(connection);
    this.writer = new Log(connection, faultsIn(this.tables));
    this.log = this.writer;
    this.presence = new PresenceTable(connection);
    this.doorbell = new Doorbell(options.home.doorbell);
    this.feed = new Feed(connection, this.log, (onChange) => this.listen(onChange));
    this.checkVersions = versionCheck(connection);
    this.retries = new Retries(connection, this.log, this.presence);
  }

  static async open(options: StoreOptions): Promise<Store> {
    return new Store(await openFile(options.home.store), options).prepare();
  }

  protected async prepare(): Promise<this> {
    const { connection, options } = this;
    try {
      // Every read checks the versions anyway, so only a new store needs any work from a process that skips upkeep.
      if (options.skipsUpkeep && (await connection.read(() => checkFormat(connection) > 0 && this.hasBegun())))
        return this;
      await this.bringUpToDate();
      return this;
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  private bringUpToDate(): Promise<void> {
    return bringUpToDate(this.tables, this.log, () => {
      if (!this.options.startsEmpty) this.appendOwn(this.plan(this.beginning).entries ?? []);
    });
  }

  private hasBegun(): boolean {
    try {
      this.isKnownToHaveBegun ||= this.log.head().seq > 0;
    } catch (error) {
      const path = this.options.home.store;
      throw errorCode(error) === "SQLITE_CORRUPT" ? logIsDamaged(`The log in ${path} is damaged.`, path, error) : error;
    }
    return this.isKnownToHaveBegun;
  }

  private readonly beginning: Commit = {
    actor: SYSTEM,
    session: null,
    decide: () => (this.log.head().seq > 0 ? [] : [{ type: "log.created", data: {} }]),
  };

  now(): number {
    return (this.options.clock ?? Date.now)();
  }

  /** After this, a read sees all that was confirmed before it. The log's own file always does. */
  async catchUp(_purpose?: "export"): Promise<void> {}

  protected listen(onChange: () => void): () => void {
    return this.doorbell.listen(onChange);
  }

  read<Result>(work: () => Result): Promise<Result> {
    return this.whenCurrent((checked) => this.connection.read(checked), work);
  }

  /** Nothing is confirmed into a file that is no longer the store. */
  protected async write<Result>(work: () => Result, patienceMilliseconds?: number): Promise<Result> {
    const result = await this.whenCurrent((checked) => this.connection.write(checked, patienceMilliseconds), work);
    if (this.isReplaced()) throw storeIsReplaced(this.options.home.store);
    return result;
  }

  /** A repair may take a projection away, and a running process then waits until that is rebuilt. */
  private whenCurrent<Result>(transact: (work: () => Result) => Promise<Result>, work: () => Result): Promise<Result> {
    const checked = (): Result => {
      this.checkVersions();
      return work();
    };
    return transact(checked).catch(async (error) => {
      if (errorCode(error) !== "store_outdated" || this.options.skipsUpkeep) throw error;
      await this.bringUpToDate();
      return transact(checked);
    });
  }

  async commit(commit: Commit): Promise<Committed> {
    if (this.options.startsEmpty && !(await this.read(() => this.hasBegun())))
      await this.decideAndAppend(this.beginning);
    const committed = await this.decideAndAppend(commit);
    const { actor, retry } = commit;
    // With no event to keep the key, a retry would be decided afresh, on whatever has happened since.
    if (retry?.key !== undefined && committed.events.length === 0 && !committed.duplicate)
      await this.note(() => [idleOutcome(actor, retry, this.now())], LIMITS.lockWaitSeconds * 1000);
    return committed;
  }

  /** The one write path: lock, look up the retry, decide, append, project, commit, notify. */
  protected async decideAndAppend(commit: Commit): Promise<Committed> {
    const committed = await this.write((): Committed => {
      const { entries, earlier } = this.plan(commit);
      return { events: earlier ?? this.appendOwn(entries), duplicate: earlier !== undefined };
    }, commit.patienceMilliseconds);
    if (committed.events.length > 0 && !committed.duplicate) this.doorbell.ring();
    return committed;
  }

  protected plan({ actor, session, retry, decide }: Commit): Plan {
    const now = this.now();
    const earlier = retry && this.retries.find(actor, retry, now);
    if (earlier) return { earlier };
    const drafts = decide(now);
    if (drafts.some(isNewer) && this.isReadByOthers()) requireAllowed(drafts, this.tables);
    const remembered = retry && drafts.length > 0 ? this.retries.remember(actor, drafts, retry, now) : drafts;
    return { entries: this.log.chain(remembered, { now, actor, session, retryKey: retry?.key }) };
  }

  /** Whether other machines keep copies of this log, with whatever release each has. */
  isReadByOthers(): boolean {
    return this.isShared || !!this.options.startsEmpty || accounts.all(this.tables).some(({ log }) => log === "own");
  }

  /** False for a new type of event, in a shared log that has not been upgraded. */
  mayWrite(type: string): boolean {
    return !this.isReadByOthers() || !notAllowed(this.tables).some((newer) => newer.type === type);
  }

  private appendOwn(entries: Entry[]): LoggedEvent[] {
    return entries.map((entry) => {
      // Projections get what a replay would read, not the draft.
      const event = upcast(entry.event);
      this.take(event, entry);
      return event;
    });
  }

  private take(event: LoggedEvent, entry: Entry): void {
    this.writer.insert(entry);
    project(PROJECTIONS, [event], this.tables, this.log);
    if (event.type === "content.redacted") for (const seq of event.data.seqs) this.writer.erase(seq);
  }

  /** Appends and projects events from elsewhere, inside the caller's transaction. It keeps a malformed one, and passes over it. */
  absorb(entries: Entry[]): LoggedEvent[] {
    const { tables, log } = this;
    return entries.length === 0
      ? []
      : screen(entries, { tables, log, take: (event, entry) => this.take(event, entry) });
  }

  /** The same for events that can still be refused. Only an import brings those that a log has held already. */
  protected admit(entries: Entry[], purpose?: "import"): LoggedEvent[] {
    const events = this.absorb(entries);
    if (!purpose) refuseMalformed(events, entries);
    return events;
  }

  /** Appends what another machine has decided, if the log still ends where it did then. True also if it did so before. */
  async accept(head: Head, entries: Entry[], _holdsLock: boolean, purpose?: "import"): Promise<boolean> {
    const events = await this.write(() =>
      this.log.head().hash === head.hash ? this.admit(entries, purpose) : undefined,
    );
    if (!events) return this.read(() => this.holds(entries));
    this.doorbell.ring();
    this.onArrival(events);
    return true;
  }

  protected holds(entries: Entry[]): boolean {
    return entries.slice(-1).every(({ event }) => this.log.hashAt(event.seq) === event.hash);
  }

  /** Keeps other machines from appending until it is ended. Those of a file all come through its hub. */
  async lockForAppend(): Promise<() => void> {
    return () => {};
  }

  /** Writes nothing new, and fails as a real write would. */
  async probe(): Promise<void> {
    await this.connection.write(() => this.connection.run("UPDATE replay_lease SET generation = generation"));
  }

  note(facts: () => PresenceEntry[], patienceMilliseconds: number): Promise<void> {
    return this.connection.writeIfUnlocked(() => this.presence.add(facts(), this.now()), patienceMilliseconds);
  }

  async close(): Promise<void> {
    this.feed.close();
    this.doorbell.close();
    this.connection.close();
  }
}
