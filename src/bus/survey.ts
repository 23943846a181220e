import { existsSync, lstatSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, relative, resolve } from "node:path";
import type { Place, Survey, Whereabouts } from "../operations/context.js";

/** Looks up what a decision needs to know about the disk, since the decision itself does no I/O. */
export async function survey(
  { paths = [], folders = [] }: { paths?: string[] | undefined; folders?: string[] | undefined },
  { cwd, worktree }: Place,
  locate: (folder: string) => Promise<Place>,
): Promise<Survey> {
  const found: Survey = { paths: new Map(), folders: new Map() };
  for (const path of paths) found.paths.set(path, whereabouts(resolveTyped(cwd, path), worktree));
  for (const folder of new Set(folders)) {
    const absolute = resolveTyped(cwd, folder);
    if (existsSync(`${absolute}/`)) found.folders.set(folder, await locate(absolute));
  }
  return found;
}

/** No shell has expanded the tilde in a tool's argument or a team's file. */
export function resolveTyped(cwd: string, path: string): string {
  return resolve(
    cwd,
    path.trim().replace(/^~(?=$|\/)/, () => homedir()),
  );
}

function whereabouts(typed: string, worktree: string): Whereabouts {
  const absolute = throughLinks(typed, worktree);
  if (!existsSync(absolute)) return { absolute };
  return { absolute, exact: lstatSync(absolute).isFile() ? "file" : "folder" };
}

/** git names the worktree by its real path, and a caller may come through a link, as /tmp is on macOS. */
function throughLinks(path: string, worktree: string): string {
  if (`${path}/`.startsWith(`${worktree}/`)) return path;
  for (const { index } of `${path}/`.matchAll(/(?<=.)\//g)) {
    const start = path.slice(0, index);
    if (!existsSync(start)) break;
    const inside = relative(worktree, realpathSync(start));
    if (!`${inside}/`.startsWith("../") && !isAbsolute(inside)) return resolve(worktree, inside) + path.slice(index);
  }
  return path;
}
