// The merges themselves. Each is made whole or leaves its checkout as it was, whatever the user's git settings are.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PostbookError } from "../../errors.js";
import { git, requireGit } from "../../machine/git.js";
import { gitFields } from "../../machine/worktree.js";
import { someOf } from "../../phrases.js";
import type { Direction } from "../../projections/directions.js";

export function mergeMessage({ branch, base }: Direction): string {
  return `Merge branch '${branch}' into ${base}`;
}

/** Git would overwrite an ignored file without a word. */
async function refuseOverwriting({ name }: Direction, folder: string, work: string): Promise<void> {
  const added = await gitFields(folder, [
    "diff",
    "--name-only",
    "--no-renames",
    "--diff-filter=A",
    "-z",
    `HEAD...${work}`,
  ]);
  const untracked = await gitFields(folder, ["ls-files", "--others", "--directory", "--no-empty-directory", "-z"]);
  const inTheWay = added.filter((path) =>
    untracked.some((other) =>
      other.endsWith("/") && path.startsWith(other)
        ? existsSync(join(folder, path))
        : `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`),
    ),
  );
  if (inTheWay.length > 0)
    throw new PostbookError(
      "unmerged",
      `${name} would overwrite what git does not keep in ${folder}: ${someOf(inTheWay)}. Nothing was merged.`,
      "Move that aside, or take it out of the direction, and try again.",
    );
}

async function merge(direction: Direction, folder: string, work: string, ...options: string[]): Promise<void> {
  await refuseOverwriting(direction, folder, work);
  await requireGit(folder, "-c", `branch.${direction.base}.mergeOptions=`, "merge", "--quiet", ...options, work);
}

export function fastForward(direction: Direction, commit: string): Promise<void> {
  return merge(direction, direction.origin, commit, "--ff-only");
}

/** Merges a direction's work into what `folder` has checked out. */
export async function mergeOrRefuse(direction: Direction, folder: string, work: string): Promise<void> {
  const { name, base, worktree } = direction;
  await merge(direction, folder, work, "--no-ff", "--message", mergeMessage(direction)).catch(async (error) => {
    const conflicts = await gitFields(folder, ["diff", "--name-only", "--diff-filter=U", "-z"]).catch(() => []);
    // An abort needs the index's lock. A merge that stayed open would count as made at the user's next commit.
    if ((await git(folder, "merge", "--abort")) === undefined) await git(folder, "merge", "--quit");
    if (conflicts.length === 0) throw error;
    throw new PostbookError(
      "unmerged",
      `${name} conflicts with ${base} in: ${conflicts.join(", ")}. Nothing was merged.`,
      `Run \`git merge ${base}\` in ${worktree}, or ask its orchestrator to, and try again.`,
    );
  });
}
