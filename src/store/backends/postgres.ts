import type { PoolClient } from "pg";
import schemaSql from "../../../migrations/postgres/0001-log.sql?raw";
import { errorCode, PostbookError } from "../../errors.js";
import type { EventRecord } from "../../events/record.js";
import { LIMITS } from "../../limits.js";
import { monotonicNow } from "../../machine/clock.js";
import { storeIsNewer } from "../../store-errors.js";
import type { PresenceEntry } from "../presence-table.js";
import { PostgresPool } from "./postgres-pool.js";
import type { Tls } from "./postgres-tls.js";
import { parsePostgresUrl } from "./postgres-url.js";
import { type Cursor, PAGE_BYTES, PAGE_EVENTS, type Page, type RemoteLog, unreachable } from "./remote-log.js";

const FORMAT = 1;
/** A missed notification delays a listener by at most this long. */
const POLL_MILLISECONDS = 2000;
/** Behind a pooler, those who wait can take up every connection, and the holder needs one to write. So they let go in between. */
const LOCK_TRY_MILLISECONDS = 250;
const LOCK_NOT_AVAILABLE = "55P03";
const RIGHTS_TO_WRITE = [
  "events INSERT",
  "contents INSERT",
  "state UPDATE",
  "presence INSERT",
  "presence UPDATE",
  "presence DELETE",
];

/** A log in one schema of a PostgreSQL database. Its rules are the functions in migrations/postgres. */
export class PostgresLog implements RemoteLog {
  readonly name: string;
  private readonly pool: PostgresPool;
  private listener: PoolClient | undefined;
  private notifiedSeq = 0;
  private wake = (): void => {};

  /** `schema` is never a user's text. */
  constructor(
    url: string,
    private readonly schema: string = "postbook",
  ) {
    const parsed = parsePostgresUrl(url);
    this.name = parsed.name;
    this.pool = new PostgresPool(parsed);
  }

  /** Makes its tables, unless they are there. Gives the way in which it has connected. */
  setUp(): Promise<Tls> {
    return this.pool.withClient(async (client) => {
      await client.query(
        `BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext('${this.schema}'), 2)`,
      );
      const { rows } = await client.query(
        "SELECT current_setting('server_encoding') AS encoding, EXISTS (SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'state') AS is_there",
        [this.schema],
      );
      if (rows[0].encoding !== "UTF8") {
        const hint = "Make one with `createdb --encoding UTF8 --template template0`.";
        throw new PostbookError(
          "invalid_input",
          `${this.name} is encoded in ${rows[0].encoding}, and not in UTF8.`,
          hint,
        );
      }
      if (!rows[0].is_there) await client.query(schemaSql.replaceAll("{schema}", this.schema));
      await client.query("COMMIT");
      client.release();
      return this.pool.tls;
    });
  }

  /** Fails unless this user can read the log, in this release. */
  async mayWrite(): Promise<boolean> {
    await this.pull({ seq: 0, revision: 0 });
    return this.pool.value(
      `SELECT bool_and(has_table_privilege($1 || '.' || split_part(need, ' ', 1), split_part(need, ' ', 2))) FROM unnest($2::text[]) AS need`,
      this.schema,
      RIGHTS_TO_WRITE,
    );
  }

  async pull({ seq, revision }: Cursor): Promise<Page> {
    const sql = `SELECT ${this.schema}.pull($1, $2, ${PAGE_EVENTS}, ${PAGE_BYTES})`;
    const { format, ...page } = await this.pool.value<Page & { format: number }>(sql, seq, revision);
    if (format > FORMAT) throw storeIsNewer(`format ${format} at ${this.name}`);
    return page;
  }

  append(records: EventRecord[], holdsLock: boolean): Promise<boolean> {
    return this.pool.value(`SELECT ${this.schema}.append($1, $2)`, JSON.stringify(records), holdsLock);
  }

  async lockForAppend(): Promise<() => void> {
    const deadline = monotonicNow() + LIMITS.lockWaitSeconds * 1000;
    while (monotonicNow() < deadline) {
      const unlock = await this.pool.withClient((client) => this.waitForLock(client));
      if (unlock) return unlock;
    }
    throw unreachable(this.name, new Error(`its lock has been taken for ${LIMITS.lockWaitSeconds} s`));
  }

  /** The server ends the session of a client that hangs with the lock. */
  private async waitForLock(client: PoolClient): Promise<(() => void) | undefined> {
    const unlock = (): void => void client.query("COMMIT").then(() => client.release(), client.release);
    try {
      await client.query(`BEGIN;
        SET LOCAL idle_in_transaction_session_timeout = ${LIMITS.appendLockSeconds * 1000};
        SET LOCAL lock_timeout = ${LOCK_TRY_MILLISECONDS};
        SELECT pg_advisory_xact_lock(hashtext('${this.schema}'), 1)`);
      return unlock;
    } catch (error) {
      if (errorCode(error) !== LOCK_NOT_AVAILABLE) throw error;
      unlock();
      return undefined;
    }
  }

  async note(facts: PresenceEntry[]): Promise<void> {
    await this.pool.value(`SELECT ${this.schema}.note($1)`, JSON.stringify(facts));
  }

  async changed(after: number, signal: AbortSignal): Promise<void> {
    // What was committed before it listened has not been announced.
    if (!this.listener) return this.listen();
    if (this.notifiedSeq <= after && !signal.aborted) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(() => this.wake(), POLL_MILLISECONDS);
        this.wake = (): void => {
          clearTimeout(timer);
          signal.removeEventListener("abort", this.wake);
          resolve();
        };
        signal.addEventListener("abort", this.wake);
      });
    }
    this.notifiedSeq = 0;
  }

  private listen(): Promise<void> {
    return this.pool.withClient(async (client) => {
      await client.query(`LISTEN ${this.schema}`);
      this.listener = client;
      client.on("notification", ({ payload }) => {
        this.notifiedSeq = Number(payload);
        this.wake();
      });
      client.once("error", () => this.stopListening(client));
    });
  }

  private stopListening(client: PoolClient | undefined): void {
    if (client !== this.listener) return;
    this.listener = undefined;
    client?.release(true);
    this.wake();
  }

  close(): Promise<void> {
    this.stopListening(this.listener);
    return this.pool.close();
  }
}
