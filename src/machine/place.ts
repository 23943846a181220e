import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { git } from "./git.js";

/** One spelling for a remote, whatever its protocol, and never with its credentials. */
export function remoteAlias(url: string): string | undefined {
  const scpLike = /^(?:[^@/]+@)?([^:/]+):(?!\/\/)(.+)$/.exec(url);
  const parsed = URL.parse(scpLike ? `ssh://${scpLike[1]}/${scpLike[2]}` : url);
  if (!parsed?.hostname) return undefined;
  const path = parsed.pathname.replace(/\/+/g, "/").replace(/(\.git)?\/?$/, "");
  return `remote:${parsed.hostname}${path}`.toLowerCase();
}

/** Asks git where a folder is. Worktrees share a common directory, so they are one repository. */
export async function locate(folder: string, machine: string): Promise<Place> {
  const cwd = existsSync(folder) ? realpathSync(folder) : resolve(folder);
  const [paths, branch, head, origin] = await Promise.all([
    git(cwd, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"),
    git(cwd, "branch", "--show-current"),
    git(cwd, "rev-parse", "--quiet", "--verify", "HEAD"),
    git(cwd, "remote", "get-url", "origin"),
  ]);
  const [worktree = cwd, commonDirectory = cwd] = paths?.split("\n") ?? [];
  const remote = origin && remoteAlias(origin);
  // `.git` and `.bare` are named after the folder that holds them.
  const namesake = paths && basename(commonDirectory).startsWith(".") ? dirname(commonDirectory) : commonDirectory;
  return {
    cwd,
    worktree,
    branch: branch || null,
    head: head ?? null,
    repositoryName: basename(namesake, ".git"),
    aliases: [`folder:${machine}:${commonDirectory}`, ...(remote ? [remote] : [])],
  };
}

export interface Checkout {
  worktree: string;
  branch: string | null;
  head: string | null;
}

/** Where the caller stands: a git worktree, or outside git a plain folder. */
export interface Place extends Checkout {
  cwd: string;
  repositoryName: string;
  /** What the repository is recognised by, the most specific first. */
  aliases: string[];
}
