import { existsSync, readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

const PROGRAM_FOLDERS = /^(bin|pi|cache)$/;
/** A home may be a folder that holds other things too, so nothing is deleted that is not named here. */
const DATA =
  /^(postbook\.db.*|copy-[0-9a-f-]+\.db.*|accounts|announced|changes\.db.*|backend\.json|backups|set-aside|config\.json|cursors|checks|directions\.json|director-key|faults\.jsonl.*|keys|last-look|launches|recordings|server\.log|machine-(id|key))$/;

function entriesOf(home: string, pattern: RegExp): string[] {
  return existsSync(home)
    ? readdirSync(home)
        .filter((name) => pattern.test(name))
        .map((name) => join(home, name))
    : [];
}

function bytesOf(path: string): number {
  const stat = statSync(path);
  return stat.isDirectory() ? readdirSync(path).reduce((sum, name) => sum + bytesOf(join(path, name)), 0) : stat.size;
}

export function dataIn(home: string): { path: string; bytes: number }[] {
  return entriesOf(home, DATA).map((path) => ({ path, bytes: bytesOf(path) }));
}

/** `bin`, `app` and the like are common names, so of those folders only Postbook's own files go. */
export function removeProgram(home: string): void {
  const files = [
    "bin/postbook",
    "pi/postbook.js",
    "doorbell",
    "changes.bell",
    "server.json",
    "installed.json",
    "status-lines.json",
  ].map((name) => join(home, name));
  const copy = existsSync(join(home, "app/node_modules/postbook")) ? [join(home, "app")] : [];
  for (const path of [...files, ...copy, ...entriesOf(join(home, "cache"), /\.cjs-v|^upgrading$|^sealed-.+\.json$/)])
    rmSync(path, { recursive: true, force: true });
  for (const folder of entriesOf(home, PROGRAM_FOLDERS)) removeIfEmpty(folder);
}

export function removeData(home: string): void {
  const backups = join(home, "backups");
  for (const path of [
    ...entriesOf(backups, /^[0-9A-Z]{26}-/),
    ...entriesOf(home, DATA).filter((each) => each !== backups),
  ])
    rmSync(path, { recursive: true });
  for (const folder of [backups, home]) removeIfEmpty(folder);
}

function removeIfEmpty(folder: string): void {
  if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
}
