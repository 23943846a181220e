import { execFile } from "node:child_process";
import { sha256 } from "../../events/hash.js";
import { LIMITS } from "../../limits.js";
import { requireGit, uncommittedIn } from "../../machine/git.js";
import { throughLinks } from "../../machine/paths.js";
import { worktreesOf } from "../../machine/worktree.js";
import { type ConflictList, conflictsIn } from "../changes/list-conflicts.js";
import { startOf } from "../fit.js";
import { TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { directionView, requireDirection } from "./direction.js";
import { requireIntact } from "./intact.js";

/** Each costs a run of git. */
const MOST_UNTRACKED_FILES = 100;
/** The patch is parsed, so the user's settings must not shape it. */
const PLAIN = [
  "--no-renames",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--submodule=short",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

/** Its conflicts are those with any other worktree, the one that it came from among them. */
export interface DirectionDiff extends ConflictList {
  /** What differs from where it left its base, committed or not. */
  files: { path: string; status: string }[];
  uncommitted: string[];
  patch: string;
  truncated: boolean;
  /** It changes with the diff. `merge` takes it as `if_digest`. */
  digest: string;
}

export const diffDirection = action({
  name: "diff_direction",
  description: "Its changes, committed or not, and their conflicts.",
  access: "director",
  isLocalOnly: true,
  fields: { name: TEXT },
  required: ["name"],

  async run({ name }, context): Promise<DirectionDiff> {
    const direction = await requireIntact(await context.query((live) => requireDirection(name, live)));
    const { worktree, base, repo } = await context.query((live) => directionView(direction, live));
    const diff = await diffOf(worktree, base);
    const repository = { name: repo, clones: [await worktreesOf(worktree)], elsewhere: [] };
    const own = throughLinks(worktree);
    return { ...diff, ...(await conflictsIn([repository], (...pair) => pair.includes(own), context)) };
  },
});

export async function diffOf(worktree: string, base: string): Promise<Omit<DirectionDiff, keyof ConflictList>> {
  const fork = (await requireGit(worktree, "merge-base", `refs/heads/${base}`, "HEAD")).trim();
  const [listed, counted, tracked, uncommitted] = await Promise.all([
    requireGit(worktree, "diff", ...PLAIN, "--name-status", "-z", fork),
    requireGit(worktree, "diff", ...PLAIN, "--numstat", "-z", fork),
    requireGit(worktree, "diff", ...PLAIN, fork),
    uncommittedIn(worktree),
  ]);
  const untracked = uncommitted.filter(({ status }) => status === "??").map(({ path }) => path);
  let patch = tracked;
  for (const path of untracked.slice(0, MOST_UNTRACKED_FILES))
    if (patch.length < LIMITS.diffCharacters) patch += await newFilePatch(worktree, path);
  // A file that was only touched is listed too, but not counted.
  const files = [...listed.matchAll(/(\w)\0([^\0]+)\0/g)]
    .map(([, status = "", path = ""]) => ({ path, status }))
    .filter(({ path }) => counted.includes(`\t${path}\0`));
  return {
    files: [...files, ...untracked.map((path) => ({ path, status: "A" }))],
    uncommitted: uncommitted.map(({ path }) => path),
    patch: startOf(patch, LIMITS.diffCharacters),
    digest: sha256(patch + untracked.join("\0")),
    truncated: patch.length > LIMITS.diffCharacters || untracked.length > MOST_UNTRACKED_FILES,
  };
}

/** It ends with 1 whenever there is a difference. */
function newFilePatch(worktree: string, path: string): Promise<string> {
  const args = ["-C", worktree, "diff", "--no-index", ...PLAIN, "--", "/dev/null", path];
  return new Promise((resolve) =>
    execFile("git", args, { maxBuffer: 2 * LIMITS.diffCharacters }, (_error, stdout) => resolve(stdout)),
  );
}
