import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** A file in which two worktrees' work would not merge, and whose agents have been told. */
export interface KnownConflict {
  machine: string;
  left: string;
  right: string;
  path: string;
  repository: string;
  seq: number;
  since: string;
}

export const projection: Projection<"conflicts"> = {
  name: "conflicts",
  version: 1,
  tables: ["conflicts"],
  schema: `
    CREATE TABLE {conflicts} (
      machine TEXT NOT NULL, "left" TEXT NOT NULL, "right" TEXT NOT NULL, path TEXT NOT NULL,
      repository TEXT NOT NULL, seq INTEGER NOT NULL, since TEXT NOT NULL,
      PRIMARY KEY (machine, "left", "right", path)
    ) STRICT, WITHOUT ROWID;`,
  apply: {
    "conflict.found"({ seq, time, data: { machine, worktrees, paths, repository } }, tables) {
      const [left = "", right = ""] = worktrees;
      const sql = "INSERT OR IGNORE INTO {conflicts} VALUES (?, ?, ?, ?, ?, ?, ?)";
      for (const path of paths) tables.run(sql, machine, left, right, path, repository, seq, time);
    },
    "conflict.ended"({ data: { machine, worktrees, paths } }, tables) {
      const [left = "", right = ""] = worktrees;
      const sql = `DELETE FROM {conflicts} WHERE machine = ? AND "left" = ? AND "right" = ? AND path = ?`;
      for (const path of paths) tables.run(sql, machine, left, right, path);
    },
  },
};

export function all(tables: Tables): KnownConflict[] {
  return tables.all<KnownConflict>("SELECT * FROM {conflicts}");
}
