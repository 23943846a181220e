// The manifest knows a project by its path, and loses it when its folder is renamed.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { HARNESSES } from "../../events/catalog.js";
import { GUARD_SCRIPT } from "../../machine/git-hooks/pre-commit.js";
import { checkoutAbove, isSamePath } from "../../machine/paths.js";
import { commonFolderOf } from "../../machine/worktree.js";
import { filesOf } from "../catalog.js";
import { launcherPath } from "./launcher.js";
import { isSameFile } from "./links.js";
import { homeAsInstalled, readManifest } from "./manifest.js";
import type { Target } from "./setup.js";
import { shellWord } from "./shell.js";

/** What calls another launcher is another home's, or a teammate's. */
function callsLauncher(path: string, home: string): boolean {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch {
    return false;
  }
  const launcher = launcherPath(homeAsInstalled(home));
  return [JSON.stringify(launcher), `"${shellWord(launcher)} `, ` ${shellWord(launcher)} `].some((spelling) =>
    text.includes(spelling),
  );
}

/** This home's set-ups in the project of `folder`, with files that none of the `known` ones has. */
export function unrecordedTargets(folder: string, known: Target[], home: string): Target[] {
  const project = checkoutAbove(folder) ?? folder;
  const pathsOf = (target: Target): string[] => filesOf(target, home).map(({ path }) => path);
  const covered = known.flatMap(pathsOf);
  const isUnknown = (path: string): boolean => !covered.some((other) => isSameFile(other, path));
  const missing = known.filter((target) => target.project && !existsSync(target.project));
  return HARNESSES.flatMap((harness) => {
    const paths = pathsOf({ harness, project });
    if (!paths.some((path) => isUnknown(path) && callsLauncher(path, home))) return [];
    covered.push(...paths);
    // It may be any of the projects that are missing.
    const usersItems = missing.flatMap((target) => target.usersItems ?? []);
    return { harness, project, usersItems };
  });
}

/** The common directory of the repository of `folder`, if it has this home's guard and the manifest does not say so. */
export function unrecordedGuard(folder: string, home: string): string | undefined {
  const common = commonFolderOf(checkoutAbove(folder) ?? folder);
  if (!common || readManifest(home).guards.some((each) => isSamePath(each, common))) return undefined;
  return callsLauncher(join(common, GUARD_SCRIPT), home) ? common : undefined;
}

/** The recorded projects, profiles and guarded repositories that have been moved or deleted. */
export function missingPlaces(home: string): string[] {
  const { targets, guards } = readManifest(home);
  const places = [
    ...targets.flatMap(({ project, profile }) => project || profile || []),
    ...guards.map((common) => common.replace(/\/\.git$/, "")),
  ];
  return [...new Set(places)].filter((place) => !existsSync(place));
}
