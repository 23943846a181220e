import type { Connection } from "../events/connection.js";

/** Something that is true of an agent or a session right now. A later one with the same name replaces it. */
export interface PresenceEntry {
  subject: string;
  name: string;
  /** As JSON. */
  value: string;
  lifetime_ms: number;
}

/** A copy asks for the facts above the highest revision that it has. */
export interface StoredEntry extends Omit<PresenceEntry, "lifetime_ms"> {
  expires_at: number;
  revision: number;
}

/** The `presence` table. Every method runs inside the caller's transaction. */
export class PresenceTable {
  constructor(private readonly connection: Connection) {}

  about(subject: string): [name: string, value: unknown][] {
    return this.connection
      .all<StoredEntry>("SELECT name, value FROM presence WHERE subject = ?", subject)
      .map(({ name, value }) => [name, JSON.parse(value)]);
  }

  revision(): number {
    return this.connection.value<number>("SELECT max(revision) FROM presence") ?? 0;
  }

  since(revision: number): StoredEntry[] {
    return this.connection.all<StoredEntry>("SELECT * FROM presence WHERE revision > ?", revision);
  }

  /** Revisions follow the clock, so that they still rise after the latest facts have been lost. */
  add(facts: PresenceEntry[], now: number): void {
    const revision = Math.max(this.revision() + 1, now);
    this.keep(
      facts.map((fact) => ({ ...fact, expires_at: now + fact.lifetime_ms, revision })),
      now,
    );
  }

  keep(facts: StoredEntry[], now: number): void {
    for (const fact of facts) {
      this.connection.run(
        `INSERT INTO presence VALUES (:subject, :name, :value, :expires_at, :revision)
         ON CONFLICT DO UPDATE SET value = :value, expires_at = :expires_at, revision = :revision
         WHERE revision <= :revision`,
        fact,
      );
    }
    this.connection.run("DELETE FROM presence WHERE expires_at < ?", now);
  }
}
