import { type AgentStatus, DIRECTOR, type EventData, type ProseChange } from "../events/catalog.js";
import type { LoggedEvent } from "../events/event.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface Agent {
  id: string;
  seq: number;
  name: string;
  registered_at: string;
  seat: string | null;
  /** 1 while the agent has the name that Postbook made up for it. */
  is_automatic: number;
  is_retired: number;
  /** 1 for an outside tool, which acts only through its token. */
  is_external: number;
  status: AgentStatus;
  /** When that was published. */
  status_at: string | null;
  work_item: string | null;
  task_seq: number | null;
  role: string | null;
  charter_seq: number | null;
  repository: string | null;
  worktree: string | null;
  branch: string | null;
}

export const projection: Projection<"roster"> = {
  name: "roster",
  version: 4,
  tables: ["agents", "names", "work_items"],
  schema: `
    CREATE TABLE {agents} (
      id TEXT PRIMARY KEY, seq INTEGER NOT NULL, name TEXT NOT NULL, registered_at TEXT NOT NULL,
      seat TEXT, is_automatic INTEGER NOT NULL, is_retired INTEGER NOT NULL DEFAULT 0,
      is_external INTEGER NOT NULL,
      status TEXT NOT NULL DEFAULT 'idle', status_at TEXT, work_item TEXT, task_seq INTEGER,
      role TEXT, charter_seq INTEGER,
      repository TEXT, worktree TEXT, branch TEXT
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX {agents_by_seat} ON {agents} (seat, seq);
    CREATE INDEX {agents_by_worktree} ON {agents} (worktree);
    -- A former name stays here, and so forwards, until someone takes it.
    CREATE TABLE {names} (name TEXT PRIMARY KEY, agent TEXT NOT NULL) STRICT, WITHOUT ROWID;
    CREATE TABLE {work_items} (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;`,
  apply: {
    "log.created"(event, tables) {
      add(tables, event, DIRECTOR, { name: DIRECTOR });
    },
    "agent.registered"(event, tables) {
      add(tables, event, event.id, event.data);
    },
    "agent.renamed"({ data }, tables) {
      tables.run("UPDATE {agents} SET name = ?, is_automatic = 0 WHERE id = ?", data.name, data.agent);
      giveName(tables, data.name, data.agent);
    },
    "agent.moved"({ data }, tables) {
      tables.run(
        "UPDATE {agents} SET repository = :repository, worktree = :worktree, branch = :branch WHERE id = :agent",
        data,
      );
    },
    "agent.status_set"({ seq, time, data }, tables) {
      const sql = "UPDATE {agents} SET status = :status, status_at = :time, work_item = :work_item WHERE id = :agent";
      tables.run(sql, { ...data, time });
      pointAtProse(tables, data.agent, "task_seq", data.task, seq);
      noteWorkItem({ data }, tables);
    },
    "team.created": noteWorkItem,
    "team.changed": noteWorkItem,
    "agent.profile_set"({ seq, data }, tables) {
      tables.run("UPDATE {agents} SET role = :role WHERE id = :agent", data);
      pointAtProse(tables, data.agent, "charter_seq", data.charter, seq);
    },
    "agent.retired"({ data }, tables) {
      tables.run("UPDATE {agents} SET is_retired = 1 WHERE id = :agent", data);
    },
    "agent.restored"({ data }, tables) {
      tables.run("UPDATE {agents} SET is_retired = 0 WHERE id = :agent", data);
    },
    "session.started": comeBack,
    "session.bound": comeBack,
  },
};

function add(
  tables: Tables,
  { seq, time }: LoggedEvent,
  id: string,
  { name, seat, automatic, external }: EventData["agent.registered"],
): void {
  tables.run(
    "INSERT INTO {agents} (id, seq, name, registered_at, seat, is_automatic, is_external) VALUES (?, ?, ?, ?, ?, ?, ?)",
    ...[id, seq, name, time, seat ?? null, automatic ? 1 : 0, external ? 1 : 0],
  );
  giveName(tables, name, id);
}

function noteWorkItem({ data }: { data: { work_item: string | null } }, tables: Tables): void {
  if (data.work_item) tables.run("INSERT OR IGNORE INTO {work_items} VALUES (?)", data.work_item);
}

function giveName(tables: Tables, name: string, agent: string): void {
  tables.run("INSERT OR REPLACE INTO {names} VALUES (?, ?)", name, agent);
}

function pointAtProse(tables: Tables, agent: string, column: keyof Agent, change: ProseChange, seq: number): void {
  if (change !== "kept")
    tables.run(`UPDATE {agents} SET ${column} = ? WHERE id = ?`, change === "set" ? seq : null, agent);
}

function comeBack({ data }: LoggedEvent<"session.started" | "session.bound">, tables: Tables): void {
  tables.run("UPDATE {agents} SET status = 'idle' WHERE id = ? AND status = 'offline'", data.agent);
}

export function byId(tables: Tables, id: string): Agent | undefined {
  return tables.get<Agent>("SELECT * FROM {agents} WHERE id = ?", id);
}

/** One column costs a tenth of the whole row, which shows in a send. */
export function fieldOf<Field extends keyof Agent>(tables: Tables, id: string, field: Field): Agent[Field] | undefined {
  return tables.value<Agent[Field]>(`SELECT ${field} FROM {agents} WHERE id = ?`, id);
}

export function idOf(tables: Tables, name: string): string | undefined {
  return tables.value<string>("SELECT agent FROM {names} WHERE name = ?", name);
}

/** The agent that has this name, or had it last. */
export function byName(tables: Tables, name: string): Agent | undefined {
  return tables.get<Agent>("SELECT a.* FROM {names} n JOIN {agents} a ON a.id = n.agent WHERE n.name = ?", name);
}

/** Postbook's own mail has an actor that is no agent, and that actor's id is its name. */
export function nameOf(tables: Tables, id: string): string {
  return fieldOf(tables, id, "name") ?? id;
}

/** Every agent in the order of registration, without the director. */
export function all(tables: Tables): Agent[] {
  return tables.all<Agent>("SELECT * FROM {agents} WHERE id != ? ORDER BY seq", DIRECTOR);
}

/** In the order of registration. */
export function ofSeat(tables: Tables, seat: string | undefined): Agent[] {
  return tables.all<Agent>("SELECT * FROM {agents} WHERE seat = ? ORDER BY seq", seat ?? null);
}

export function inWorktree(tables: Tables, worktree: string | undefined): Agent[] {
  return tables.all<Agent>("SELECT * FROM {agents} WHERE worktree = ? AND id != ?", worktree ?? null, DIRECTOR);
}

/** Where agents stand. */
export function sites(tables: Tables): { repository: string; worktree: string }[] {
  return tables.all("SELECT DISTINCT repository, worktree FROM {agents} WHERE worktree IS NOT NULL");
}

/** Every one that an agent or a team has ever been on. */
export function workItems(tables: Tables): string[] {
  return tables.column<string>("SELECT name FROM {work_items} ORDER BY name");
}
