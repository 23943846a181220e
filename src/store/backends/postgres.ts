import type { PoolClient, QueryConfig } from "pg";
import schemaSql from "../../../migrations/postgres/0001-log.sql?raw";
import { PostbookError } from "../../errors.js";
import type { EventRecord } from "../../events/record.js";
import { LIMITS } from "../../limits.js";
import { storeIsNewer } from "../../store-errors.js";
import type { PresenceEntry } from "../presence-table.js";
import { PostgresPool } from "./postgres-pool.js";
import { parsePostgresUrl } from "./postgres-url.js";
import { type Cursor, PAGE_BYTES, PAGE_EVENTS, type Page, type RemoteLog } from "./remote-log.js";

const FORMAT = 1;
/** A missed notification delays a listener by at most this long. */
const POLL_MILLISECONDS = 2000;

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

  /** Makes its tables, unless they are there. */
  setUp(): Promise<void> {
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
    });
  }

  async pull({ seq, revision }: Cursor): Promise<Page> {
    const sql = `SELECT ${this.schema}.pull($1, $2, ${PAGE_EVENTS}, ${PAGE_BYTES})`;
    const { format, ...page } = await this.pool.value<Page & { format: number }>("pull", sql, seq, revision);
    if (format > FORMAT) throw storeIsNewer(`format ${format} at ${this.name}`);
    return page;
  }

  append(records: EventRecord[], holdsLock: boolean): Promise<boolean> {
    return this.pool.value("append", `SELECT ${this.schema}.append($1, $2)`, JSON.stringify(records), holdsLock);
  }

  /** The server ends the session of a client that hangs with the lock. */
  lockForAppend(): Promise<() => void> {
    return this.pool.withClient(async (client) => {
      await client.query({
        text: `BEGIN;
          SET LOCAL idle_in_transaction_session_timeout = ${LIMITS.appendLockSeconds * 1000};
          SELECT pg_advisory_xact_lock(hashtext('${this.schema}'), 1)`,
        query_timeout: LIMITS.lockWaitSeconds * 1000,
      } as QueryConfig);
      return () => void client.query("COMMIT").then(() => client.release(), client.release);
    });
  }

  async note(facts: PresenceEntry[]): Promise<void> {
    await this.pool.value("note", `SELECT ${this.schema}.note($1)`, JSON.stringify(facts));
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
