import type { Trust } from "../events/catalog.js";
import type { PublicKeys } from "../sealed/keys.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** A sealed address that one of our own agents has claimed. */
export interface OwnAddress extends PublicKeys {
  address: string;
  agent: string;
  endpoint: string | null;
}

export interface Contact extends PublicKeys {
  address: string;
  trust: Trust;
  first_seen: string;
  /** The keys that its relay gives, while they differ from the pinned ones. */
  offered_sign: string | null;
  offered_box: string | null;
}

export const projection: Projection<"contacts"> = {
  name: "contacts",
  version: 2,
  tables: ["own_addresses", "contacts", "former_keys"],
  schema: `
    CREATE TABLE {own_addresses} (
      address TEXT PRIMARY KEY, seq INTEGER NOT NULL, agent TEXT NOT NULL, sign_pub TEXT NOT NULL, box_pub TEXT NOT NULL,
      endpoint TEXT
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE {contacts} (
      address TEXT PRIMARY KEY, sign_pub TEXT NOT NULL, box_pub TEXT NOT NULL, trust TEXT NOT NULL,
      first_seen TEXT NOT NULL, offered_sign TEXT, offered_box TEXT
    ) STRICT, WITHOUT ROWID;
    -- Mail that came while a key was pinned and undisputed stays genuine when that key is replaced.
    CREATE TABLE {former_keys} (
      contact TEXT, key TEXT, until_seq INTEGER NOT NULL, PRIMARY KEY (contact, key)
    ) STRICT, WITHOUT ROWID;`,
  apply: {
    "sealed.claimed"({ seq, data }, tables) {
      const row = { ...data, seq };
      tables.run(
        "INSERT OR REPLACE INTO {own_addresses} VALUES (:address, :seq, :agent, :sign_pub, :box_pub, NULL)",
        row,
      );
    },
    "sealed.endpoint_registered"({ data }, tables) {
      tables.run("UPDATE {own_addresses} SET endpoint = :endpoint WHERE address = :address", data);
    },
    "sealed.pinned"({ time, data }, tables) {
      tables.run(
        `INSERT INTO {contacts} VALUES (:address, :sign_pub, :box_pub, :trust, :time, NULL, NULL)
         ON CONFLICT DO UPDATE SET sign_pub = :sign_pub, box_pub = :box_pub, offered_sign = NULL, offered_box = NULL`,
        { ...data, time },
      );
    },
    "sealed.keys_offered"({ seq, data: { address, keys } }, tables) {
      tables.run(
        "INSERT OR REPLACE INTO {former_keys} SELECT address, sign_pub, ? FROM {contacts} WHERE address = ? AND offered_sign IS NULL",
        ...[seq, address],
      );
      tables.run(
        "UPDATE {contacts} SET offered_sign = ?, offered_box = ? WHERE address = ?",
        ...[keys?.sign_pub ?? null, keys?.box_pub ?? null, address],
      );
    },
    "sealed.trust_set"({ data }, tables) {
      tables.run("UPDATE {contacts} SET trust = :trust WHERE address = :address", data);
    },
  },
};

/** The newest first. */
export function ownAddresses(tables: Tables): OwnAddress[] {
  return tables.all<OwnAddress>("SELECT * FROM {own_addresses} ORDER BY seq DESC");
}

export function ownAddress(tables: Tables, address: string): OwnAddress | undefined {
  return tables.get<OwnAddress>("SELECT * FROM {own_addresses} WHERE address = ?", address);
}

export function byAddress(tables: Tables, address: string): Contact | undefined {
  return tables.get<Contact>("SELECT * FROM {contacts} WHERE address = ?", address);
}

export function all(tables: Tables): Contact[] {
  return tables.all<Contact>("SELECT * FROM {contacts} ORDER BY trust = 'unknown', address");
}

export function offeredKeys({ offered_sign, offered_box }: Contact): PublicKeys | undefined {
  return offered_sign && offered_box ? { sign_pub: offered_sign, box_pub: offered_box } : undefined;
}
