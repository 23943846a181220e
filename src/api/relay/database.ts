import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type { Database } from "better-sqlite3";
import { errorCode, PostbookError } from "../../errors.js";
import { openSqlite, requireSafeSqlite } from "../../events/sqlite.js";
import { RELAY_LIMITS } from "./limits.js";
import SCHEMA from "./schema.sql?raw";

/** "PBRL", which tells a relay's file from any other, such as the log beside it. */
const APPLICATION_ID = 0x5042524c;
const FORMAT = 1;

function prepare(database: Database, path: string): void {
  const value = (sql: string): unknown => database.prepare(sql).pluck().get();
  database.pragma(`busy_timeout = ${RELAY_LIMITS.lockWaitSeconds * 1000}`);
  requireSafeSqlite(String(value("SELECT sqlite_version()")));
  const isEmpty = value("SELECT count(*) FROM sqlite_schema") === 0;
  if (!isEmpty && value("PRAGMA application_id") !== APPLICATION_ID)
    throw new PostbookError("invalid_input", `${path} is not a relay's database.`, "Choose another file with --db.");
  if (!isEmpty && value("PRAGMA user_version") !== FORMAT)
    throw new PostbookError("store_newer", `A newer Postbook has written ${path}.`, "Upgrade Postbook.");
  // A sender forgets an envelope once it is accepted, and a recipient expects it gone once it is acknowledged.
  const settings = ["journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"];
  for (const setting of [...settings, "foreign_keys = ON"]) database.pragma(setting);
  const stamp = `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT};`;
  if (isEmpty) database.transaction(() => database.exec(SCHEMA + stamp)).immediate();
}

export async function openRelayDatabase(path: string): Promise<Database> {
  let database: Database | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // SQLite gives the WAL the mode of this file.
    closeSync(openSync(path, "a", 0o600));
    database = await openSqlite(path);
    prepare(database, path);
    return database;
  } catch (cause) {
    database?.close();
    if (cause instanceof PostbookError) throw cause;
    throw new PostbookError(
      "store_unavailable",
      `${path} cannot be used as the relay's database: ${errorCode(cause)}.`,
      "Check the file and its folder, or choose another with --db.",
      { cause },
    );
  }
}
