import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** A worktree, wherever it is. Two machines may have one of the same path. */
export interface Site {
  machine: string;
  worktree: string;
}

/** An agent's uncommitted change to one file. Several agents may have one each. */
export interface Change extends Site {
  path: string;
  agent: string;
  repository: string;
  /** The id of the event that started it. It stays when the change is passed on. */
  origin: string;
  seq: number;
  since: string;
}

/** The last time that an agent's change to a file was committed. */
export interface Committed {
  agent: string;
  commit: string | null;
  time: string;
}

const AT = "machine = :machine AND worktree = :worktree";

export const projection: Projection<"changes"> = {
  name: "changes",
  version: 1,
  tables: ["changes", "committed_changes"],
  schema: `
    CREATE TABLE {changes} (
      worktree TEXT NOT NULL, machine TEXT NOT NULL, path TEXT NOT NULL, agent TEXT NOT NULL,
      repository TEXT NOT NULL, origin TEXT NOT NULL, seq INTEGER NOT NULL, since TEXT NOT NULL,
      PRIMARY KEY (worktree, machine, path, agent)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX {changes_by_agent} ON {changes} (agent, seq);
    CREATE TABLE {committed_changes} (
      worktree TEXT NOT NULL, machine TEXT NOT NULL, path TEXT NOT NULL, agent TEXT NOT NULL,
      "commit" TEXT, time TEXT NOT NULL,
      PRIMARY KEY (worktree, machine, path, agent)
    ) STRICT, WITHOUT ROWID;`,
  apply: {
    "change.started"({ id, seq, time, data }, tables) {
      const sql =
        "INSERT OR IGNORE INTO {changes} VALUES (:worktree, :machine, :path, :agent, :repository, :id, :seq, :time)";
      for (const path of data.paths) tables.run(sql, { ...data, path, id, seq, time });
    },
    "change.ended"({ time, data }, tables) {
      const remember =
        "INSERT OR REPLACE INTO {committed_changes} VALUES (:worktree, :machine, :path, :agent, :commit, :time)";
      for (const path of data.paths) {
        tables.run(`DELETE FROM {changes} WHERE ${AT} AND path = :path AND agent = :agent`, { ...data, path });
        if (data.reason === "committed") tables.run(remember, { commit: null, ...data, path, time });
      }
    },
    "change.passed"({ data }, tables) {
      const sql = `UPDATE OR REPLACE {changes} SET agent = :agent WHERE ${AT} AND path = :path AND agent = :from`;
      for (const path of data.paths) tables.run(sql, { ...data, path });
    },
  },
};

export function at(tables: Tables, site: Site): Change[] {
  return tables.all<Change>(`SELECT * FROM {changes} WHERE ${AT}`, site);
}

export function toFile(tables: Tables, site: Site, path: string): Change[] {
  return tables.all<Change>(`SELECT * FROM {changes} WHERE ${AT} AND path = :path`, { ...site, path });
}

/** Newest first. */
export function ofAgent(tables: Tables, agent: string, limit = -1): Change[] {
  return tables.all<Change>("SELECT * FROM {changes} WHERE agent = ? ORDER BY seq DESC LIMIT +?", agent, limit);
}

export function countOfAgent(tables: Tables, agent: string): number {
  return tables.value<number>("SELECT count(*) FROM {changes} WHERE agent = ?", agent) ?? 0;
}

export function hasAny(tables: Tables, agent: string): boolean {
  return tables.value("SELECT 1 FROM {changes} WHERE agent = ? LIMIT 1", agent) === 1;
}

export function worktreesOf(tables: Tables, agent: string, machine: string): string[] {
  return tables.column<string>(
    "SELECT DISTINCT worktree FROM {changes} WHERE agent = ? AND machine = ?",
    agent,
    machine,
  );
}

/** The worktrees that hold any change. */
export function sites(tables: Tables): (Site & { repository: string })[] {
  return tables.all("SELECT worktree, machine, repository FROM {changes} GROUP BY worktree, machine");
}

/** Newest first. */
export function committedTo(tables: Tables, site: Site, path: string): Committed[] {
  const sql = `SELECT * FROM {committed_changes} WHERE ${AT} AND path = :path ORDER BY time DESC`;
  return tables.all<Committed>(sql, { ...site, path });
}
