import type { EventData } from "../events/catalog.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export type Direction = EventData["direction.created"] & { id: string; merged_commit: string | null };

export const projection: Projection<"directions"> = {
  name: "directions",
  version: 1,
  tables: ["directions"],
  schema: `
    CREATE TABLE {directions} (
      id TEXT PRIMARY KEY, name TEXT NOT NULL, repository TEXT NOT NULL, worktree TEXT NOT NULL, branch TEXT NOT NULL,
      base TEXT NOT NULL, origin TEXT NOT NULL, merged_commit TEXT, is_removed INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;`,
  apply: {
    "direction.created"({ id, data }, tables) {
      tables.run(
        "INSERT INTO {directions} VALUES (:id, :name, :repository, :worktree, :branch, :base, :origin, NULL, 0)",
        { ...data, id },
      );
    },
    "direction.merged"({ data }, tables) {
      tables.run("UPDATE {directions} SET merged_commit = :commit WHERE id = :direction", data);
    },
    "direction.removed"({ data }, tables) {
      tables.run("UPDATE {directions} SET is_removed = 1 WHERE id = :direction", data);
    },
  },
};

export function all(tables: Tables): Direction[] {
  return tables.all<Direction>("SELECT * FROM {directions} WHERE NOT is_removed ORDER BY name");
}

export function inWorktree(tables: Tables, worktree: string | undefined): Direction | undefined {
  return tables.get<Direction>("SELECT * FROM {directions} WHERE worktree = ? AND NOT is_removed", worktree ?? null);
}

/** The latest of this name, also if it has been removed, since its board can still be read. */
export function idOfName(tables: Tables, name: string): string | undefined {
  return tables.value<string>("SELECT id FROM {directions} WHERE name = ? ORDER BY is_removed, id DESC", name);
}

export function nameOf(tables: Tables, id: string): string | undefined {
  return tables.value<string>("SELECT name FROM {directions} WHERE id = ?", id);
}
