import { chmodSync, renameSync, rmSync } from "node:fs";
import log from "../../migrations/0001-log.sql?raw";
import { PostbookError } from "../errors.js";
import { storeIsNewer } from "../store-errors.js";
import type { Connection } from "./connection.js";

/** A store's format is the number of these that it has had. */
export const MIGRATIONS: readonly string[] = [log];

/** The store's format. Throws if it is one that this process does not know. */
export function checkFormat(connection: Connection, newestKnown: number = MIGRATIONS.length): number {
  const format = connection.value<number>("PRAGMA user_version") ?? 0;
  if (format > newestKnown) throw storeIsNewer(`format ${format}; this one knows up to ${newestKnown}`);
  return format;
}

export async function migrate(connection: Connection, migrations: readonly string[] = MIGRATIONS): Promise<void> {
  const found = await connection.read(() => checkFormat(connection, migrations.length));
  if (found === migrations.length) return;
  if (found > 0) await backUp(connection, found, migrations.length);

  await connection.write(() => {
    // Another process may have migrated while this one waited for the lock.
    const format = checkFormat(connection, migrations.length);
    if (format === 0) requireEmpty(connection);
    for (const sql of migrations.slice(format)) connection.database.exec(sql);
    connection.database.pragma(`user_version = ${migrations.length}`);
  });
}

function requireEmpty(connection: Connection): void {
  if (connection.value("SELECT count(*) FROM sqlite_schema") === 0) return;
  throw new PostbookError(
    "store_damaged",
    `${connection.database.name} holds another program's tables.`,
    "Move it away, or set POSTBOOK_HOME to another folder.",
  );
}

async function backUp(connection: Connection, format: number, newestKnown: number): Promise<void> {
  const stem = `${connection.database.name}.format-${format}`;
  const partial = `${stem}.${process.pid}.partial`;
  await connection.whenUnlocked(() => connection.run("VACUUM INTO ?", partial));
  chmodSync(partial, 0o600);
  // A copy taken after a rival's migration must not replace the rival's true backup.
  const isStillOld = (await connection.read(() => checkFormat(connection, newestKnown))) === format;
  if (isStillOld) renameSync(partial, `${stem}.backup`);
  else rmSync(partial);
}
