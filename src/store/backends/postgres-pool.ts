import type { Pool, PoolClient } from "pg";
import { errorCode, PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { clientFor } from "./postgres-client.js";
import { isTlsFailure, type Tls, waysOf } from "./postgres-tls.js";
import type { PostgresUrl } from "./postgres-url.js";
import { unreachable } from "./remote-log.js";

/** One listens, one holds the lock, and the others ask. */
const MOST_CONNECTIONS = 5;

async function connectToPrimary(candidate: string, tls: Tls, url: PostgresUrl): Promise<Pool> {
  const { default: pg } = await import("pg");
  const pool = new pg.Pool({
    Client: await clientFor(candidate, tls, url),
    max: MOST_CONNECTIONS,
    connectionTimeoutMillis: LIMITS.backendSeconds * 1000,
    allowExitOnIdle: true,
  });
  // A connection that breaks while it is idle is dropped, and one in use fails its next query.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  try {
    const { rows } = await pool.query("SELECT pg_is_in_recovery() AS is_standby");
    if (rows[0].is_standby) throw new Error("it is a standby, and no host is the primary");
    return pool;
  } catch (error) {
    await pool.end();
    throw error;
  }
}

/** Connections to whichever of a database's hosts is the primary. */
export class PostgresPool {
  /** The way in which the primary was last reached. */
  tls: Tls = false;
  private primary: Promise<Pool> | undefined;

  constructor(private readonly url: PostgresUrl) {}

  private async findPrimary(): Promise<Pool> {
    let failure: unknown;
    const allowed = waysOf(this.url.parameters);
    // Only TLS has a channel to bind to.
    const ways = this.url.login?.requiresBinding && allowed.length > 1 ? allowed.filter(Boolean) : allowed;
    for (const candidate of this.url.candidates) {
      for (const tls of ways) {
        try {
          const pool = await connectToPrimary(candidate, tls, this.url);
          this.tls = tls;
          return pool;
        } catch (error) {
          // A server without TLS has given its real reason at the plain attempt.
          if (!failure || !/does not support SSL/.test((error as Error).message)) failure = error;
          if (!isTlsFailure(error)) break;
        }
      }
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

  /** The first column of the first row. The statement has no name, which PgBouncer would lose between transactions. */
  value<Value>(text: string, ...values: unknown[]): Promise<Value> {
    return this.withClient(async (client) => {
      const { rows } = await client.query({ text, values, rowMode: "array" });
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
      const hint =
        code === "42501"
          ? "Have the owner grant this user the right, or give another user to `postbook backend set`."
          : "Check the user, the password and the database, and give them to `postbook backend set`.";
      return new PostbookError("unauthorized", `The backend ${name} refuses this machine: ${said}.`, hint);
    }
    if (isTlsFailure(cause)) {
      const hint =
        "Give `postbook backend set` the string again, with sslrootcert=FILE for its certificate, or with an sslmode that asks for less.";
      return new PostbookError("store_unavailable", `TLS with the backend ${name} fails: ${said}.`, hint, { cause });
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
