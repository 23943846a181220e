import { join } from "node:path";
import { stampOf } from "../../machine/file-state.js";
import type { Ledger } from "./ledger.js";

/** The time during which a tool may have been changing a worktree. */
export interface Call {
  worktree: string;
  session: string;
  /** Null for a session with no name. */
  agent: string | null;
  /** A `write` replaces its whole file. `removing` may delete or move files, `git` may move HEAD or the stash, and `destructive` may discard work too. */
  kind: "edit" | "write" | "shell" | "removing" | "git" | "destructive";
  digest: number;
  /** The file that an edit names, and its stamp before. */
  path: string | null;
  stamp: string | null;
  is_subagent: number;
  /** 0 if its end was never reported, so that it may have been over long before. */
  is_sure: number;
  started_at: number;
  ended_at: number | null;
}

export function add(ledger: Ledger, call: Omit<Call, "is_sure">): void {
  const values = ":worktree, :session, :agent, :kind, :digest, :path, :stamp, :is_subagent, 1, :started_at, :ended_at";
  ledger.run(`INSERT INTO calls VALUES (${values})`, call);
}

/** Ends the session's calls with this digest, and gives them. */
export function end(ledger: Ledger, session: string, digest: number, now: number): Call[] {
  const sql = "UPDATE calls SET ended_at = ? WHERE session = ? AND digest = ? AND ended_at IS NULL RETURNING *";
  return ledger.all<Call>(sql, now, session, digest);
}

/** Ends the calls whose end was not reported. A subagent's may outlast its parent's turn. */
export function endAll(
  ledger: Ledger,
  session: string,
  now: number,
  how: { isSure: boolean; isLast: boolean },
): Call[] {
  return ledger.all<Call>(
    `UPDATE calls SET ended_at = max(started_at, ?), is_sure = ?
     WHERE session = ? AND ended_at IS NULL AND is_subagent <= ? RETURNING *`,
    ...[now, Number(how.isSure), session, Number(how.isLast)],
  );
}

/** A harness may report a round's edits only after its last call, so those that have written their file are ended sooner. */
export function endFinishedEdits(ledger: Ledger, session: string): Call[] {
  const open = ledger.all<Call>(
    "SELECT * FROM calls WHERE session = ? AND ended_at IS NULL AND path IS NOT NULL",
    session,
  );
  const done = open.filter(({ worktree, path, stamp }) => stampOf(join(worktree, path as string)) !== stamp);
  return done.flatMap(({ digest }) => end(ledger, session, digest, Date.now()));
}

export function abandonOlderThan(ledger: Ledger, time: number): void {
  ledger.run("UPDATE calls SET ended_at = started_at, is_sure = 0 WHERE ended_at IS NULL AND started_at < ?", time);
}

export function sessionsAtWork(ledger: Ledger): string[] {
  return ledger.column<string>("SELECT DISTINCT session FROM calls WHERE ended_at IS NULL");
}

/** Oldest first. */
export function all(ledger: Ledger): Call[] {
  return ledger.all<Call>("SELECT * FROM calls ORDER BY rowid");
}

export function hasEdit(ledger: Ledger, session: string, digest: number): boolean {
  return ledger.value("SELECT 1 FROM calls WHERE session = ? AND digest = ? LIMIT 1", session, digest) === 1;
}

/** Whether another session may have changed the worktree since it was last looked at. */
export function isAnyUnseen(ledger: Ledger, worktree: string, session: string): boolean {
  const sql = `SELECT 1 FROM calls WHERE worktree = :worktree AND session != :session AND (ended_at IS NULL
    OR ended_at >= coalesce((SELECT looked_at FROM worktrees WHERE worktree = :worktree), 0)) LIMIT 1`;
  return ledger.value(sql, { worktree, session }) === 1;
}

export function forgetEndedBefore(ledger: Ledger, worktree: string, time: number): void {
  ledger.run("DELETE FROM calls WHERE worktree = ? AND ended_at < ?", worktree, time);
}
