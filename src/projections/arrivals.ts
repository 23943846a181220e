import type { EventData } from "../events/catalog.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

/** Why sealed mail is not in an inbox. It follows from the sender's contact as that is now. */
export type Standing = "trusted" | "stranger" | "blocked" | "bad_signature" | "unconfirmed" | "keys_changed" | "forged";

export interface Arrival {
  seq: number;
  id: string;
  recipient: string;
  sender: string;
  signer: string | null;
  received_at: string;
  standing: Standing;
}

export const projection: Projection<"arrivals"> = {
  name: "arrivals",
  version: 1,
  tables: ["arrivals", "wire_links"],
  schema: `
    CREATE TABLE {arrivals} (
      seq INTEGER PRIMARY KEY, id TEXT NOT NULL, recipient TEXT NOT NULL, sender TEXT NOT NULL, signer TEXT,
      digest TEXT NOT NULL UNIQUE, received_at TEXT NOT NULL, is_waiting INTEGER NOT NULL, message_seq INTEGER
    ) STRICT;
    CREATE INDEX {arrivals_waiting} ON {arrivals} (sender, signer) WHERE is_waiting;
    CREATE TABLE {wire_links} (link TEXT PRIMARY KEY, message_seq INTEGER NOT NULL) STRICT, WITHOUT ROWID;`,
  apply: {
    "sealed.received"({ seq, id, time, data }, tables) {
      const row = { ...data, seq, id, time };
      tables.run("INSERT INTO {arrivals} VALUES (:seq, :id, :to, :from, :signer, :digest, :time, 1, NULL)", row);
    },
    "message.sent"({ seq, data: { sealed } }, tables) {
      if (!sealed) return;
      for (const link of sealed.links) tables.run("INSERT OR REPLACE INTO {wire_links} VALUES (?, ?)", link, seq);
      tables.run("UPDATE {arrivals} SET is_waiting = 0, message_seq = ? WHERE seq = ?", seq, sealed.received_seq ?? 0);
    },
    "content.redacted"({ data }, tables) {
      for (const seq of data.seqs) tables.run("UPDATE {arrivals} SET is_waiting = 0 WHERE seq = ?", seq);
    },
  },
};

export function hasArrived(tables: Tables, { digest }: Pick<EventData["sealed.received"], "digest">): boolean {
  return tables.value("SELECT 1 FROM {arrivals} WHERE digest = ?", digest) === 1;
}

export function newestSeq(tables: Tables): number {
  return tables.value<number>("SELECT max(seq) FROM {arrivals}") ?? 0;
}

/** The message that an arrival has become. */
export function messageSeqOf(tables: Tables, seq: number): number | undefined {
  return tables.value<number>("SELECT message_seq FROM {arrivals} WHERE seq = ?", seq) ?? undefined;
}

export function linkedSeq(tables: Tables, link: string): number | undefined {
  return tables.value<number>("SELECT message_seq FROM {wire_links} WHERE link = ?", link);
}

const IS_FORMER_KEY =
  "EXISTS (SELECT 1 FROM {former_keys} WHERE contact = sender AND key = signer AND a.seq < until_seq)";

const COLUMNS = `a.seq, id, recipient, sender, signer, received_at,
  CASE WHEN trust = 'blocked' THEN 'blocked'
    WHEN signer IS NULL THEN 'bad_signature'
    WHEN trust IS NULL THEN 'unconfirmed'
    WHEN offered_sign != sign_pub AND signer IN (offered_sign, sign_pub) THEN 'keys_changed'
    WHEN signer != sign_pub AND NOT ${IS_FORMER_KEY} THEN 'forged'
    WHEN trust = 'unknown' THEN 'stranger'
    ELSE 'trusted' END AS standing`;

/** What has come and is in no inbox, the newest first. */
export function waiting(tables: Tables): Arrival[] {
  return tables.all<Arrival>(
    `SELECT ${COLUMNS} FROM {arrivals} a LEFT JOIN {contacts} ON address = sender WHERE is_waiting ORDER BY +a.seq DESC`,
  );
}

/** The oldest that is ready for an inbox. It starts from the contacts, since strangers may have sent any amount. */
export function nextTrusted(tables: Tables): Arrival | undefined {
  return tables.get<Arrival>(
    `SELECT ${COLUMNS} FROM {contacts} CROSS JOIN {arrivals} a ON sender = address
       AND signer IN (SELECT sign_pub UNION ALL SELECT key FROM {former_keys} WHERE contact = address)
     WHERE is_waiting AND trust IN ('known', 'mine') AND standing = 'trusted' ORDER BY +a.seq LIMIT 1`,
  );
}
