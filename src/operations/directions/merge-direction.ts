import { PostbookError } from "../../errors.js";
import { git, requireGit, uncommittedIn } from "../../machine/git.js";
import { someOf } from "../../phrases.js";
import { FLAG, TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { recordDirectionEnd, refuseUncommitted, requireDirection } from "./direction.js";

/** It either works or leaves everything as it was. */
export const mergeDirection = action({
  name: "merge_direction",
  description: "Merge it; with {commit}, commit its work first.",
  access: "director",
  isLocalOnly: true,
  fields: { name: TEXT, commit: FLAG },
  required: ["name"],

  async run(
    { name, commit: commitsFirst },
    { query, apply },
  ): Promise<{ merged: string; into: string; commit: string }> {
    const direction = await query((context) => requireDirection(name, context));
    const { worktree, branch, base, origin } = direction;
    for (const [folder, wanted] of [
      [origin, base],
      [worktree, branch],
    ] as const) {
      const isFree =
        (await git(folder, "branch", "--show-current")) === wanted &&
        !(await git(folder, "rev-parse", "--quiet", "--verify", "MERGE_HEAD"));
      if (!isFree)
        throw new PostbookError(
          "unmerged",
          `${folder} is not on ${wanted}, or is in the middle of a merge.`,
          "Put that right, and try again.",
        );
    }
    if (commitsFirst && (await uncommittedIn(worktree)).length > 0) {
      await requireGit(worktree, "add", "--all");
      await requireGit(worktree, "commit", "--quiet", "--message", `Work on ${direction.name}`);
    }
    await refuseUncommitted(direction);
    // Aborting a merge could not bring back what was uncommitted where it happens.
    const inTheWay = (await uncommittedIn(origin)).filter(({ status }) => status !== "??").map(({ path }) => path);
    if (inTheWay.length > 0)
      throw new PostbookError(
        "unmerged",
        `${origin} has uncommitted changes: ${someOf(inTheWay)}.`,
        "Commit or stash them first.",
      );

    await requireGit(origin, "merge", "--no-ff", "--no-edit", `refs/heads/${branch}`).catch(async (error) => {
      const conflicts = (await requireGit(origin, "diff", "--name-only", "--diff-filter=U", "-z"))
        .split("\0")
        .filter(Boolean);
      await git(origin, "merge", "--abort");
      if (conflicts.length === 0) throw error;
      throw new PostbookError(
        "unmerged",
        `${direction.name} conflicts with ${base} in: ${conflicts.join(", ")}. Nothing was merged.`,
        `Run \`git merge ${base}\` in ${worktree}, or ask its orchestrator to, and try again.`,
      );
    });
    const commit = (await requireGit(origin, "rev-parse", "HEAD")).trim();
    await apply(recordDirectionEnd, { type: "direction.merged", data: { direction: direction.id, commit } });
    return { merged: direction.name, into: base, commit };
  },
});
