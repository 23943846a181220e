import { PostbookError } from "../errors.js";
import type { Connection } from "../events/connection.js";
import type { LogReader } from "../events/log.js";
import { checkFormat, MIGRATIONS, migrate } from "../events/migrations.js";
import { PROJECTIONS } from "../projections/catalog.js";
import { createTables } from "../projections/runner/project.js";
import type { Projection } from "../projections/runner/projection.js";
import { replay } from "../projections/runner/replay.js";
import type { Tables } from "../projections/runner/tables.js";
import { outdatedProjections, projectionsToRebuild, recordVersions } from "../projections/runner/versions.js";

/** Migrates the store, and rebuilds the projections that have changed. In a new one, `begin` runs with their making. */
export async function bringUpToDate(tables: Tables, log: LogReader, begin: () => void): Promise<void> {
  const { connection } = tables;
  await migrate(connection);
  const choose = (): Projection[] => projectionsToRebuild(connection, PROJECTIONS);
  const isCurrent = (): Promise<boolean> => connection.read(() => choose().length === 0);
  if (await isCurrent()) return;
  await connection.write(() => {
    if (log.head().seq > 0 || connection.value("SELECT count(*) FROM projection_versions")) return;
    createTables(PROJECTIONS, tables);
    recordVersions(connection, PROJECTIONS);
    begin();
  });
  if (!(await isCurrent())) await replay({ connection, log, choose });
}

/** A process may outlive an upgrade, and must then neither misread the store nor write to it. The check runs in each transaction. */
export function versionCheck(connection: Connection): () => void {
  let checkedDataVersion: number | undefined;
  return () => {
    // This number changes whenever another connection commits.
    const dataVersion = connection.value<number>("PRAGMA data_version");
    if (dataVersion === checkedDataVersion) return;
    const isMigrated = checkFormat(connection) === MIGRATIONS.length;
    const [outdated] = outdatedProjections(connection, PROJECTIONS);
    checkedDataVersion = outdated || !isMigrated ? undefined : dataVersion;
    if (checkedDataVersion !== undefined) return;
    throw new PostbookError(
      "store_outdated",
      `The ${outdated ? `${outdated.name} projection` : "store's format"} is out of date.`,
      "Run `postbook replay`.",
    );
  };
}
