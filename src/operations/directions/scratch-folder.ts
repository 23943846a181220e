// Where a merge is made and checked before any branch has it.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../../errors.js";
import { git } from "../../machine/git.js";
import { commonFolderOf } from "../../machine/worktree.js";

export function worktreeIn(scratch: string): string {
  return join(scratch, "merge");
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

export async function removeScratch(scratch: string): Promise<void> {
  const worktree = worktreeIn(scratch);
  const common = existsSync(worktree) && commonFolderOf(worktree);
  if (common) await git(common, "worktree", "remove", "--force", "--force", worktree);
  rmSync(scratch, { recursive: true, force: true });
}

/** Each is named after its process, so that the next check can clear away one that was killed. */
export async function newScratch(home: string): Promise<string> {
  const folder = join(home, "checks");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder))
    if (/^\d+-\w{6}$/.test(name) && !isRunning(Number.parseInt(name, 10))) await removeScratch(join(folder, name));
  return mkdtempSync(join(folder, `${process.pid}-`));
}
