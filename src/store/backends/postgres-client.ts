import type { Client, ClientConfig } from "pg";
import { PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { enforceLogin } from "./postgres-login.js";
import type { Tls } from "./postgres-tls.js";
import type { PostgresUrl } from "./postgres-url.js";

/** The driver's client for one of a string's hosts. It does what libpq would, where the driver alone does not. */
export async function clientFor(candidate: string, tls: Tls, url: PostgresUrl): Promise<new () => Client> {
  const [{ default: pg }, { parseIntoClientConfig }] = await Promise.all([
    import("pg"),
    import("pg-connection-string"),
  ]);
  const parsed = parseIntoClientConfig(candidate);
  const config: ClientConfig = {
    application_name: "postbook",
    connectionTimeoutMillis: LIMITS.backendSeconds * 1000,
    query_timeout: LIMITS.backendSeconds * 1000,
    keepAlive: true,
    ...parsed,
    ...(url.database && { database: url.database }),
    ssl: tls ? { ...tls, ...url.tlsVersions } : (parsed.ssl ?? false),
    enableChannelBinding: !!url.login?.requiresBinding,
    password: parsed.password || process.env.PGPASSWORD || ((login?: object) => passwordInFile(login, url.name)),
  };
  return class extends pg.Client {
    constructor() {
      super(config);
      const { connection } = this;
      // After a failed login the driver would leave the socket open, and heed what has arrived on it already.
      connection.once("error", () => connection.removeAllListeners("readyForQuery").stream.destroy());
      if (url.login) enforceLogin(connection, url.login, url.name);
    }
  };
}

/** The driver would read the file too, but with a warning, and its error for no password is a riddle. */
async function passwordInFile(login: object | undefined, backend: string): Promise<string> {
  const { default: pgpass } = await import("pgpass");
  const password = await new Promise<string | undefined>((resolve) => pgpass(login, resolve));
  if (password) return password;
  throw new PostbookError(
    "unauthorized",
    `The backend ${backend} asks for a password, and this process has none.`,
    "Put it in ~/.pgpass or in the string that you give to `postbook backend set`, or set PGPASSWORD here.",
  );
}
