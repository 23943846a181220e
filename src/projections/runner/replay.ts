import type { Connection } from "../../events/connection.js";
import type { LogReader } from "../../events/log.js";
import { PROJECTIONS } from "../catalog.js";
import { projection as passedOver } from "../passed-over.js";
import { CatchUp, untilNotOvertaken } from "./catch-up.js";
import { ReplayLock } from "./lock.js";
import { createTables } from "./project.js";
import type { Projection } from "./projection.js";
import { dropIfSmall, sweepStep, tableKind } from "./sweep.js";
import { Tables } from "./tables.js";
import { recordVersions } from "./versions.js";

export interface ReplayOptions {
  connection: Connection;
  log: LogReader;
  /** Asked once the lock is held, since another process may have done the work meanwhile. */
  choose(): readonly Projection[];
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/**
 * Fills a new generation of tables in short transactions and switches to it in one, so that agents
 * keep working and a crash at any point leaves the live tables whole. Returns the position reached.
 */
export function replay(options: ReplayOptions): Promise<number> {
  return untilNotOvertaken(() => attemptReplay(options));
}

async function attemptReplay({ connection, log, choose, onProgress }: ReplayOptions): Promise<number> {
  const lock = await ReplayLock.take(connection);
  try {
    await lock.repeat(() => sweepStep(connection));
    const chosen = await connection.read(choose);
    if (chosen.length === 0) return 0;
    const projections = chosen.includes(passedOver) ? PROJECTIONS : chosen;

    const fresh = new Tables(connection, `_new${lock.generation}`);
    const catchUp = new CatchUp(projections, fresh, log);
    await lock.step(() => {
      createTables(projections, fresh);
      // The log cannot be read without it.
      if (!tableKind(connection, passedOver.name)) createTables([passedOver], new Tables(connection));
    });
    await lock.repeat(() => {
      const isAtHead = catchUp.step();
      if (isAtHead) switchTo(fresh, projections, `_old${lock.generation}`);
      onProgress?.(catchUp.position, log.head().seq);
      return isAtHead;
    });
    await lock.repeat(() => sweepStep(connection));
    return catchUp.position;
  } finally {
    await lock.release();
  }
}

function switchTo({ connection, suffix }: Tables, projections: readonly Projection[], retiredSuffix: string): void {
  const rename = (from: string, to: string): void =>
    void connection.database.exec(`ALTER TABLE ${from} RENAME TO ${to}`);
  // No view or trigger names these tables, so SQLite is spared checking the whole schema after each.
  connection.database.pragma("legacy_alter_table = ON");
  // Each rename reads the whole schema again, so the small tables leave it first.
  const retired = projections.flatMap(({ tables, formerTables = [] }) => [...tables, ...formerTables]);
  for (const table of retired) dropIfSmall(connection, table);
  const large = retired.filter((table) => tableKind(connection, table));
  for (const table of large) rename(table, table + retiredSuffix);
  for (const table of projections.flatMap(({ tables }) => tables)) rename(table + suffix, table);
  recordVersions(connection, projections);
}
