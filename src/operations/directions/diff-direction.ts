import { execFile } from "node:child_process";
import { LIMITS } from "../../limits.js";
import { requireGit, uncommittedIn } from "../../machine/git.js";
import type { Direction } from "../../projections/directions.js";
import { startOf } from "../fit.js";
import { TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { requireDirection } from "./direction.js";

/** Each costs a run of git. */
const MOST_UNTRACKED_FILES = 100;

export interface DirectionDiff {
  /** What differs from where it left its base, committed or not. */
  files: { path: string; status: string }[];
  uncommitted: string[];
  patch: string;
  truncated: boolean;
}

export const diffDirection = action({
  name: "diff_direction",
  description: "Its changes, committed or not.",
  access: "director",
  isLocalOnly: true,
  fields: { name: TEXT },
  required: ["name"],
  run: async ({ name }, { query }) => diffOf(await query((context) => requireDirection(name, context))),
});

async function diffOf({ worktree, base }: Direction): Promise<DirectionDiff> {
  const fork = (await requireGit(worktree, "merge-base", `refs/heads/${base}`, "HEAD")).trim();
  const options = ["--no-renames", "--no-color", "--no-ext-diff"];
  const [listed, counted, tracked, uncommitted] = await Promise.all([
    requireGit(worktree, "diff", ...options, "--name-status", "-z", fork),
    requireGit(worktree, "diff", ...options, "--numstat", "-z", fork),
    requireGit(worktree, "diff", ...options, fork),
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
    truncated: patch.length > LIMITS.diffCharacters || untracked.length > MOST_UNTRACKED_FILES,
  };
}

/** It ends with 1 whenever there is a difference. */
function newFilePatch(worktree: string, path: string): Promise<string> {
  const args = ["-C", worktree, "diff", "--no-index", "--no-color", "--no-ext-diff", "--", "/dev/null", path];
  return new Promise((resolve) =>
    execFile("git", args, { maxBuffer: 2 * LIMITS.diffCharacters }, (_error, stdout) => resolve(stdout)),
  );
}
