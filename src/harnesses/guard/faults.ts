import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { hookToMove, missingKeptHook } from "../../machine/git-hooks/pre-commit.js";
import { isGuarded } from "../../machine/git-hooks/worktree-guard.js";
import { layoutOf, unguardedManagerFiles } from "./install.js";

/** A file that keeps the guard from working, and what installing it again does to that file. */
export interface GuardFault {
  path: string;
  problem: string;
  mending: string;
}

const GETS_LINE = "gets the guard's line";

function hookFault(folder: string): GuardFault {
  const path = join(folder, "pre-commit");
  const isDisabled = existsSync(path) && (statSync(path).mode & 0o100) === 0;
  const kept = hookToMove(folder)?.kept;
  return {
    path,
    problem: isDisabled ? "is not executable" : "does not call it, or calls it as an earlier version did",
    mending: kept ? `is moved to ${kept}, and replaced by a hook that runs the guard first` : GETS_LINE,
  };
}

export async function guardFaults(repository: string): Promise<GuardFault[]> {
  const { script, worktrees } = await layoutOf(repository);
  const unguarded = worktrees.filter(({ worktree, hooks }) => !isGuarded(worktree, hooks)).map(({ hooks }) => hooks);
  const runsCheck = existsSync(script) && readFileSync(script, "utf8").includes(" guard check\n");
  return [
    ...[...new Set(unguarded)].map(hookFault),
    ...(runsCheck ? [] : [{ path: script, problem: "is missing or damaged", mending: "is written afresh" }]),
  ];
}

/** What `doctor --fix` would write. A hook manager's file gets its line along with any other mending. */
export async function guardMendings(repository: string): Promise<Omit<GuardFault, "problem">[]> {
  const faults = await guardFaults(repository);
  const managerFiles = faults.length > 0 ? await unguardedManagerFiles(repository) : [];
  return [...faults, ...managerFiles.map((path) => ({ path, mending: GETS_LINE }))];
}

/** The user's hooks that were moved aside for the guard, and are no longer there. */
export async function lostHooks(repository: string): Promise<string[]> {
  const { worktrees } = await layoutOf(repository);
  return [...new Set(worktrees.flatMap(({ hooks }) => missingKeptHook(hooks) ?? []))];
}
