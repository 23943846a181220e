import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import type { Place, Survey, Whereabouts } from "../operations/context.js";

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
  for (const path of paths) found.paths.set(path, await whereabouts(resolveTyped(place.cwd, path), place, locate));
  for (const folder of new Set(folders)) {
    const absolute = resolveTyped(place.cwd, folder);
    if (existsSync(`${absolute}/`)) found.folders.set(folder, await locate(absolute));
  }
  // A direction's worktree lacks the role files that its main checkout has not committed.
  const { worktree, aliases } = [...found.folders.values()][0] ?? place;
  const main = /^folder:[^:]*:(.*)\/\.git$/.exec(aliases[0] ?? "")?.[1] ?? worktree;
  for (const folder of roles ? [main, worktree].map((root) => join(root, ".postbook/roles")).filter(existsSync) : []) {
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".md"))) {
      found.roles.set(file.slice(0, -".md".length).toLowerCase(), readFileSync(join(folder, file), "utf8"));
    }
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

export function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

/** Follows the links in as much of a path as exists, so that one file has one name. */
export function throughLinks(path: string): string {
  const existing = nearestExisting(path);
  return join(realpathSync(existing), relative(existing, path));
}

export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(join(folder, "/"));
}

export function checkoutAbove(path: string): string | undefined {
  if (existsSync(join(path, ".git"))) return path;
  return path === dirname(path) ? undefined : checkoutAbove(dirname(path));
}

async function whereabouts(typed: string, place: Place, locate: Locate): Promise<Whereabouts> {
  const real = throughLinks(typed);
  const checkout = checkoutAbove(real) ?? place.worktree;
  // Another worktree of the same repository may lie beside the caller's, or even inside it.
  const isOtherWorktree = checkout !== place.worktree && (await locate(checkout)).aliases[0] === place.aliases[0];
  const worktree = isOtherWorktree ? checkout : place.worktree;
  // A link that leads out of the repository is still a file in it.
  const absolute = isWithin(real, worktree) ? real : typed;
  if (!existsSync(absolute)) return { absolute, worktree };
  return { absolute, worktree, exact: statSync(absolute).isFile() ? "file" : "folder" };
}
