import { setImmediate as yieldToOthers } from "node:timers/promises";
import { Connection } from "../../events/connection.js";
import type { LogReader } from "../../events/log.js";
import { CatchUp } from "./catch-up.js";
import { createTables } from "./project.js";
import type { Projection } from "./projection.js";
import { keyColumns, tableKind } from "./sweep.js";
import { Tables } from "./tables.js";

/** Replays into a temporary database, and describes the first row in which the live tables differ from it. */
export async function compareWithReplay(
  connection: Connection,
  log: LogReader,
  projections: readonly Projection[],
): Promise<string | undefined> {
  const scratch = await Connection.open("");
  try {
    const tables = new Tables(scratch);
    createTables(projections, tables);
    const catchUp = new CatchUp(projections, tables, log);
    for (;;) {
      // The last step and the comparison share one snapshot, so writers need not stop.
      const verdict = await connection.read(() => {
        const isAtHead = scratch.database.transaction(() => catchUp.step())();
        return isAtHead && { difference: firstDifference(connection, scratch, projections) };
      });
      if (verdict) return verdict.difference;
      await yieldToOthers();
    }
  } finally {
    scratch.close();
  }
}

function firstDifference(
  live: Connection,
  replayed: Connection,
  projections: readonly Projection[],
): string | undefined {
  for (const { name, tables } of projections) {
    for (const table of tables) {
      const [found, expected] = firstUnequal(rowsOf(live, table), rowsOf(replayed, table));
      if (found === expected) continue;
      return `Table ${table} of the ${name} projection has ${found ?? "no row"} where a replay gives ${expected ?? "none"}.`;
    }
  }
  return undefined;
}

function firstUnequal(left: Generator<string>, right: Generator<string>): (string | undefined)[] {
  try {
    for (;;) {
      const pair: (string | undefined)[] = [left.next().value, right.next().value];
      if (pair[0] !== pair[1] || pair[0] === undefined) return pair;
    }
  } finally {
    left.return(undefined);
    right.return(undefined);
  }
}

/** A table's rows as JSON, in key order. */
export function* rowsOf(connection: Connection, table: string): Generator<string> {
  const isIndex = tableKind(connection, table) === "virtual";
  const sql = isIndex
    ? termsQuery(connection, table)
    : `SELECT * FROM ${table} ORDER BY ${keyColumns(connection, table)}`;
  for (const row of connection.database.prepare(sql).iterate()) yield JSON.stringify(row);
}

/** A search index's pages depend on when it merged, so it is compared by where each term occurs. */
function termsQuery(connection: Connection, table: string): string {
  connection.database.exec(
    `CREATE VIRTUAL TABLE IF NOT EXISTS temp.${table}_terms USING fts5vocab(main, ${table}, instance)`,
  );
  return `SELECT term, count(*) AS occurrences, sum((doc * 8191 + offset) % 1000003) AS places
          FROM temp.${table}_terms GROUP BY term`;
}
