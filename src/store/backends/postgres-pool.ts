import type { Pool, PoolClient } from "pg";
import { errorCode, PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import type { PostgresUrl } from "./postgres-url.js";
import { unreachable } from "./remote-log.js";

/** One listens, one holds the lock, and the others ask. */
const MOST_CONNECTIONS = 5;

/** Connections to whichever of a database's hosts is the primary. */
export class PostgresPool {
  private primary: Promise<Pool> | undefined;

  constructor(private readonly url: PostgresUrl) {}

  private async findPrimary(): Promise<Pool> {
    const { default: pg } = await import("pg");
    let failure: unknown;
    for (const connectionString of this.url.candidates) {
      const pool = new pg.Pool({
        connectionString,
        max: MOST_CONNECTIONS,
        application_name: "postbook",
        connectionTimeoutMillis: LIMITS.backendSeconds * 1000,
        query_timeout: LIMITS.backendSeconds * 1000,
        keepAlive: true,
        allowExitOnIdle: true,
      });
      // A connection that breaks while it is idle is dropped, and one in use fails its next query.
      pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
      try {
        const { rows } = await pool.query("SELECT pg_is_in_recovery() AS is_standby");
        if (!rows[0].is_standby) return pool;
        failure = new Error("it is a standby, and no host is the primary");
      } catch (error) {
        failure = error;
      }
      await pool.end();
    }
    throw failure;
  }

  /** Runs `work` on a connection, which it has to release. After a failure the primary is looked for again. */
  async withClient<Result>(work: (client: PoolClient) => Promise<Result>): Promise<Result> {
    this.primary ??= this.findPrimary();
    const { primary } = this;
    let client: PoolClient | undefined;
    try {
      client = await (await primary).connect();
      return await work(client);
    } catch (error) {
      client?.release(true);
      if (this.primary === primary) void this.close();
      throw this.explain(error);
    }
  }

  /** The first column of the first row. A named statement is planned once for each connection. */
  value<Value>(name: string, text: string, ...values: unknown[]): Promise<Value> {
    return this.withClient(async (client) => {
      const { rows } = await client.query({ name, text, values, rowMode: "array" });
      client.release();
      return rows[0]?.[0];
    });
  }

  private explain(cause: unknown): PostbookError {
    if (cause instanceof PostbookError) return cause;
    const { name } = this.url;
    const code = errorCode(cause);
    const said = (cause as Error).message;
    if (/^(28|42501|3D000)/.test(code) || said.startsWith("SASL")) {
      const hint = "Check the user, the password and the database, and give them to `postbook backend set`.";
      return new PostbookError("unauthorized", `The backend ${name} refuses this machine: ${said}.`, hint);
    }
    if (/^(3F000|42P01|42883)$/.test(code)) {
      const hint = "Restore it, or begin a new log there with `postbook backend set` and `postbook backend reset`.";
      return new PostbookError("store_diverged", `The backend ${name} no longer holds a Postbook log.`, hint);
    }
    return unreachable(name, cause);
  }

  async close(): Promise<void> {
    const { primary } = this;
    this.primary = undefined;
    await primary?.then((pool) => pool.end()).catch(() => {});
  }
}
