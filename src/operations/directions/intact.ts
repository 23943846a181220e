// A direction's folder, repository and base are the user's, and may have been deleted or renamed since it was made.
import { existsSync } from "node:fs";
import { PostbookError } from "../../errors.js";
import { git } from "../../machine/git.js";
import { gitFolderOf, isRevision } from "../../machine/worktree.js";
import type { Direction } from "../../projections/directions.js";

export function isCheckout(folder: string): boolean {
  return existsSync(gitFolderOf(folder) ?? "");
}

export function hasBranch(folder: string, branch: string): Promise<boolean> {
  return isRevision(folder, `refs/heads/${branch}`);
}

/** The worktree that git knows to have this branch checked out. */
export function worktreeWith(branch: string, folder: string): Promise<string | undefined> {
  return git(folder, "for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`);
}

/** A branch takes its reflog along, which notes each name that it has had. */
async function renamedFrom(base: string, folder: string): Promise<string | undefined> {
  const log = await git(folder, "log", "--walk-reflogs", "--branches", "--no-show-signature", "--format=%gD %gs");
  const entry = log?.split("\n").find((line) => line.includes(`} Branch: renamed refs/heads/${base} to `));
  return entry?.slice(0, entry.indexOf("@{")).replace(/^refs\/heads\//, "");
}

/** The direction, with its base under the name that it has today. */
export async function requireIntact(direction: Direction): Promise<Direction> {
  const { name, worktree, branch, base, origin } = direction;
  const remove = `\`postbook direction remove ${name}\``;
  const elsewhere = !isCheckout(worktree) && (await worktreeWith(branch, origin));
  if (elsewhere && isCheckout(elsewhere))
    throw new PostbookError(
      "not_found",
      `The worktree of ${name} has been moved to ${elsewhere}.`,
      `Move it back with \`git worktree move ${elsewhere} ${worktree}\`.`,
    );
  if (!isCheckout(worktree))
    throw new PostbookError(
      "not_found",
      `The worktree of ${name}, ${worktree}, is gone or has lost its repository.`,
      isCheckout(origin)
        ? `Run ${remove} and create it again, which goes on from any unmerged commits on ${branch}.`
        : `Bring ${origin} back, or run ${remove}.`,
    );
  const today = (await hasBranch(worktree, base)) ? base : await renamedFrom(base, worktree);
  if (today) return { ...direction, base: today };
  throw new PostbookError(
    "not_found",
    `The branch ${base}, which ${name} came from, is gone.`,
    `Make it again, or merge ${branch} by hand and run ${remove}.`,
  );
}
