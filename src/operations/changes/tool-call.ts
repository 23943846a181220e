import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { LIMITS } from "../../limits.js";
import { isOptedOut } from "../../machine/opt-out.js";
import { checkoutAbove, resolveTyped, throughLinks } from "../../machine/paths.js";
import { gitFolderOf } from "../../machine/worktree.js";
import type { SimpleCommand } from "../../shell/commands.js";
import type { EditedFile } from "./guard-edit.js";

/** A call of one of a harness's own tools, as far as it bears on files. Paths are as the model wrote them. */
export interface ToolCall {
  edits?: string[] | undefined;
  /** Those among them that are replaced or deleted whole. */
  replaces?: string[] | undefined;
  reads?: string[] | undefined;
  command?: string | undefined;
  /** Where the command runs, if that is not the session's folder. */
  folder?: string | undefined;
  /** The same for a call that is repeated. */
  input?: unknown;
}

/** A search, or a file's first lines, shows too little of it to count. */
const READERS = /^(cat|sed|nl|less|bat)$/;
const NAMED_FILES = 20;

export function worktreeAround(folder: string): string | undefined {
  const worktree = checkoutAbove(folder);
  return worktree && !isOptedOut(worktree) ? worktree : undefined;
}

/** Those among the `known` worktrees that are submodules of this folder's checkout. */
export function submodulesAround(folder: string, known: string[]): string[] {
  const root = checkoutAbove(throughLinks(folder));
  return known.filter((each) => each.startsWith(`${root}/`) && gitFolderOf(each)?.includes("/modules/"));
}

/** Each file is judged where it lies. Outside git, and inside git's own folder, nothing is followed. */
export function locateFiles(typed: string[] | undefined, cwd: string, whole: string[] = []): EditedFile[] {
  return [...new Set(typed)].flatMap((name) => {
    if (name.length > LIMITS.textCharacters || name.includes("\0")) return [];
    const real = throughLinks(name.startsWith("~") ? resolveTyped(cwd, name) : resolve(cwd, name));
    const worktree = worktreeAround(dirname(real));
    const path = worktree && relative(worktree, real);
    return worktree && path && !/^\.git(\/|$)/.test(path) ? { worktree, path, isWhole: whole.includes(name) } : [];
  });
}

function operandsOf({ folder, args, redirected }: SimpleCommand): string[] {
  const words = [...redirected, ...args].filter((word) => /^[^-\0][^\0\n]{0,500}$/.test(word));
  return folder ? words.slice(0, NAMED_FILES).map((word) => resolveTyped(folder, word)) : [];
}

/** The files that a script shows to its model. */
export function filesReadBy(commands: SimpleCommand[]): string[] {
  return commands
    .filter(({ program }) => READERS.test(program))
    .flatMap(operandsOf)
    .slice(0, NAMED_FILES)
    .filter(existsSync);
}

/** The worktrees that a script runs in, and those of the `known` that its words name a path in. */
export function worktreesOfScript(folders: string[], commands: SimpleCommand[], known: string[]): string[] {
  const entered = [...new Set([...folders, ...commands.flatMap(({ folder }) => folder ?? [])])].slice(0, NAMED_FILES);
  const named = commands.flatMap(operandsOf).flatMap((path) =>
    known
      .filter((worktree) => `${path}/`.startsWith(`${worktree}/`))
      .sort()
      .slice(-1),
  );
  return [...new Set([...entered.flatMap((folder) => worktreeAround(throughLinks(folder)) ?? []), ...named])];
}
