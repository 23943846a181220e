import { LIMITS } from "../../limits.js";
import type { Ledger } from "./ledger.js";

/** A call that a session has been refused once. */
export interface Stop {
  session: string;
  /** A file, or a git command. */
  subject: string;
  digest: number;
  /** It is `heard` once the model has had a turn to read the refusal. */
  state: "said" | "heard" | "passed";
  at: number;
}

export function find(ledger: Ledger, session: string, subject: string, now: number): Stop | undefined {
  const sql = "SELECT * FROM stops WHERE session = ? AND subject = ? AND abs(? - at) < ?";
  return ledger.get<Stop>(sql, session, subject, now, LIMITS.stopSeconds * 1000);
}

export function set(ledger: Ledger, stop: Stop): void {
  ledger.run("INSERT OR REPLACE INTO stops VALUES (:session, :subject, :digest, :state, :at)", stop);
  ledger.run("DELETE FROM stops WHERE at < ?", stop.at - LIMITS.stopSeconds * 1000);
}

export function markHeard(ledger: Ledger, session: string): void {
  ledger.run("UPDATE stops SET state = 'heard' WHERE session = ? AND state = 'said'", session);
}

export function remove(ledger: Ledger, session: string, subject: string): void {
  ledger.run("DELETE FROM stops WHERE session = ? AND subject = ?", session, subject);
}
