import type Database from "better-sqlite3";
import { errorCode } from "../errors.js";
import { LIMITS } from "../limits.js";
import { monotonicNow, sleep } from "../machine/clock.js";
import { lockHolder } from "../machine/lock-holder.js";
import { explainStoreError, storeIsLocked } from "../store-errors.js";
import { openSqlite, requireSafeSqlite } from "./sqlite.js";

const JOURNAL_SIZE_LIMIT_BYTES = 16 * 1024 * 1024;

/**
 * The delay grows at first, since many processes that retry often take the processor from the one that has the lock.
 * Then it shrinks, so that the longest waiter is the likeliest to get the lock.
 */
function lockRetryMilliseconds(waited: number, patience: number): number {
  return Math.max(3, Math.min(4 + 2 * waited, 64 - waited / 2, patience / 20)) * (0.5 + Math.random());
}

/** One SQLite connection, with cached statements and transactions that wait for locks asynchronously. */
export class Connection {
  private readonly statements = new Map<string, Database.Statement>();
  private lastWrite: Promise<unknown> = Promise.resolve();

  private constructor(readonly database: Database.Database) {}

  static async open(path: string): Promise<Connection> {
    let connection: Connection | undefined;
    try {
      connection = new Connection(await openSqlite(path));
      await connection.configure();
      return connection;
    } catch (error) {
      connection?.close();
      throw explainStoreError(error, path);
    }
  }

  /** Opens a file that may be damaged, and reads whatever of its schema is left. */
  static async openAsItIs(path: string): Promise<Connection> {
    const database = await openSqlite(path);
    database.unsafeMode(true).exec("PRAGMA writable_schema = ON");
    return new Connection(database);
  }

  private configure(): Promise<void> {
    // Many processes may race for the first switch to WAL, so it is retried like any lock.
    return this.whenUnlocked(() => {
      requireSafeSqlite(this.sqliteVersion());
      if (this.value("PRAGMA journal_mode") !== "wal") this.database.pragma("journal_mode = WAL");
      // Without `fullfsync`, a sync on macOS leaves the data in the drive's cache. Other systems ignore it.
      this.database.exec(`
        PRAGMA synchronous = FULL;
        PRAGMA fullfsync = ON;
        PRAGMA secure_delete = ON;
        PRAGMA journal_size_limit = ${JOURNAL_SIZE_LIMIT_BYTES};`);
    });
  }

  sqliteVersion(): string {
    return this.value<string>("SELECT sqlite_version()") as string;
  }

  /** Write a bound limit as `LIMIT +?`: without the plus, SQLite plans the statement again at every call. */
  statement(sql: string): Database.Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.database.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }

  run(sql: string, ...values: unknown[]): number {
    return this.statement(sql).run(...values).changes;
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.statement(sql).all(...values) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: unknown[]): Value | undefined {
    return this.statement(sql)
      .pluck()
      .get(...values) as Value | undefined;
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.statement(sql)
      .pluck()
      .all(...values) as Value[];
  }

  /** Runs `work` on one snapshot. It is synchronous, so that no transaction spans an await. */
  read<Result>(work: () => Result): Promise<Result> {
    return this.whenUnlocked(() => this.transact("BEGIN", work));
  }

  /** Runs `work` under the write lock. This connection's writes keep the order they were asked in, unless one is impatient. */
  write<Result>(work: () => Result, patienceMilliseconds?: number): Promise<Result> {
    if (patienceMilliseconds !== undefined)
      return this.whenUnlocked(() => this.transact("BEGIN IMMEDIATE", work), patienceMilliseconds);
    const askedAt = monotonicNow();
    const written = this.lastWrite.then(() =>
      this.whenUnlocked(() => this.transact("BEGIN IMMEDIATE", work), undefined, askedAt),
    );
    this.lastWrite = written.catch(() => {});
    return written;
  }

  /** A write that a power cut may undo, which spares it the sync. It is for what is not the log. */
  writeIfUnlocked<Result>(work: () => Result, patienceMilliseconds: number): Promise<Result> {
    return this.whenUnlocked(() => {
      this.database.exec("PRAGMA synchronous = NORMAL");
      try {
        return this.transact("BEGIN IMMEDIATE", work);
      } finally {
        this.database.exec("PRAGMA synchronous = FULL");
      }
    }, patienceMilliseconds);
  }

  /** Retries `attempt` for as long as another process holds the lock that it needs. */
  async whenUnlocked<Result>(
    attempt: () => Result,
    patienceMilliseconds: number = LIMITS.lockWaitSeconds * 1000,
    askedAt: number = monotonicNow(),
  ): Promise<Result> {
    const start = monotonicNow();
    for (;;) {
      try {
        return attempt();
      } catch (error) {
        const now = monotonicNow();
        const path = this.database.name;
        if (!errorCode(error).startsWith("SQLITE_BUSY")) throw explainStoreError(error, path);
        if (now - askedAt >= patienceMilliseconds) {
          const holder = patienceMilliseconds > 0 ? lockHolder(path) : undefined;
          throw storeIsLocked(path, patienceMilliseconds / 1000, holder, error);
        }
        await sleep(lockRetryMilliseconds(now - start, patienceMilliseconds));
      }
    }
  }

  /** Inside a transaction, undoes `work` alone if it throws. */
  allOrNothing<Result>(work: () => Result): Result {
    return this.database.transaction(work)();
  }

  private transact<Result>(begin: string, work: () => Result): Result {
    this.run(begin);
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } finally {
      if (this.database.inTransaction) this.run("ROLLBACK");
    }
  }

  close(): void {
    this.database.close();
  }
}
