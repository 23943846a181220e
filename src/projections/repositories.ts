import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface Repository {
  id: string;
  name: string;
}

export const projection: Projection<"repositories"> = {
  name: "repositories",
  version: 1,
  tables: ["repositories", "repository_aliases"],
  schema: `
    CREATE TABLE {repositories} (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, strict INTEGER NOT NULL) STRICT, WITHOUT ROWID;
    CREATE TABLE {repository_aliases} (alias TEXT PRIMARY KEY, repository TEXT NOT NULL) STRICT, WITHOUT ROWID;`,
  apply: {
    "repository.registered"({ id, data }, tables) {
      tables.run("INSERT INTO {repositories} VALUES (?, ?, 0)", id, data.name);
      addAliases(tables, id, data.aliases);
    },
    "repository.aliased"({ data }, tables) {
      addAliases(tables, data.repository, data.aliases);
    },
    "repository.configured"({ data }, tables) {
      tables.run("UPDATE {repositories} SET strict = ? WHERE id = ?", Number(data.strict), data.repository);
    },
  },
};

function addAliases(tables: Tables, repository: string, aliases: string[]): void {
  for (const alias of aliases) tables.run("INSERT INTO {repository_aliases} VALUES (?, ?)", alias, repository);
}

export function all(tables: Tables): Repository[] {
  return tables.all<Repository>("SELECT * FROM {repositories} ORDER BY name");
}

export function nameOf(tables: Tables, id: string | null): string | null {
  return tables.value<string>("SELECT name FROM {repositories} WHERE id = ?", id) ?? null;
}

export function idOfName(tables: Tables, name: string): string | undefined {
  return tables.value<string>("SELECT id FROM {repositories} WHERE name = ?", name);
}

/** The repository that the first known one of these aliases stands for. */
export function idOfAliases(tables: Tables, aliases: string[]): string | undefined {
  return aliases
    .map((alias) => tables.value<string>("SELECT repository FROM {repository_aliases} WHERE alias = ?", alias))
    .find((id) => id !== undefined);
}

/** Whether a reservation also stops edits and commits in the repository's other worktrees. */
export function isStrict(tables: Tables, id: string): boolean {
  return tables.value("SELECT strict FROM {repositories} WHERE id = ?", id) === 1;
}

export function aliasesOf(tables: Tables, id: string | null): string[] {
  return tables.column<string>("SELECT alias FROM {repository_aliases} WHERE repository = ?", id);
}
