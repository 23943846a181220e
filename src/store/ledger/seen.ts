import type { Ledger } from "./ledger.js";

/** A file as an agent last read or wrote it. */
export interface Seen {
  worktree: string;
  agent: string;
  path: string;
  stamp: string;
  at: number;
}

/** In an agent's place, for an uncommitted file that was judged to be nobody's, and stays so until it changes. */
export const NOBODY = "";

export function note(ledger: Ledger, seen: Seen): void {
  ledger.run("INSERT OR REPLACE INTO seen VALUES (:worktree, :agent, :path, :stamp, :at)", seen);
}

export function last(ledger: Ledger, worktree: string, agent: string, path: string): Seen | undefined {
  return ledger.get<Seen>("SELECT * FROM seen WHERE worktree = ? AND agent = ? AND path = ?", worktree, agent, path);
}

export function unowned(ledger: Ledger, worktree: string): Map<string, string> {
  const rows = ledger.all<Seen>("SELECT * FROM seen WHERE worktree = ? AND agent = ?", worktree, NOBODY);
  return new Map(rows.map(({ path, stamp }) => [path, stamp]));
}

export function forgetUnowned(ledger: Ledger, worktree: string, path: string): void {
  ledger.run("DELETE FROM seen WHERE worktree = ? AND agent = ? AND path = ?", worktree, NOBODY, path);
}

export function forgetBefore(ledger: Ledger, time: number): void {
  ledger.run("DELETE FROM seen WHERE at < ? AND agent != ?", time, NOBODY);
}
