import { LIMITS } from "../../limits.js";
import type { FileState } from "../../machine/file-state.js";
import type { Ledger } from "./ledger.js";

/** A file as an agent last left it. */
export interface FileCopy {
  id: number;
  worktree: string;
  path: string;
  /** That of its change. Null for what `recover` has replaced, and for nobody's work that is lost. */
  origin: string | null;
  repository: string;
  agent: string | null;
  /** The commit that the change was made on. */
  base: string | null;
  /** The file's stamp when the copy was last compared with it. */
  stamp: string;
  /** Null if the change is that the file is deleted. */
  mode: number | null;
  /** Null where there is no content, as for a file that is too large. */
  bytes: number | null;
  taken_at: number;
  /** From then on, it can be recovered. */
  lost_at: number | null;
  lost_by: string | null;
  /** The stash that holds it now. */
  stash: string | null;
}

/** The origin of a copy whose file is no known agent's. */
export const NO_CHANGE = "";

export type Owner = Pick<FileCopy, "worktree" | "path" | "origin" | "repository" | "agent" | "base">;

/** Takes the place of an earlier copy for the same change. Without a `base`, that one's stays. */
export function keep(ledger: Ledger, owner: Owner, { stamp, mode, content }: FileState, now: number): number {
  const { worktree, path, origin, repository, agent, base } = owner;
  return ledger.allOrNothing(() => {
    const id = ledger.value<number>(
      `INSERT INTO copies (worktree, path, origin, repository, agent, base, stamp, mode, bytes, taken_at)
       VALUES (:worktree, :path, :origin, :repository, :agent, :base, :stamp, :mode, :bytes, :now)
       ON CONFLICT DO UPDATE SET agent = :agent, base = coalesce(:base, base), stamp = :stamp, mode = :mode,
         bytes = :bytes, taken_at = :now, lost_at = NULL, lost_by = NULL, stash = NULL RETURNING id`,
      { worktree, path, origin, repository, agent, base, stamp, mode, bytes: content?.length ?? null, now },
    ) as number;
    if (content) ledger.run("INSERT OR REPLACE INTO contents VALUES (?, ?)", id, content);
    else ledger.run("DELETE FROM contents WHERE copy = ?", id);
    return id;
  });
}

export function ofChange(ledger: Ledger, change: Pick<Owner, "worktree" | "path" | "origin">): FileCopy | undefined {
  const sql = "SELECT * FROM copies WHERE worktree = ? AND path = ? AND origin = ?";
  return ledger.get<FileCopy>(sql, change.worktree, change.path, change.origin);
}

export function contentOf(ledger: Ledger, { id }: FileCopy): Buffer | null {
  return ledger.value<Buffer>("SELECT content FROM contents WHERE copy = ?", id) ?? null;
}

export function restamp(ledger: Ledger, { id }: FileCopy, stamp: string): void {
  ledger.run("UPDATE copies SET stamp = ? WHERE id = ?", stamp, id);
}

export function rebase(ledger: Ledger, { id }: FileCopy, base: string | null): void {
  ledger.run("UPDATE copies SET base = ? WHERE id = ?", base, id);
}

export function markLost(ledger: Ledger, loss: Pick<FileCopy, "id" | "agent" | "lost_at" | "lost_by" | "stash">): void {
  const { id, agent, lost_at, lost_by, stash } = loss;
  const sql = "UPDATE copies SET agent = ?, lost_at = ?, lost_by = ?, stash = ? WHERE id = ?";
  ledger.run(sql, agent, lost_at, lost_by, stash, id);
}

export function unowned(ledger: Ledger, worktree: string): FileCopy[] {
  return ledger.all<FileCopy>("SELECT * FROM copies WHERE worktree = ? AND origin = ?", worktree, NO_CHANGE);
}

export function worktreesWithUnowned(ledger: Ledger): string[] {
  return ledger.column<string>("SELECT DISTINCT worktree FROM copies WHERE origin = ?", NO_CHANGE);
}

/** Marks an unowned copy as lost, and makes way for the next of its file. */
export function setAside(ledger: Ledger, { id }: FileCopy, now: number): void {
  ledger.run("UPDATE copies SET origin = NULL, lost_at = ? WHERE id = ?", now, id);
}

export function remove(ledger: Ledger, { id }: Pick<FileCopy, "id">): void {
  ledger.run("DELETE FROM copies WHERE id = ?", id);
}

/** Newest first. Of two that were lost together, the later copy holds both agents' work. */
export function lost(ledger: Ledger): FileCopy[] {
  return ledger.all<FileCopy>("SELECT * FROM copies WHERE lost_at IS NOT NULL ORDER BY lost_at DESC, taken_at DESC");
}

export function isWhole({ mode, bytes }: FileCopy): boolean {
  return mode === null || bytes !== null;
}

/** Keeps them within their age and their total. The largest go first, so that one build's output cannot push out everyone's code. */
export function prune(ledger: Ledger, now: number): void {
  ledger.run("DELETE FROM copies WHERE coalesce(lost_at, taken_at) < ?", now - LIMITS.copySeconds * 1000);
  if ((ledger.value<number>("SELECT total(bytes) FROM copies") ?? 0) <= LIMITS.allCopiesBytes) return;
  const surplus = `SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY bytes, taken_at DESC, id) AS upto FROM copies)
    WHERE upto > ${LIMITS.allCopiesBytes}`;
  ledger.allOrNothing(() => {
    ledger.run(`DELETE FROM contents WHERE copy IN (${surplus})`);
    ledger.run(`UPDATE copies SET bytes = NULL WHERE id IN (${surplus})`);
  });
}
