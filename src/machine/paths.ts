import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";

/** No shell has expanded the tilde in a tool's argument, a team's file or a harness's configuration. */
export function resolveTyped(cwd: string, path: string): string {
  // `homedir` reads the same variable first, but loading its module would cost every hook time.
  return resolve(
    cwd,
    path.trim().replace(/^~(?=$|\/)/, () => process.env.HOME || homedir()),
  );
}

export function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

/** Follows the links in as much of a path as exists, so that one file has one name. */
export function throughLinks(path: string): string {
  const existing = nearestExisting(path);
  const real = realpathSync(existing);
  return existing === path ? real : join(real, relative(existing, path));
}

export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(join(folder, "/"));
}

export function checkoutAbove(path: string): string | undefined {
  // Codex's sandbox leaves an empty `.git` in each folder that it may write to, also in /tmp.
  const link = `${path}/.git`;
  if (existsSync(link) && (existsSync(`${link}/HEAD`) || statSync(link).isFile())) return path;
  return path === dirname(path) ? undefined : checkoutAbove(dirname(path));
}

export function homePath(given: string | undefined = process.env.POSTBOOK_HOME): string {
  return resolveTyped(".", given?.trim() || "~/.postbook");
}
