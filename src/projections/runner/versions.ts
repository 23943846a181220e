import type { Connection } from "../../events/connection.js";
import { storeIsNewer } from "../../store-errors.js";
import type { Projection } from "./projection.js";

/** The projections that the store has in an older version, or not at all. Throws if it has a newer one. */
export function outdatedProjections(connection: Connection, projections: readonly Projection[]): Projection[] {
  // This runs after every commit of another process, and one value is read far sooner than a row for each.
  const stored: Record<string, number> = JSON.parse(
    connection.value<string>("SELECT json_group_object(name, version) FROM projection_versions") as string,
  );
  for (const [name, version] of Object.entries(stored)) {
    const known = projections.find((projection) => projection.name === name);
    if (!known || version > known.version) throw storeIsNewer(`version ${version} of the ${name} projection`);
  }
  return projections.filter(({ name, version }) => stored[name] !== version);
}

/** The outdated projections, and those that have lost a table. */
export function projectionsToRebuild(connection: Connection, projections: readonly Projection[]): Projection[] {
  const outdated = outdatedProjections(connection, projections);
  const present = new Set(connection.column<string>("SELECT name FROM sqlite_schema WHERE type = 'table'"));
  return projections.filter(
    (projection) => outdated.includes(projection) || !projection.tables.every((table) => present.has(table)),
  );
}

export function recordVersions(connection: Connection, projections: readonly Projection[]): void {
  for (const { name, version } of projections) {
    connection.run("INSERT OR REPLACE INTO projection_versions VALUES (?, ?)", name, version);
  }
}
