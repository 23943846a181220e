import type { LaunchEnd, LaunchRequested } from "../events/catalog.js";
import type { ProcessIdentity } from "../machine/processes.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface Launch extends LaunchRequested {
  id: string;
  seq: number;
  requested_at: string;
  process?: ProcessIdentity;
  started_at?: string;
  server?: ProcessIdentity;
  is_ready?: true;
  is_stopping?: true;
  exit?: { cause: LaunchEnd; status: number | null; at: string; seq: number; left_pids?: number[] | undefined };
}

export const projection: Projection<"launches"> = {
  name: "launches",
  version: 2,
  tables: ["launches"],
  schema: `
    CREATE TABLE {launches} (
      seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, is_live INTEGER NOT NULL, launch TEXT NOT NULL
    ) STRICT;
    CREATE INDEX {launches_by_agent} ON {launches} (agent);
    CREATE INDEX {launches_live} ON {launches} (seq) WHERE is_live;`,
  apply: {
    "launch.requested"({ id, seq, time, data: { command: _, ...data } }, tables) {
      tables.run(
        "INSERT INTO {launches} VALUES (?, ?, ?, 1, ?)",
        seq,
        id,
        data.agent,
        JSON.stringify({ ...data, id, seq, requested_at: time }),
      );
    },
    "launch.started": ({ time, data }, tables) =>
      change(tables, data.launch, { started_at: time, process: data.process, server: data.server }),
    "launch.ready": ({ data }, tables) => change(tables, data.launch, { is_ready: true }),
    "launch.stop_requested": ({ data }, tables) => change(tables, data.launch, { is_stopping: true }),
    "launch.exited": ({ seq, time, data }, tables) =>
      change(tables, data.launch, {
        exit: { cause: data.cause, status: data.status, at: time, seq, left_pids: data.left_pids },
      }),
  },
};

function change(tables: Tables, id: string, changes: Partial<Launch>): void {
  const launch = { ...byId(tables, id), ...changes };
  tables.run(
    "UPDATE {launches} SET is_live = ?, launch = ? WHERE id = ?",
    Number(!launch.exit),
    JSON.stringify(launch),
    id,
  );
}

function select(tables: Tables, clauses: string, ...values: unknown[]): Launch[] {
  return tables.column<string>(`SELECT launch FROM {launches} ${clauses}`, ...values).map((text) => JSON.parse(text));
}

export function byId(tables: Tables, id: string | undefined): Launch | undefined {
  return select(tables, "WHERE id = ?", id ?? null)[0];
}

export function latestOf(tables: Tables, agent: string): Launch | undefined {
  return select(tables, "WHERE agent = ? ORDER BY seq DESC LIMIT 1", agent)[0];
}

export function lastBefore(tables: Tables, agent: string, seq: number): Launch | undefined {
  return select(tables, "WHERE agent = ? AND seq < ? ORDER BY seq DESC LIMIT 1", agent, seq)[0];
}

export function liveOf(tables: Tables, agent: string): Launch | undefined {
  const launch = latestOf(tables, agent);
  return launch?.exit ? undefined : launch;
}

/** Those that have not exited, oldest first. */
export function live(tables: Tables): Launch[] {
  return select(tables, "WHERE is_live ORDER BY seq");
}

/** The last up to a position, oldest first. */
export function recent(tables: Tables, limit: number, upto = Number.MAX_SAFE_INTEGER): Launch[] {
  return select(tables, "WHERE seq <= ? ORDER BY seq DESC LIMIT +?", upto, limit).reverse();
}
