import { existsSync, statSync } from "node:fs";
import { rootAbove } from "../machine/jujutsu.js";
import { isWithin, resolveTyped, throughLinks } from "../machine/paths.js";
import type { Place } from "../machine/place.js";
import { roleFilesOf } from "../machine/role-files.js";
import type { ResolvedPath, Survey } from "../operations/context.js";

type Locate = (folder: string) => Promise<Place>;

export interface Surveyed {
  paths?: string[] | undefined;
  folders?: string[] | undefined;
  roles?: boolean;
}

/** Looks up what a decision needs to know about the disk, since the decision itself does no I/O. */
export async function survey(
  { paths = [], folders = [], roles }: Surveyed,
  place: Place,
  locate: Locate,
): Promise<Survey> {
  const found: Survey = { paths: new Map(), folders: new Map(), roles: new Map() };
  for (const path of paths) found.paths.set(path, await resolvePath(resolveTyped(place.cwd, path), place, locate));
  for (const folder of new Set(folders)) {
    const absolute = resolveTyped(place.cwd, folder);
    if (existsSync(`${absolute}/`)) found.folders.set(folder, await locate(absolute));
  }
  if (roles) found.roles = roleFilesOf([...found.folders.values()][0] ?? place);
  return found;
}

async function resolvePath(typed: string, place: Place, locate: Locate): Promise<ResolvedPath> {
  const real = throughLinks(typed);
  const checkout = rootAbove(real) ?? place.worktree;
  // Another worktree of the same repository may lie beside the caller's, or even inside it.
  const isOtherWorktree = checkout !== place.worktree && (await locate(checkout)).aliases[0] === place.aliases[0];
  const worktree = isOtherWorktree ? checkout : place.worktree;
  // A link that leads out of the repository is still a file in it.
  const absolute = isWithin(real, worktree) ? real : typed;
  if (!existsSync(absolute)) return { absolute, worktree };
  return { absolute, worktree, exact: statSync(absolute).isFile() ? "file" : "folder" };
}
