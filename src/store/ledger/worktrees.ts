import { errorCode } from "../../errors.js";
import type { Ledger } from "./ledger.js";

/** How far Postbook has followed one worktree. */
export interface Followed {
  worktree: string;
  /** When a look was first and last asked for, if one is still owed. */
  due_since: number | null;
  asked_at: number | null;
  /** When the last look at all of it began. */
  looked_at: number | null;
  /** 0 if it has been looked at since it was compared with the others. */
  is_compared: number;
  head: string | null;
  /** Empty where it is on none. */
  branch: string | null;
  head_seen_at: number | null;
  /** Of the stamps that are polled, as they were before that look. */
  fingerprint: number | null;
}

/** A watcher that leaves a look owed for this long has been suspended, or its pid is another's now. */
const STUCK_MILLISECONDS = 15_000;

export function get(ledger: Ledger, worktree: string): Followed | undefined {
  return ledger.get<Followed>("SELECT * FROM worktrees WHERE worktree = ?", worktree);
}

export function all(ledger: Ledger): Followed[] {
  return ledger.all<Followed>("SELECT * FROM worktrees");
}

export function askForLook(ledger: Ledger, worktree: string, now: number): void {
  ledger.run(
    `INSERT INTO worktrees (worktree, due_since, asked_at) VALUES (:worktree, :now, :now)
     ON CONFLICT DO UPDATE SET due_since = coalesce(due_since, :now), asked_at = :now`,
    { worktree, now },
  );
}

/** A look that was asked for while this one ran is still owed. */
export function noteLook(ledger: Ledger, worktree: string, startedAt: number, fingerprint: number): void {
  ledger.run(
    `INSERT INTO worktrees (worktree, looked_at, fingerprint, is_compared) VALUES (:worktree, :startedAt, :fingerprint, 0)
     ON CONFLICT DO UPDATE SET looked_at = :startedAt, fingerprint = :fingerprint, is_compared = 0,
       due_since = iif(asked_at BETWEEN :startedAt AND :now, asked_at, NULL)`,
    { worktree, startedAt, fingerprint, now: Date.now() },
  );
}

/** False if another process has noted a later one, and so has told of it. */
export function noteHead(
  ledger: Ledger,
  seen: Pick<Followed, "worktree" | "head" | "branch" | "head_seen_at">,
  before: Followed | undefined,
): boolean {
  const sql = `INSERT INTO worktrees (worktree, head, branch, head_seen_at) VALUES (:worktree, :head, :branch, :head_seen_at)
    ON CONFLICT DO UPDATE SET head = :head, branch = :branch, head_seen_at = :head_seen_at WHERE head_seen_at IS :before`;
  return ledger.run(sql, { ...seen, before: before?.head_seen_at ?? null }) > 0;
}

export function noteCompared(ledger: Ledger, worktree: string): void {
  ledger.run("UPDATE worktrees SET is_compared = 1 WHERE worktree = ?", worktree);
}

export function giveUp(ledger: Ledger, worktree: string, fingerprint: number): void {
  ledger.run("UPDATE worktrees SET due_since = NULL, fingerprint = ? WHERE worktree = ?", fingerprint, worktree);
}

export function forgetBefore(ledger: Ledger, time: number): void {
  ledger.run("DELETE FROM worktrees WHERE looked_at < ? AND due_since IS NULL", time);
}

/** The one process that takes the looks which hooks ask for. */
export function liveWatcher(ledger: Ledger, now: number): number | undefined {
  const sql = "SELECT pid FROM watcher WHERE NOT EXISTS (SELECT 1 FROM worktrees WHERE due_since < ?)";
  const pid = ledger.value<number>(sql, now - STUCK_MILLISECONDS);
  try {
    return pid !== undefined && process.kill(pid, 0) ? pid : undefined;
  } catch (error) {
    if (/^(ESRCH|EPERM)$/.test(errorCode(error))) return undefined;
    throw error;
  }
}

export function setWatcher(ledger: Ledger, pid: number, now: number): void {
  ledger.run("INSERT OR REPLACE INTO watcher VALUES (1, ?)", pid);
  ledger.run("UPDATE worktrees SET due_since = ? WHERE due_since IS NOT NULL", now);
}

/** False if it was not the watcher. */
export function resign(ledger: Ledger, pid: number): boolean {
  return ledger.run("DELETE FROM watcher WHERE pid = ?", pid) > 0;
}
