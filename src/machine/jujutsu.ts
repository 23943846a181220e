// A Jujutsu workspace keeps its history in a git repository, which git itself finds only if `.git` is beside `.jj`.
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { checkoutAbove, isWithin, throughLinks } from "./paths.js";

function workspaceAbove(path: string): string | undefined {
  if (existsSync(`${path}/.jj/repo`)) return path;
  return path === dirname(path) ? undefined : workspaceAbove(dirname(path));
}

/** The root of the workspace that a path lies in, unless a git checkout is as near. */
export function workspaceWithoutGit(path: string): string | undefined {
  const workspace = workspaceAbove(path);
  const checkout = workspace && checkoutAbove(path);
  return checkout && isWithin(checkout, workspace) ? undefined : workspace;
}

/** Undefined in a plain folder. */
export function rootAbove(path: string): string | undefined {
  return workspaceWithoutGit(path) ?? checkoutAbove(path);
}

/** The git repository that all the workspaces share. */
export function gitStoreOf(workspace: string): string {
  const link = join(workspace, ".jj/repo");
  const repository = statSync(link).isFile() ? resolve(dirname(link), readFileSync(link, "utf8")) : link;
  const target = join(repository, "store/git_target");
  return throughLinks(existsSync(target) ? resolve(dirname(target), readFileSync(target, "utf8")) : repository);
}
