import type { Database, Statement } from "better-sqlite3";
import type { Envelope } from "../../sealed/envelope.js";
import type { PublicKeys } from "../../sealed/keys.js";
import { EXPIRE_SECONDS, RELAY_LIMITS } from "./limits.js";

export interface NameRow extends PublicKeys {
  name: string;
  /** The signed time of the last claim. */
  claim_ts: number;
  registered_at: number;
}

export interface RecordRow extends PublicKeys {
  name: string;
  endpoint: string;
  /** The signed time of the last registration. */
  register_ts: number;
  registered_at: number;
  last_seen: number;
  challenge_id: string | null;
  challenge: string | null;
}

export interface Waiting {
  id: string;
  envelope: Envelope;
  received_at: number;
}

/** All that a relay keeps. Each write is on disk when its method returns. */
export class RelayStore {
  private readonly statements = new Map<string, Statement>();

  constructor(private readonly database: Database) {}

  name(name: string): NameRow | undefined {
    return this.sql("SELECT * FROM names WHERE name = ?").get(name) as NameRow | undefined;
  }

  /** A name that is claimed again keeps its `registered_at`. */
  saveName(row: NameRow): void {
    this.sql(
      `INSERT INTO names VALUES (:name, :sign_pub, :box_pub, :claim_ts, :registered_at)
       ON CONFLICT DO UPDATE SET box_pub = :box_pub, claim_ts = :claim_ts`,
    ).run(row);
  }

  /** Its mail and its directory record go with it. */
  removeName(name: string, sign_pub: string, ts: number): void {
    this.database.transaction(() => {
      this.sql("DELETE FROM names WHERE name = ?").run(name);
      this.sql("REPLACE INTO removals VALUES (?, ?, ?)").run(name, sign_pub, ts);
    })();
  }

  removalTime(name: string, sign_pub: string): number | undefined {
    const statement = this.sql("SELECT ts FROM removals WHERE name = ? AND sign_pub = ?");
    return statement.pluck().get(name, sign_pub) as number | undefined;
  }

  countMail(name: string): number {
    return this.sql("SELECT count(*) FROM mail WHERE name = ?").pluck().get(name) as number;
  }

  addMail(name: string, { id, envelope, received_at }: Waiting): void {
    const statement = this.sql("INSERT INTO mail (id, name, received_at, envelope) VALUES (?, ?, ?, ?)");
    statement.run(id, name, received_at, JSON.stringify(envelope));
  }

  oldestMail(name: string, limit: number): Waiting[] {
    const statement = this.sql("SELECT id, envelope, received_at FROM mail WHERE name = ? ORDER BY position LIMIT +?");
    const rows = statement.all(name, limit) as (Omit<Waiting, "envelope"> & { envelope: string })[];
    return rows.map((row) => ({ ...row, envelope: JSON.parse(row.envelope) }));
  }

  removeMail(name: string, ids: string[]): number {
    const statement = this.sql("DELETE FROM mail WHERE name = ? AND id IN (SELECT value FROM json_each(?))");
    return statement.run(name, JSON.stringify(ids)).changes;
  }

  record(name: string): RecordRow | undefined {
    return this.sql("SELECT * FROM directory WHERE name = ?").get(name) as RecordRow | undefined;
  }

  saveRecord(row: RecordRow): void {
    this.sql(
      `REPLACE INTO directory VALUES
       (:name, :sign_pub, :box_pub, :endpoint, :register_ts, :registered_at, :last_seen, :challenge_id, :challenge)`,
    ).run(row);
  }

  /** Deletes all that has expired, so that no query has to allow for it. */
  sweep(now: number): void {
    const { recordSeconds, challengeSeconds, skewSeconds } = RELAY_LIMITS;
    this.sql("DELETE FROM mail WHERE received_at < ?").run(now - EXPIRE_SECONDS);
    this.sql("DELETE FROM directory WHERE last_seen < ?").run(now - recordSeconds);
    this.sql("DELETE FROM directory WHERE challenge IS NOT NULL AND last_seen < ?").run(now - challengeSeconds);
    this.sql("DELETE FROM removals WHERE ts < ?").run(now - skewSeconds);
  }

  /** `secure_delete` does not reach the copies of deleted envelopes that are in the WAL. */
  emptyWal(): void {
    this.database.pragma("wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.database.close();
  }

  private sql(text: string): Statement {
    const statement = this.statements.get(text) ?? this.database.prepare(text);
    this.statements.set(text, statement);
    return statement;
  }
}
