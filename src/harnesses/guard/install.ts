import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { PostbookError } from "../../errors.js";
import { git } from "../../machine/git.js";
import { AS_SECOND, hasSecondLine, managerFileOf } from "../../machine/git-hooks/managers.js";
import { GUARD_SCRIPT, hasGuardLine, hookToMove, removeGuardLine } from "../../machine/git-hooks/pre-commit.js";
import { forgetExcluded, guardWorktree, hooksOf, unguardWorktree } from "../../machine/git-hooks/worktree-guard.js";
import { writeLauncher } from "../setup/launcher.js";
import { readManifest } from "../setup/manifest.js";
import { shellWord } from "../setup/shell.js";
import { updateManifest } from "../setup/update-manifest.js";
import { GUARD_STOPS } from "./staged.js";

export interface GuardChange {
  hooks: string[];
  /** `core.hooksPath` lies inside each worktree, so a new worktree has the guard only if the hook is committed. */
  per_worktree: boolean;
  /** A hook manager's file that could not be added to. That manager's next install takes the guard out. */
  left_alone?: string;
  /** Where the user's own hooks have been moved to. The guard runs them after itself. */
  moved?: string[];
}

export interface Layout {
  script: string;
  /** `isUsers` marks the one that the command runs in, or else the main one. */
  worktrees: { worktree: string; hooks: string; isUsers: boolean }[];
  perWorktree: boolean;
  /** Other repositories run the same hooks. */
  isShared: boolean;
}

export async function layoutOf(cwd: string): Promise<Layout> {
  const common = await git(cwd, "rev-parse", "--path-format=absolute", "--git-common-dir");
  if (common === undefined) {
    throw new PostbookError("invalid_input", `${cwd} is not in a git repository.`, "Run this inside the one to guard.");
  }
  const listed = (await git(cwd, "worktree", "list", "--porcelain")) ?? "";
  // Git lists a submodule's own folder in place of its checkout.
  const named = [...listed.matchAll(/^worktree (.*)$/gm)].map(([, path]) => path as string);
  const paths = await Promise.all(named.map(async (path) => (await git(path, "rev-parse", "--show-toplevel")) ?? path));
  const own = (await git(cwd, "rev-parse", "--show-toplevel")) ?? paths[0];
  const found = await Promise.all(paths.map(async (worktree) => ({ worktree, hooks: await hooksOf(worktree) })));
  const [scope, setting] =
    (await git(cwd, "config", "--show-scope", "--type=path", "core.hooksPath"))?.split("\t") ?? [];
  const perWorktree = setting !== undefined && !setting.startsWith("/");
  return {
    script: join(common, GUARD_SCRIPT),
    worktrees: found.flatMap(({ worktree, hooks }) => (hooks ? { worktree, hooks, isUsers: worktree === own } : [])),
    perWorktree,
    isShared: !perWorktree && (scope === "global" || scope === "system"),
  };
}

function hookFiles(worktrees: Layout["worktrees"]): string[] {
  return [...new Set(worktrees.map(({ hooks }) => join(hooks, "pre-commit")))];
}

/** The hook managers' files that lack the guard's line, in the user's worktree. */
export async function unguardedManagerFiles(cwd: string): Promise<string[]> {
  return (await layoutOf(cwd)).worktrees.flatMap(({ worktree, hooks, isUsers }) => {
    const manager = isUsers && managerFileOf(worktree, hooks);
    return manager && !hasSecondLine(manager) ? manager.path : [];
  });
}

/** Everyone who pulls would get the guard's hook, and not the one that was moved aside for it. */
async function refuseMovingCommitted(hook: string): Promise<void> {
  const folder = dirname(hook);
  // Inside .git, a path would be read as one at the top of the worktree.
  const isInWorktree = (await git(folder, "rev-parse", "--is-inside-work-tree")) === "true";
  if (!isInWorktree || !(await git(folder, "ls-files", "--", basename(hook)))) return;
  throw new PostbookError(
    "forbidden",
    `${hook} is committed, and is not an executable shell script that the guard's line could be added to. Nothing was changed.`,
    "Give it another name, put a shell script that runs it in its place, and run `postbook guard install`.",
  );
}

function unwritable(cause: unknown): PostbookError {
  const hint = "Check `git config core.hooksPath`, and that you may write there.";
  return new PostbookError("forbidden", `The hook cannot be written: ${(cause as Error).message}.`, hint, { cause });
}

export async function installGuard(cwd: string, home: string): Promise<GuardChange> {
  const layout = await layoutOf(cwd);
  const moves = [...new Set(layout.worktrees.map(({ hooks }) => hooks))].flatMap((hooks) => hookToMove(hooks) ?? []);
  for (const { hook } of moves) await refuseMovingCommitted(hook);
  const launcher = shellWord(writeLauncher(home));
  const files: string[] = [];
  try {
    for (const { worktree, hooks, isUsers } of layout.worktrees)
      files.push(...(await guardWorktree(worktree, hooks, { isUsers })));
    writeFileAtomic.sync(
      layout.script,
      `# Written by \`postbook guard install\`. Only a refusal stops a commit; a missing or broken Postbook does not.
[ -x ${launcher} ] || exit 0
if [ "$1" = ${AS_SECOND} ] && grep -qs ${GUARD_SCRIPT} "$(git rev-parse --git-path hooks)/pre-commit"; then exit 0; fi
${launcher} guard check
[ $? -ne ${GUARD_STOPS} ]
`,
    );
  } catch (cause) {
    throw unwritable(cause);
  }
  updateManifest(home, (manifest) => {
    manifest.guards = [...new Set([...manifest.guards, dirname(layout.script)])];
  });
  const [left_alone] = await unguardedManagerFiles(cwd);
  return {
    hooks: [...new Set(files)],
    per_worktree: layout.perWorktree,
    ...(left_alone && { left_alone }),
    ...(moves.length > 0 && { moved: moves.map(({ kept }) => kept) }),
  };
}

/** A hook that other repositories share keeps its line, unless their guards are going too. */
export async function uninstallGuard(cwd: string, isLast = false): Promise<GuardChange> {
  const { script, worktrees, perWorktree, isShared } = await layoutOf(cwd);
  const wasInstalled = existsSync(script);
  try {
    if (isLast || !isShared)
      for (const { worktree, hooks, isUsers } of worktrees) await unguardWorktree(worktree, hooks, { isUsers });
    // core.hooksPath may have been set since.
    removeGuardLine(join(dirname(script), "hooks"));
    forgetExcluded(dirname(script));
    // It goes last, so that a failed attempt can be made again.
    rmSync(script, { force: true });
  } catch (cause) {
    throw unwritable(cause);
  }
  return { hooks: wasInstalled ? hookFiles(worktrees) : [], per_worktree: perWorktree };
}

/** A line without its script is a guard that has been damaged, since an uninstall takes both. */
export function guardedRepositories(home: string): string[] {
  const isGuarded = (folder: string): boolean =>
    existsSync(join(folder, GUARD_SCRIPT)) || hasGuardLine(join(folder, "hooks"));
  return readManifest(home).guards.filter(isGuarded);
}

export async function removeGuards(home: string): Promise<void> {
  for (const folder of guardedRepositories(home)) await uninstallGuard(folder, true);
}
