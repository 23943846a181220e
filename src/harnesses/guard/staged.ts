import { git } from "../../machine/git.js";

/** The exit status of `guard check` that stops a commit. Any other, such as a crash, lets it pass. */
export const GUARD_STOPS = 4;

/** The files that the commit in progress changes, with both names of a renamed one. A merge changes none of its own. */
export async function stagedFiles(cwd: string): Promise<string[]> {
  const [merging, names] = await Promise.all([
    git(cwd, "rev-parse", "--quiet", "--verify", "MERGE_HEAD"),
    git(cwd, "diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"),
  ]);
  return merging ? [] : (names?.split("\0").filter(Boolean) ?? []);
}
