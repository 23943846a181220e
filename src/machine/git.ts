import { execFile } from "node:child_process";
import { PostbookError } from "../errors.js";

/** What git prints, less the last line break. Undefined if it fails, or is not installed. */
export function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile("git", ["-C", cwd, ...args], { maxBuffer: Number.POSITIVE_INFINITY }, (error, stdout) =>
      resolve(error ? undefined : stdout.replace(/\n$/, "")),
    );
  });
}

/** A look must not take the index's lock from an agent who is committing. */
const WITHOUT_LOCKS = ["--no-optional-locks", "-c", "diff.autoRefreshIndex=false"];

/** Runs git where it has to succeed, and passes a failure on in git's own words. */
export function requireGit(cwd: string, ...args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(
      "git",
      [...WITHOUT_LOCKS, "-c", "diff.suppressBlankEmpty=false", "-C", cwd, ...args],
      { maxBuffer: Number.POSITIVE_INFINITY },
      (error, stdout, stderr) =>
        error
          ? reject(
              new PostbookError(
                "unmerged",
                `git ${args.find((word) => /^[a-z][a-z-]*$/.test(word))} failed in ${cwd}: ${(stderr || stdout).trim()}`,
                "Mend that, and try again. Nothing was discarded.",
              ),
            )
          : resolve(stdout),
    );
  });
}

export async function uncommittedIn(worktree: string): Promise<{ path: string; status: string }[]> {
  const entries = (
    await requireGit(
      worktree,
      "status",
      "--porcelain",
      "--no-renames",
      "--untracked-files=all",
      "--ignore-submodules=none",
      "-z",
    )
  )
    .split("\0")
    .filter(Boolean);
  return entries.map((entry) => ({ path: entry.slice(3), status: entry.slice(0, 2) }));
}
