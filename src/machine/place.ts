import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { git } from "./git.js";
import { gitStoreOf, workspaceWithoutGit } from "./jujutsu.js";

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
  const workspace = workspaceWithoutGit(cwd);
  const asked = workspace ? gitStoreOf(workspace) : cwd;
  const [paths, branch, head, origin, ignoreCase] = await Promise.all([
    workspace
      ? `${workspace}\n${asked}`
      : git(cwd, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"),
    workspace ? undefined : git(cwd, "branch", "--show-current"),
    workspace ? undefined : git(cwd, "rev-parse", "--quiet", "--verify", "HEAD"),
    git(asked, "remote", "get-url", "origin"),
    git(asked, "config", "--type=bool", "core.ignoreCase"),
  ]);
  const [worktree = cwd, commonDirectory = cwd] = paths?.split("\n") ?? [];
  const remote = origin && remoteAlias(origin);
  // `.git`, `.bare` and `.jj` are named after the folder that holds them.
  const hidden = commonDirectory.replace("/.jj/repo/store/git", "/.jj");
  const namesake = paths && basename(hidden).startsWith(".") ? dirname(hidden) : hidden;
  // Each worktree has its own clone of a submodule.
  const shared = commonDirectory.replace(/(?<=\/\.git)\/worktrees\/[^/]+(?=\/modules\/)/, "");
  return {
    cwd,
    worktree,
    branch: branch || null,
    head: head ?? null,
    ignoresCase: paths ? ignoreCase === "true" : process.platform === "darwin",
    repositoryName: basename(namesake, ".git"),
    aliases: [
      `folder:${machine}:${commonDirectory}`,
      ...(shared === commonDirectory ? [] : [`folder:${machine}:${shared}`]),
      ...(remote ? [remote] : []),
      // Earlier releases took a workspace for a plain folder.
      ...(workspace ? [`folder:${machine}:${workspace}`] : []),
    ],
  };
}

export interface Checkout {
  worktree: string;
  branch: string | null;
  head: string | null;
}

/** Where the caller stands: a git worktree or a Jujutsu workspace, or outside those a plain folder. */
export interface Place extends Checkout {
  cwd: string;
  /** Names that differ only in case are one file there. */
  ignoresCase?: boolean;
  repositoryName: string;
  /** What the repository is recognised by, the most specific first. */
  aliases: string[];
}
