import { setImmediate as yieldToOthers } from "node:timers/promises";
import { Connection } from "../../events/connection.js";
import { Log } from "../../events/log.js";
import { monotonicNow } from "../../machine/clock.js";
import { explainStoreError } from "../../store-errors.js";
import { faultsIn } from "../passed-over.js";
import { CatchUp } from "./catch-up.js";
import { createTables } from "./project.js";
import type { Projection } from "./projection.js";
import { keyColumns, tableKind } from "./sweep.js";
import { Tables } from "./tables.js";

const STEP_MILLISECONDS = 25;

/** Replays into a temporary database, and describes the first row in which the store's tables differ from it. */
export async function compareWithReplay(
  store: string,
  projections: readonly Projection[],
): Promise<string | undefined> {
  // A connection of its own can keep one snapshot while it lets other callers in.
  const [live, scratch] = [await Connection.open(store), await Connection.open("")];
  try {
    const tables = new Tables(scratch);
    createTables(projections, tables);
    const catchUp = new CatchUp(projections, tables, new Log(live, faultsIn(new Tables(live))));
    const step = scratch.database.transaction(() => catchUp.step());
    while (!(await live.read(step))) await yieldToOthers();
    // The last steps and the comparison share one snapshot, so writers need not stop.
    live.run("BEGIN");
    while (!(await live.whenUnlocked(step))) await yieldToOthers();
    return await firstDifference(live, scratch, projections);
  } catch (error) {
    throw explainStoreError(error, store);
  } finally {
    live.close();
    scratch.close();
  }
}

async function firstDifference(
  live: Connection,
  replayed: Connection,
  projections: readonly Projection[],
): Promise<string | undefined> {
  for (const { name, tables } of projections) {
    for (const table of tables) {
      const [found, expected] = await firstUnequal(rowsOf(live, table), rowsOf(replayed, table));
      if (found === expected) continue;
      return `Table ${table} of the ${name} projection has ${found ?? "no row"} where a replay gives ${expected ?? "none"}.`;
    }
  }
  return undefined;
}

async function firstUnequal(left: Generator<string>, right: Generator<string>): Promise<(string | undefined)[]> {
  try {
    for (let deadline = 0; ; ) {
      const pair: (string | undefined)[] = [left.next().value, right.next().value];
      if (pair[0] !== pair[1] || pair[0] === undefined) return pair;
      if (monotonicNow() > deadline) deadline = await yieldToOthers().then(() => monotonicNow() + STEP_MILLISECONDS);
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
