// Of a repository inside a direction, a commit holds only a pointer. Its own commits go when the worktree goes.
import { join } from "node:path";
import { PostbookError } from "../../errors.js";
import { git, uncommittedIn } from "../../machine/git.js";
import { gitFields, isRevision } from "../../machine/worktree.js";
import { someOf } from "../../phrases.js";
import type { Direction } from "../../projections/directions.js";
import { isCheckout } from "./intact.js";

const POINTER_MODE = "160000 ";

/** The paths of the repositories that the index points to, and that are checked out. */
export async function nestedIn(worktree: string): Promise<string[]> {
  return (await gitFields(worktree, ["ls-files", "--stage", "-z"]))
    .filter((entry) => entry.startsWith(POINTER_MODE))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1))
    .filter((path) => isCheckout(join(worktree, path)));
}

export async function hasUnpushed(checkout: string, ...tips: string[]): Promise<boolean> {
  return !!(await git(checkout, "rev-list", "-1", ...tips, "--not", "--remotes"));
}

function strayRepositories({ name, worktree }: Direction, paths: string[]): PostbookError {
  return new PostbookError(
    "unmerged",
    `${name} holds a git repository that is no submodule, so git would keep none of its files: ${someOf(paths)}.`,
    `In ${worktree}, move it out, add it with \`git submodule add\`, or delete its .git to make its files the direction's.`,
  );
}

/** Refuses the uncommitted work that no commit of the direction itself can take in. */
export async function refuseNestedWork(direction: Direction): Promise<void> {
  const { name, worktree } = direction;
  const paths = (await uncommittedIn(worktree)).map(({ path }) => path);
  const stray = paths.filter((path) => path.endsWith("/"));
  if (stray.length > 0) throw strayRepositories(direction, stray);
  for (const path of paths.filter((each) => isCheckout(join(worktree, each)))) {
    const inside = (await uncommittedIn(join(worktree, path))).map((file) => join(path, file.path));
    if (inside.length > 0)
      throw new PostbookError(
        "unmerged",
        `${name} has uncommitted work in a submodule: ${someOf(inside)}.`,
        `Commit or discard it in ${join(worktree, path)}, and try again.`,
      );
  }
}

/** Refuses a merge that would leave the base pointing to a commit which only the direction has. */
export async function refuseDanglingPointers(direction: Direction): Promise<void> {
  const { name, worktree, base, origin } = direction;
  const fork = await git(worktree, "merge-base", `refs/heads/${base}`, "HEAD");
  const declared = await git(worktree, "config", "-z", "--file", ".gitmodules", "--get-regexp", "\\.path$");
  for (const path of await nestedIn(worktree)) {
    const [ours, theirs] = [join(worktree, path), join(origin, path)];
    const commit = await git(ours, "rev-parse", "HEAD");
    if (!commit || commit === (await git(worktree, "rev-parse", "--quiet", "--verify", `${fork}:${path}`))) continue;
    if (isCheckout(theirs) && (await isRevision(theirs, commit))) continue;
    if (!declared?.includes(`\n${path}\0`)) throw strayRepositories(direction, [`${path}/`]);
    if (await hasUnpushed(ours, commit))
      throw new PostbookError(
        "unmerged",
        `The submodule ${path} is at a commit that only ${name} has, so ${base} could not check it out. Nothing was merged.`,
        `Push it from ${ours}${isCheckout(theirs) ? `, or run \`git -C ${theirs} fetch ${ours} HEAD\`` : ""}, and try again.`,
      );
  }
}
