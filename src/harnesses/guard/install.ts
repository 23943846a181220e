import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { PostbookError } from "../../errors.js";
import { git } from "../../machine/git.js";
import { writeLauncher } from "../setup/launcher.js";
import { readManifest } from "../setup/manifest.js";
import { shellWord } from "../setup/shell.js";
import { updateManifest } from "../setup/update-manifest.js";
import { addGuardLine, GUARD_SCRIPT, hasGuardLine, removeGuardLine } from "./pre-commit.js";
import { GUARD_STOPS } from "./staged.js";

export interface GuardChange {
  hooks: string[];
  /** `core.hooksPath` lies inside each worktree, so a new worktree has the guard only if the hook is committed. */
  per_worktree: boolean;
}

interface Layout {
  script: string;
  hookFolders: string[];
  perWorktree: boolean;
  /** Other repositories run the same hooks. */
  isShared: boolean;
}

async function layoutOf(cwd: string): Promise<Layout> {
  const common = await git(cwd, "rev-parse", "--path-format=absolute", "--git-common-dir");
  if (common === undefined) {
    throw new PostbookError("invalid_input", `${cwd} is not in a git repository.`, "Run this inside the one to guard.");
  }
  const listed = (await git(cwd, "worktree", "list", "--porcelain")) ?? "";
  const worktrees = [...listed.matchAll(/^worktree (.*)$/gm)].map(([, path]) => path as string);
  const folders = await Promise.all(
    worktrees.map((path) => git(path, "rev-parse", "--path-format=absolute", "--git-path", "hooks")),
  );
  const [scope, setting] =
    (await git(cwd, "config", "--show-scope", "--type=path", "core.hooksPath"))?.split("\t") ?? [];
  const perWorktree = setting !== undefined && !setting.startsWith("/");
  return {
    script: join(common, GUARD_SCRIPT),
    hookFolders: [...new Set(folders.flatMap((folder) => folder ?? []))],
    perWorktree,
    isShared: !perWorktree && (scope === "global" || scope === "system"),
  };
}

function described({ hookFolders, perWorktree }: Layout): GuardChange {
  return { hooks: hookFolders.map((folder) => join(folder, "pre-commit")), per_worktree: perWorktree };
}

/** The hooks that have lost their line, as when a hook manager writes them afresh. */
export async function unguardedHooks(cwd: string): Promise<string[]> {
  return (await layoutOf(cwd)).hookFolders.filter((folder) => !hasGuardLine(folder));
}

export async function installGuard(cwd: string, home: string): Promise<GuardChange> {
  const layout = await layoutOf(cwd);
  const launcher = shellWord(writeLauncher(home));
  try {
    for (const folder of layout.hookFolders) addGuardLine(folder);
    writeFileAtomic.sync(
      layout.script,
      `# Written by \`postbook guard install\`. Only a refusal stops a commit; a missing or broken Postbook does not.
[ -x ${launcher} ] || exit 0
${launcher} guard check
[ $? -ne ${GUARD_STOPS} ]
`,
    );
  } catch (cause) {
    const hint = "Check `git config core.hooksPath`, and that you may write there.";
    throw new PostbookError("forbidden", `The hook cannot be written: ${(cause as Error).message}.`, hint, { cause });
  }
  updateManifest(home, (manifest) => {
    manifest.guards = [...new Set([...manifest.guards, dirname(layout.script)])];
  });
  return described(layout);
}

/** A hook that other repositories share keeps its line, unless their guards are going too. */
export async function uninstallGuard(cwd: string, isLast = false): Promise<GuardChange> {
  const layout = await layoutOf(cwd);
  const wasInstalled = existsSync(layout.script);
  rmSync(layout.script, { force: true });
  if (isLast || !layout.isShared) for (const folder of layout.hookFolders) removeGuardLine(folder);
  return described(wasInstalled ? layout : { ...layout, hookFolders: [] });
}

export function guardedRepositories(home: string): string[] {
  return readManifest(home).guards.filter((folder) => existsSync(join(folder, GUARD_SCRIPT)));
}

export async function removeGuards(home: string): Promise<void> {
  for (const folder of guardedRepositories(home)) await uninstallGuard(folder, true);
}
