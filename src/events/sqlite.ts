import { createRequire } from "node:module";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import driver from "better-sqlite3/package.json" with { type: "json" };
import { PostbookError } from "../errors.js";

/** Older versions can lose confirmed writes when several processes reset the WAL. */
const OLDEST_SQLITE = "3.51.3";

function isOlder(version: string, than: string): boolean {
  const theirs = than.split(".").map(Number);
  const difference = version
    .split(".")
    .map((part, index) => Number(part) - (theirs[index] ?? 0))
    .find((step) => step !== 0);
  return (difference ?? 0) < 0;
}

export function requireSafeSqlite(version: string): void {
  if (!isOlder(version, OLDEST_SQLITE)) return;
  throw new PostbookError(
    "store_unavailable",
    `SQLite ${version} can lose writes; Postbook needs ${OLDEST_SQLITE} or later.`,
    "Reinstall Postbook, so that it gets a current better-sqlite3.",
  );
}

/** better-sqlite3 13 crashes these versions with a segmentation fault, which cannot be caught. */
export function requireSafeNode(node: string, driver: string): void {
  if (isOlder(driver, "13.0.0") || !isOlder(node, "22.14.0")) return;
  throw new PostbookError(
    "store_unavailable",
    `better-sqlite3 ${driver} needs Node 22.14 or later, and this is Node ${node}.`,
    "Run Postbook with a newer Node, or reinstall it under this one.",
  );
}

/**
 * Version 12 is built for one Node, by a script that npm may have skipped. `npm rebuild` may skip it again, but
 * `npm run` does not. Later versions come built, for every Node.
 */
function driverRemedy(): string {
  const folder = dirname(createRequire(import.meta.filename).resolve("better-sqlite3/package.json"));
  const script = isOlder(driver.version, "13.0.0") ? "install" : "build-release";
  return `Run: npm run ${script} --prefix '${folder.replaceAll("'", `'\\''`)}'`;
}

/** Loads the native driver and opens a file. The empty path gives a temporary database. */
export async function openSqlite(path: string): Promise<Database.Database> {
  requireSafeNode(process.versions.node, driver.version);
  try {
    // SQLite's own busy handler would block the event loop and starve other writers.
    return new Database(path, { timeout: 0 });
  } catch (cause) {
    if (cause instanceof Database.SqliteError || cause instanceof TypeError) throw cause;
    throw new PostbookError(
      "store_unavailable",
      `The SQLite driver has no build that Node ${process.versions.node} can load.`,
      driverRemedy(),
      { cause },
    );
  }
}
