import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";

/** As in Linux, more than these count as a loop. */
const MOST_LINKS = 40;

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

/** Follows the links in a path, also to what does not exist yet, so that one file has one name. A loop stands for itself. */
export function throughLinks(path: string): string {
  let current = path;
  let first: string | undefined;
  for (let followed = 0; followed <= MOST_LINKS; followed++) {
    const existing = nearestExisting(current);
    const real = realpathSync.native(existing);
    if (existing === current) return real;
    const [name = "", ...below] = relative(existing, current).split("/");
    const [spelt, target] = [join(real, name, ...below), linkTarget(join(real, name))];
    if (target === undefined) return spelt;
    first ??= spelt;
    // `join` would take out a `..` that follows another link.
    current = [...(isAbsolute(target) ? [] : [real]), target, ...below].join("/");
  }
  return first as string;
}

function linkTarget(path: string): string | undefined {
  try {
    // Nearly always nothing is there, and an exception costs more than a look.
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

export function isSamePath(left: string, right: string): boolean {
  return left === right || (!!left && !!right && throughLinks(resolve(left)) === throughLinks(resolve(right)));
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

/** For a program that a harness starts, which has work to do even then. `/` is nobody's project. */
export function leaveDeletedFolder(): void {
  try {
    // Node remembers the answer, so a folder that is deleted later fails no call.
    process.cwd();
  } catch {
    process.chdir("/");
  }
}

export function homePath(given: string | undefined = process.env.POSTBOOK_HOME): string {
  return resolveTyped(".", given?.trim() || "~/.postbook");
}
