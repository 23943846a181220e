import { PostbookError } from "../errors.js";
import { SYSTEM } from "../events/catalog.js";
import { Connection } from "../events/connection.js";
import { Doorbell } from "../events/doorbell.js";
import { type Draft, type LoggedEvent, ofType, type StoredEvent } from "../events/event.js";
import { Feed } from "../events/feed.js";
import { Log, type LogReader, type Stamp, type StoredContent } from "../events/log.js";
import { checkFormat, MIGRATIONS, migrate } from "../events/migrations.js";
import { upcast } from "../events/upcast.js";
import { PROJECTIONS } from "../projections/catalog.js";
import { createTables, project } from "../projections/runner/project.js";
import type { Projection } from "../projections/runner/projection.js";
import { replay } from "../projections/runner/replay.js";
import { Tables } from "../projections/runner/tables.js";
import { outdatedProjections, projectionsToRebuild, recordVersions } from "../projections/runner/versions.js";
import type { Home } from "./home.js";
import { Retries, type Retry } from "./retries.js";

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

export interface StoreOptions {
  home: Home;
  clock: () => number;
  isHurried?: boolean | undefined;
  /** Its events all come from another copy of the log, so it does not begin one. */
  isCopy?: boolean;
}

/** The SQLite backend: the log and its projections in one file, changed together or not at all. */
export class Store {
  readonly log: LogReader;
  readonly tables: Tables;
  readonly feed: Feed;
  private readonly writer: Log;
  private readonly doorbell: Doorbell;
  private readonly retries: Retries;
  private checkedDataVersion: number | undefined;

  private constructor(
    readonly connection: Connection,
    private readonly options: StoreOptions,
  ) {
    this.writer = new Log(connection);
    this.log = this.writer;
    this.tables = new Tables(connection);
    this.doorbell = new Doorbell(options.home.doorbell);
    this.feed = new Feed(connection, this.log, this.doorbell);
    this.retries = new Retries(connection, this.log);
  }

  static async open(options: StoreOptions): Promise<Store> {
    const store = new Store(await Connection.open(options.home.store), options);
    try {
      // Every read checks the versions anyway, so only a new store needs any work from a hurried process.
      if (options.isHurried && (await store.connection.read(() => store.hasBegun()))) return store;
      await migrate(store.connection);
      await store.bringProjectionsUpToDate();
      return store;
    } catch (error) {
      store.close();
      throw error;
    }
  }

  private hasBegun(): boolean {
    return checkFormat(this.connection) > 0 && this.log.head().seq > 0;
  }

  private async bringProjectionsUpToDate(): Promise<void> {
    const { connection, log } = this;
    const choose = (): Projection[] => projectionsToRebuild(connection, PROJECTIONS);
    const isCurrent = (): Promise<boolean> => connection.read(() => choose().length === 0);
    if (await isCurrent()) return;
    await connection.write(() => {
      if (log.head().seq > 0 || connection.value("SELECT count(*) FROM projection_versions")) return;
      createTables(PROJECTIONS, this.tables);
      recordVersions(connection, PROJECTIONS);
      if (this.options.isCopy) return;
      this.append([{ type: "log.created", data: {} }], { now: this.options.clock(), actor: SYSTEM, session: null });
    });
    if (!(await isCurrent())) await replay({ connection, log, choose });
  }

  /** A process may outlive an upgrade, and must then neither misread the store nor write to it. */
  private checkVersions(): void {
    // This number changes whenever another connection commits.
    const dataVersion = this.connection.value<number>("PRAGMA data_version");
    if (dataVersion === this.checkedDataVersion) return;
    const isMigrated = checkFormat(this.connection) === MIGRATIONS.length;
    const [outdated] = outdatedProjections(this.connection, PROJECTIONS);
    this.checkedDataVersion = outdated || !isMigrated ? undefined : dataVersion;
    if (this.checkedDataVersion !== undefined) return;
    throw new PostbookError(
      "store_outdated",
      `The ${outdated ? `${outdated.name} projection` : "store's format"} is out of date.`,
      "Run `postbook replay`.",
    );
  }

  read<Result>(work: () => Result): Promise<Result> {
    return this.connection.read(() => {
      this.checkVersions();
      return work();
    });
  }

  /** The one write path: lock, look up the retry, decide, append, project, commit, notify. */
  async commit({ actor, session, retry, decide }: Commit): Promise<Committed> {
    const committed = await this.connection.write((): Committed => {
      this.checkVersions();
      const now = this.options.clock();
      const earlier = retry && this.retries.find(actor, retry, now);
      if (earlier) return { events: earlier, duplicate: true };

      const drafts = decide(now);
      if (drafts.length === 0) return { events: [], duplicate: false };
      const remembered = retry ? this.retries.remember(drafts, retry, now) : drafts;
      return { events: this.append(remembered, { now, actor, session, retryKey: retry?.key }), duplicate: false };
    });
    if (committed.events.length > 0 && !committed.duplicate) this.doorbell.ring();
    return committed;
  }

  private append(drafts: Draft[], stamp: Stamp): LoggedEvent[] {
    const events = this.writer.append(drafts, stamp);
    this.absorb(events);
    return events;
  }

  /** Adds an event from another copy of the log, inside the caller's transaction. */
  adopt(event: StoredEvent, content: StoredContent | undefined): void {
    this.writer.insert(event, content);
    this.absorb([upcast(event)]);
  }

  private absorb(events: LoggedEvent[]): void {
    project(PROJECTIONS, events, this.tables, this.log);
    for (const seq of ofType(events, "content.redacted").flatMap(({ data }) => data.seqs)) this.writer.erase(seq);
  }

  close(): void {
    this.feed.close();
    this.doorbell.close();
    this.connection.close();
  }
}
