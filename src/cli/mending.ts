import type { Command } from "commander";
import { checkLauncher, targetsToMend } from "../doctor/harnesses.js";
import { harmlessResult } from "../harmless.js";
import { guardMendings } from "../harnesses/guard/faults.js";
import { guardedRepositories, installGuard } from "../harnesses/guard/install.js";
import { setUp } from "../harnesses/setup/install.js";
import { launcherPath, writeLauncher } from "../harnesses/setup/launcher.js";
import { homeAsInstalled } from "../harnesses/setup/manifest.js";
import { homePath } from "../machine/paths.js";
import { agree, type SetupOptions } from "./installing.js";
import { renderMending } from "./render/install.js";

/** Mends what Postbook has written itself: its entries, its launcher and its guards. The user's own settings stay. */
export async function mend(options: SetupOptions, command: Command): Promise<string[]> {
  const home = homeAsInstalled(homePath());
  const [targets, repositories] = [targetsToMend(home), guardedRepositories(home)];
  const outcomes = targets.map((target) => setUp(target, "add", home, "plan"));
  const hooks = await Promise.all(repositories.map(guardMendings));
  const isLauncherBroken = targets.length + repositories.length > 0 && checkLauncher(home).status === "fault";
  const plan = { outcomes, hooks: hooks.flat(), launcher: isLauncherBroken ? launcherPath(home) : undefined };
  const hasChanges = isLauncherBroken || plan.hooks.length > 0 || outcomes.some(({ changes }) => changes.length > 0);
  if (!hasChanges || !(await agree(renderMending(harmlessResult(plan)), true, options, command))) return [];

  if (isLauncherBroken) writeLauncher(home);
  const written = targets.flatMap((target) => setUp(target, "add", home, "write").changes.map(({ path }) => path));
  for (const repository of repositories.filter((_, index) => hooks[index]?.length))
    await installGuard(repository, home);
  return [...(plan.launcher ? [plan.launcher] : []), ...written, ...plan.hooks.map(({ path }) => path)];
}
