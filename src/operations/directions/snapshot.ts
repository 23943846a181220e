import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gitFolderOf, gitLine } from "../../machine/worktree.js";
import type { Direction } from "../../projections/directions.js";

/** A sparse checkout would refuse a new file outside its folders. */
export const ADD_ALL = ["-c", "core.sparseCheckout=false", "add", "--all"];

/** The tree that a commit of all its work would have. Its index stays as it is. */
export async function uncommittedTree({ worktree }: Direction): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "postbook-index-"));
  try {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    cpSync(`${gitFolderOf(worktree)}/index`, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    await gitLine(worktree, ADD_ALL, { env });
    return await gitLine(worktree, ["write-tree"], { env });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The direction's work as a commit, also what is uncommitted. Its branch does not move. */
export async function snapshot(direction: Direction): Promise<string> {
  const { worktree, name } = direction;
  const [tree, head] = [await uncommittedTree(direction), await gitLine(worktree, ["rev-parse", "HEAD"])];
  if (tree === (await treeOf(worktree, head))) return head;
  return gitLine(worktree, ["commit-tree", "-p", head, "-m", `Work on ${name}`, tree]);
}

export function treeOf(folder: string, commit: string): Promise<string> {
  return gitLine(folder, ["rev-parse", `${commit}^{tree}`]);
}
