// The guard's lines in one worktree. Its hooks may be the repository's, or lie in a folder inside it.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { git } from "../git.js";
import { isWithin } from "../paths.js";
import { commonFolderOf } from "../worktree.js";
import { addSecondLine, hasSecondLine, managerFileOf, removeSecondLine, runsSecondLine, textOf } from "./managers.js";
import { addGuardLine, GUARD_SCRIPT, hasGuardLine, hasOwnHook, hookToMove, removeGuardLine } from "./pre-commit.js";

const IGNORED = "# Postbook's guard made this:\n";

export function hooksOf(worktree: string): Promise<string | undefined> {
  return git(worktree, "rev-parse", "--path-format=absolute", "--git-path", "hooks");
}

export function isGuarded(worktree: string, hooks: string): boolean {
  const manager = managerFileOf(worktree, hooks);
  return hasGuardLine(hooks) || (!!manager && runsSecondLine(manager, join(hooks, "pre-commit")));
}

async function isIgnored(worktree: string, path: string): Promise<boolean> {
  return (await git(worktree, "check-ignore", "--quiet", path)) !== undefined;
}

async function exclude(worktree: string, path: string): Promise<void> {
  if (await isIgnored(worktree, path)) return;
  const file = join(commonFolderOf(worktree) ?? worktree, "info/exclude");
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `\n${IGNORED}/${relative(worktree, path)}\n`);
}

/** Gives the files that call the guard. Only the worktree that the user is in gets a line that is to be committed. */
export async function guardWorktree(
  worktree: string,
  hooks: string,
  { isUsers }: { isUsers: boolean },
): Promise<string[]> {
  const manager = managerFileOf(worktree, hooks);
  // husky makes this folder at `npm install`, and git ignores it.
  if (manager && !manager.isLocal && !existsSync(hooks)) {
    mkdirSync(hooks, { recursive: true });
    writeFileSync(join(hooks, ".gitignore"), `${IGNORED}*\n`);
  }
  const moved = hookToMove(hooks);
  // `git clean` spares an ignored hook, and has to spare it in its new place too.
  if (moved && (await isIgnored(worktree, moved.hook))) await exclude(worktree, dirname(moved.kept));
  addGuardLine(hooks);
  if (manager?.isLocal && !existsSync(manager.path)) await exclude(worktree, manager.path);
  if (manager && (isUsers || (manager.isLocal && (await isIgnored(worktree, manager.path))))) addSecondLine(manager);
  return [join(hooks, "pre-commit"), ...(manager && hasSecondLine(manager) ? [manager.path] : [])];
}

/** A committed line stays in other worktrees, where it does nothing without the script. */
export async function unguardWorktree(
  worktree: string,
  hooks: string,
  { isUsers }: { isUsers: boolean },
): Promise<void> {
  removeGuardLine(hooks);
  const ignore = join(hooks, ".gitignore");
  if (textOf(ignore).startsWith(IGNORED) && readdirSync(hooks).length === 1) {
    rmSync(ignore);
    rmdirSync(hooks);
    if (readdirSync(dirname(hooks)).length === 0) rmdirSync(dirname(hooks));
  }
  const manager = managerFileOf(worktree, hooks);
  if (!manager || !hasSecondLine(manager)) return;
  const committed = await git(worktree, "show", `HEAD:${relative(worktree, manager.path)}`);
  if (isUsers || !committed?.includes(GUARD_SCRIPT)) removeSecondLine(manager);
}

export function forgetExcluded(common: string): void {
  const path = join(common, "info/exclude");
  const [kept = "", ...ours] = textOf(path).split(`\n${IGNORED}`);
  if (ours.length > 0)
    writeFileSync(path, kept + ours.map((rest) => rest.slice(rest.indexOf("\n") + 1)).join(""), "latin1");
}

/** A new worktree of a guarded repository is guarded too, unless that would change a file that git sees. */
export async function guardNewWorktree(worktree: string): Promise<void> {
  const hooks = await hooksOf(worktree);
  if (!hooks || !existsSync(join(commonFolderOf(worktree) ?? worktree, GUARD_SCRIPT))) return;
  if (
    isWithin(hooks, worktree) &&
    !managerFileOf(worktree, hooks) &&
    !(await isIgnored(worktree, join(hooks, "pre-commit")))
  )
    return;
  await guardWorktree(worktree, hooks, { isUsers: false });
}

/** Whether a file or folder that git ignores holds only what the guard has put there. */
export function isGuardsOwn(path: string): boolean {
  if (!path.endsWith("/"))
    return /lefthook-local\.yml$/.test(path) && /^(.*# Postbook's guard\n)+$/.test(readFileSync(path, "utf8"));
  const names = readdirSync(path).join();
  return names === "_" ? isGuardsOwn(`${path}_/`) : names === ".gitignore,pre-commit" && hasOwnHook(path);
}
