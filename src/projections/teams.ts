import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface Team {
  id: string;
  name: string;
  work_item: string | null;
}

export interface Slot {
  agent: string;
  team: string;
  repository: string | null;
  folder: string | null;
  harness: string | null;
}

export const projection: Projection<"teams"> = {
  name: "teams",
  version: 1,
  tables: ["teams", "slots", "team_launchers"],
  schema: `
    -- A removed team keeps its row, so that old mail can name it and its board comes back with its name.
    CREATE TABLE {teams} (
      id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, work_item TEXT, is_removed INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE {slots} (
      agent TEXT PRIMARY KEY, team TEXT NOT NULL, repository TEXT, folder TEXT, harness TEXT
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE {team_launchers} (team TEXT, agent TEXT, PRIMARY KEY (team, agent)) STRICT, WITHOUT ROWID;`,
  apply: {
    "team.created"({ id, data }, tables) {
      tables.run("INSERT INTO {teams} VALUES (?, ?, ?, 0)", id, data.name, data.work_item);
    },
    "team.changed"({ data }, tables) {
      tables.run("UPDATE {teams} SET work_item = :work_item, is_removed = 0 WHERE id = :team", data);
    },
    "team.removed"({ data }, tables) {
      tables.run("UPDATE {teams} SET is_removed = 1, work_item = NULL WHERE id = :team", data);
      tables.run("DELETE FROM {slots} WHERE team = :team", data);
      tables.run("DELETE FROM {team_launchers} WHERE team = :team", data);
    },
    "team.launcher_set"({ data: { team, agent, is_allowed } }, tables) {
      tables.run(
        is_allowed
          ? "INSERT INTO {team_launchers} VALUES (?, ?)"
          : "DELETE FROM {team_launchers} WHERE team = ? AND agent = ?",
        team,
        agent,
      );
    },
    "team.slot_set"({ data }, tables) {
      tables.run("INSERT OR REPLACE INTO {slots} VALUES (:agent, :team, :repository, :folder, :harness)", data);
    },
    "team.slot_removed"({ data }, tables) {
      tables.run("DELETE FROM {slots} WHERE agent = :agent", data);
    },
  },
};

export function all(tables: Tables): Team[] {
  return tables.all<Team>("SELECT id, name, work_item FROM {teams} WHERE NOT is_removed ORDER BY name");
}

/** Also that of a removed team. */
export function idOfName(tables: Tables, name: string): string | undefined {
  return tables.value<string>("SELECT id FROM {teams} WHERE name = ?", name);
}

export function nameOf(tables: Tables, id: string): string | undefined {
  return tables.value<string>("SELECT name FROM {teams} WHERE id = ?", id);
}

export function slotOf(tables: Tables, agent: string): Slot | undefined {
  return tables.get<Slot>("SELECT * FROM {slots} WHERE agent = ?", agent);
}

export function slotsOf(tables: Tables, team: string): Slot[] {
  return tables.all<Slot>("SELECT * FROM {slots} WHERE team = ?", team);
}

export function teamOf(tables: Tables, agent: string): Team | undefined {
  return tables.get<Team>(
    "SELECT t.id, t.name, t.work_item FROM {slots} s JOIN {teams} t ON t.id = s.team WHERE s.agent = ?",
    agent,
  );
}

export function mayLaunch(tables: Tables, team: string, agent: string): boolean {
  return tables.value("SELECT 1 FROM {team_launchers} WHERE team = ? AND agent = ?", team, agent) === 1;
}
