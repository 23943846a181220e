import type { ErrorDetails } from "../errors.js";
import type { EventData, Subscription } from "../events/catalog.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface Account {
  id: string;
  name: string;
  /** Null once its token is revoked. */
  hash: string | null;
  log: EventData["account.created"]["log"];
  database: string | null;
  trial_started_at: string | null;
  subscription: Subscription;
}

/** Those whom this log's hub serves. */
export const projection: Projection<"accounts"> = {
  name: "accounts",
  version: 1,
  tables: ["accounts"],
  schema: `
    CREATE TABLE {accounts} (
      id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, hash TEXT UNIQUE, log TEXT NOT NULL, database TEXT,
      trial_started_at TEXT, subscription TEXT NOT NULL
    ) STRICT, WITHOUT ROWID;`,
  apply: {
    "account.created"({ id, data: { name, hash, log, database = null } }, tables) {
      tables.run("INSERT INTO {accounts} VALUES (?, ?, ?, ?, ?, NULL, 'none')", id, name, hash, log, database);
    },
    "account.token_set"({ data }, tables) {
      tables.run("UPDATE {accounts} SET hash = :hash WHERE id = :account", data);
    },
    "account.trial_started"({ time, data }, tables) {
      tables.run("UPDATE {accounts} SET trial_started_at = ? WHERE id = ?", time, data.account);
    },
    "account.subscription_set"({ data }, tables) {
      tables.run("UPDATE {accounts} SET subscription = :status WHERE id = :account", data);
    },
  },
};

export function all(tables: Tables): Account[] {
  return tables.all<Account>("SELECT * FROM {accounts} ORDER BY name");
}

export function byId(tables: Tables, id: string): Account | undefined {
  return tables.get<Account>("SELECT * FROM {accounts} WHERE id = ?", id);
}

export function byName(tables: Tables, name: string): Account | undefined {
  return tables.get<Account>("SELECT * FROM {accounts} WHERE name = ?", name);
}

export function withHash(tables: Tables, hash: string): Account | undefined {
  return tables.get<Account>("SELECT * FROM {accounts} WHERE hash = ?", hash);
}

export interface Entitlement {
  account: string;
  entitled: boolean;
  /** `free` where the hub asks for no subscription. */
  state: "free" | "trial" | "subscribed" | NonNullable<ErrorDetails["reason"]>;
  subscription: Subscription;
  /** Null unless the state is `trial`. */
  trial_days_left: number | null;
  /** Null until its first use. */
  trial_ends_at: string | null;
  upgrade_url: string | null;
}
