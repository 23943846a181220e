import { existsSync, lstatSync, statSync } from "node:fs";
import { throughLinks } from "../../machine/paths.js";

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** The file that a path leads to, also if that does not exist yet. */
export function endOfLinks(path: string): string {
  const end = throughLinks(path);
  if (isLink(end)) throw new Error(`${path} is a link that leads in a circle`);
  return end;
}

/** Through symbolic links or as hard links. */
export function isSameFile(left: string, right: string): boolean {
  if (left === right) return true;
  if (!existsSync(left) || !existsSync(right)) return false;
  const [one, other] = [statSync(left, { bigint: true }), statSync(right, { bigint: true })];
  return one.ino === other.ino && one.dev === other.dev;
}
