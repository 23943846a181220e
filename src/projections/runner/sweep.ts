import type { Connection } from "../../events/connection.js";

const CHUNK_ROWS = 1000;
const CHUNK_INDEX_PAGES = 250;
const SMALL_TABLE_ROWS = 100;

/** The columns that identify and order a table's rows. */
export function keyColumns(connection: Connection, table: string): string {
  const columns = connection.column<string>("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", table);
  return columns.length > 0 ? columns.map((name) => `"${name}"`).join(", ") : "rowid";
}

export function tableKind(connection: Connection, table: string): string | undefined {
  return connection.value<string>("SELECT type FROM pragma_table_list WHERE schema = 'main' AND name = ?", table);
}

/**
 * Removes a little of what earlier generations left behind, and returns true when nothing is left.
 * Dropping a full table under `secure_delete` would hold the write lock for seconds.
 */
export function sweepStep(connection: Connection): boolean {
  const table = connection.value<string>(
    `SELECT name FROM pragma_table_list
     WHERE schema = 'main' AND type != 'shadow' AND (name GLOB '*_new[0-9]*' OR name GLOB '*_old[0-9]*')`,
  );
  if (table === undefined) return true;
  const isIndex = tableKind(connection, table) === "virtual";
  const removed = isIndex ? deleteIndexPages(connection, table) : deleteRows(connection, table);
  if (removed === 0) connection.database.exec(`DROP TABLE "${table}"`);
  return false;
}

/** A search index is left to the sweep, since its rows do not tell its size. */
export function dropIfSmall(connection: Connection, table: string): void {
  const isSmall =
    tableKind(connection, table) === "table" &&
    connection.value(`SELECT 1 FROM "${table}" LIMIT 1 OFFSET ${SMALL_TABLE_ROWS}`) === undefined;
  if (isSmall) connection.database.exec(`DROP TABLE "${table}"`);
}

function deleteRows(connection: Connection, table: string): number {
  const key = keyColumns(connection, table);
  return connection.run(`DELETE FROM "${table}" WHERE (${key}) IN (SELECT ${key} FROM "${table}" LIMIT ${CHUNK_ROWS})`);
}

function deleteIndexPages(connection: Connection, table: string): number {
  // FTS5's own tables are guarded, and it needs its rows up to 10 in order to be dropped.
  connection.database.unsafeMode(true);
  try {
    return connection.run(
      `DELETE FROM "${table}_data" WHERE id IN (SELECT id FROM "${table}_data" WHERE id > 10 LIMIT ${CHUNK_INDEX_PAGES})`,
    );
  } finally {
    connection.database.unsafeMode(false);
  }
}
