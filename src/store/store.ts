import { SYSTEM } from "../events/catalog.js";
import { Connection } from "../events/connection.js";
import { Doorbell } from "../events/doorbell.js";
import type { Draft, LoggedEvent } from "../events/event.js";
import { Feed } from "../events/feed.js";
import { type Entry, type Head, Log, type LogReader } from "../events/log.js";
import { checkFormat } from "../events/migrations.js";
import { upcast } from "../events/upcast.js";
import type { Home } from "../machine/home.js";
import * as accounts from "../projections/accounts.js";
import { PROJECTIONS } from "../projections/catalog.js";
import { project } from "../projections/runner/project.js";
import { Tables } from "../projections/runner/tables.js";
import { isNewer, requireAllowed } from "../projections/upgrades.js";
import { type PresenceEntry, PresenceTable } from "./presence-table.js";
import { Retries, type Retry } from "./retries.js";
import { bringUpToDate, versionCheck } from "./upkeep.js";

export interface Commit {
  actor: string;
  session: string | null;
  retry?: Retry | undefined;
  decide(now: number): Draft[];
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
}

/** The SQLite backend: the log and its projections in one file, changed together or not at all. */
export class Store {
  /** Whether the log lives elsewhere, and this file is only a copy of it. */
  readonly isShared: boolean = false;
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
    readonly connection: Connection,
    protected readonly options: StoreOptions,
  ) {
    this.writer = new Log(connection);
    this.log = this.writer;
    this.tables = new Tables(connection);
    this.presence = new PresenceTable(connection);
    this.doorbell = new Doorbell(options.home.doorbell);
    this.feed = new Feed(connection, this.log, (onChange) => this.listen(onChange));
    this.checkVersions = versionCheck(connection);
    this.retries = new Retries(connection, this.log);
  }

  static async open(options: StoreOptions): Promise<Store> {
    return new Store(await Connection.open(options.home.store), options).prepare();
  }

  protected async prepare(): Promise<this> {
    const { connection, log, options } = this;
    try {
      // Every read checks the versions anyway, so only a new store needs any work from a process that skips upkeep.
      if (options.skipsUpkeep && (await connection.read(() => checkFormat(connection) > 0 && this.hasBegun())))
        return this;
      await bringUpToDate(this.tables, log, () => {
        if (!options.startsEmpty) this.absorb(this.plan(this.beginning).entries ?? []);
      });
      return this;
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  private hasBegun(): boolean {
    this.isKnownToHaveBegun ||= this.log.head().seq > 0;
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
    return this.connection.read(() => {
      this.checkVersions();
      return work();
    });
  }

  protected write<Result>(work: () => Result): Promise<Result> {
    return this.connection.write(() => {
      this.checkVersions();
      return work();
    });
  }

  async commit(commit: Commit): Promise<Committed> {
    if (this.options.startsEmpty && !(await this.read(() => this.hasBegun())))
      await this.decideAndAppend(this.beginning);
    return this.decideAndAppend(commit);
  }

  /** The one write path: lock, look up the retry, decide, append, project, commit, notify. */
  protected async decideAndAppend(commit: Commit): Promise<Committed> {
    const committed = await this.write((): Committed => {
      const { entries, earlier } = this.plan(commit);
      return { events: earlier ?? this.absorb(entries), duplicate: earlier !== undefined };
    });
    if (committed.events.length > 0 && !committed.duplicate) this.doorbell.ring();
    return committed;
  }

  protected plan({ actor, session, retry, decide }: Commit): Plan {
    const now = this.now();
    const earlier = retry && this.retries.find(actor, retry, now);
    if (earlier) return { earlier };
    const drafts = decide(now);
    if (drafts.some(isNewer) && this.isReadByOthers()) requireAllowed(drafts, this.tables);
    const remembered = retry && drafts.length > 0 ? this.retries.remember(drafts, retry, now) : drafts;
    return { entries: this.log.chain(remembered, { now, actor, session, retryKey: retry?.key }) };
  }

  /** Whether other machines keep copies of this log, with whatever release each has. */
  isReadByOthers(): boolean {
    return this.isShared || !!this.options.startsEmpty || accounts.all(this.tables).some(({ log }) => log === "own");
  }

  /** Appends and projects, inside the caller's transaction. */
  absorb(entries: Entry[]): LoggedEvent[] {
    return entries.map((entry) => {
      this.writer.insert(entry);
      // Projections get what a replay would read, not the draft.
      const event = upcast(entry.event);
      project(PROJECTIONS, [event], this.tables, this.log);
      if (event.type === "content.redacted") for (const seq of event.data.seqs) this.writer.erase(seq);
      return event;
    });
  }

  /** Appends what another machine has decided, if the log still ends where it did then. True also if it did so before. */
  async accept(head: Head, entries: Entry[], _holdsLock: boolean): Promise<boolean> {
    const events = await this.write(() => (this.log.head().hash === head.hash ? this.absorb(entries) : undefined));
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
