import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "./place.js";

/** A repository's own role files, by name. A worktree lacks those that its main checkout has not committed. */
export function roleFilesOf({ worktree, aliases }: Place): Map<string, string> {
  const main = /^folder:[^:]*:(.*)\/\.git$/.exec(aliases[0] ?? "")?.[1] ?? worktree;
  const roles = new Map<string, string>();
  for (const folder of [main, worktree].map((root) => join(root, ".postbook/roles")).filter(existsSync)) {
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".md")))
      roles.set(file.slice(0, -".md".length).toLowerCase(), readFileSync(join(folder, file), "utf8"));
  }
  return roles;
}
