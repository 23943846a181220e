import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

const OPT_OUT_FILE = ".postbook-disable";

/** Whether everything that Postbook does by itself is switched off, for this process or this folder. */
export function isSwitchedOff(folder: string): boolean {
  return meansDisabled(process.env.POSTBOOK_DISABLE) || isOptedOut(folder);
}

export function meansDisabled(value: unknown): boolean {
  return /^(1|true)$/i.test(String(value));
}

export function isOptedOut(folder: string): boolean {
  if (existsSync(join(folder, OPT_OUT_FILE))) return true;
  // A linked worktree follows its main checkout. Asking git would cost every hook more than all the rest.
  const link = join(folder, ".git");
  const main =
    statSync(link, { throwIfNoEntry: false })?.isFile() &&
    /^gitdir: (.*)\/\.git\/worktrees\//.exec(readFileSync(link, "utf8"))?.[1];
  if (main && existsSync(join(main, OPT_OUT_FILE))) return true;
  return folder !== dirname(folder) && isOptedOut(dirname(folder));
}
