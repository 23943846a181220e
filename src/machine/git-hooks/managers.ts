// husky and lefthook write the hook afresh, so the guard has a second line where they keep the user's own commands.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { GUARD_SCRIPT } from "./pre-commit.js";

const MARK = "# Postbook's guard";
/** With this argument, the script does nothing while the hook has its own line. */
export const AS_SECOND = "second";
const COMMAND = `g="$(git rev-parse --git-common-dir)/${GUARD_SCRIPT}"; if [ -f "$g" ]; then sh "$g" ${AS_SECOND} || exit 1; fi`;
const LEFTHOOK_CONFIGS = ["lefthook", ".lefthook", ".config/lefthook"].flatMap((stem) =>
  [".yml", ".yaml", ".toml", ".json"].map((ending) => ({ stem, ending })),
);

/** A file of the user's own commands, which a hook manager runs. */
export interface ManagerFile {
  path: string;
  /** It belongs to one checkout, and is not meant to be committed. */
  isLocal: boolean;
  /** What the manager's hook has in it. */
  signature: RegExp;
  /** Undefined if the file is in a form that cannot be added to. */
  withGuard(lines: string[]): string[] | undefined;
}

export function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, "latin1") : "";
}

export function managerFileOf(worktree: string, hooks: string): ManagerFile | undefined {
  if (/\/\.husky\/_$/.test(hooks)) {
    const path = join(hooks, "../pre-commit");
    return { path, isLocal: false, signature: /\/h"/, withGuard: withShellLine };
  }
  const present = (suffix: string): string[] =>
    LEFTHOOK_CONFIGS.map(({ stem, ending }) => join(worktree, stem + suffix + ending)).filter(existsSync);
  const [[main], [local]] = [present(""), present("-local")];
  // Otherwise our entry would make lefthook replace a hook that it has left alone so far.
  if (![main, local].some((config) => config && textOf(config).includes("pre-commit"))) return undefined;
  const path = local ?? (main as string).replace(/\.\w+$/, "-local.yml");
  return {
    path,
    isLocal: true,
    signature: /lefthook/,
    withGuard: /\.ya?ml$/.test(path) ? withYamlEntry : () => undefined,
  };
}

function withShellLine(lines: string[]): string[] {
  return lines.toSpliced(lines[0]?.startsWith("#!") ? 1 : 0, 0, `${COMMAND} ${MARK}`);
}

const indentOf = (line: string): number => line.search(/\S/);
const isContent = (line: string): boolean => /^\s*[^\s#]/.test(line);

/** Adds `pre-commit.commands.postbook-guard`, and whichever of its parents is missing. */
function withYamlEntry(lines: string[]): string[] | undefined {
  const added = [...lines];
  let [start, end, indent] = [0, added.findLastIndex((line) => line.trim() !== "") + 1, 0];
  for (const key of ["pre-commit", "commands"]) {
    const named = new RegExp(`^(\xef\xbb\xbf)? {${indent}}["']?${key}["']?:`);
    let at = added.findIndex((line, index) => index >= start && index < end && named.test(line));
    if (at >= 0 && isContent((added[at] as string).replace(named, ""))) return undefined;
    if (at < 0) {
      at = end;
      added.splice(at, 0, `${" ".repeat(indent)}${key}: ${MARK}`);
    }
    const next = added.findIndex((line, index) => index > at && isContent(line) && indentOf(line) <= indent);
    const children = added.slice(at + 1, next < 0 ? undefined : next);
    const first = children.find(isContent);
    [start, end, indent] = [at + 1, at + 2 + children.findLastIndex(isContent), first ? indentOf(first) : indent + 2];
  }
  return added.toSpliced(end, 0, `${" ".repeat(indent)}postbook-guard: { run: '${COMMAND}' } ${MARK}`);
}

/** A parent that the user has put something under since then stays. */
function withoutGuard(lines: string[]): string[] {
  const kept: string[] = [];
  for (const line of lines.toReversed()) {
    const isParent = line.endsWith(`: ${MARK}`) && indentOf(kept.findLast(isContent) ?? "") > indentOf(line);
    if (isParent) kept.push(line.slice(0, -MARK.length - 1));
    else if (!line.endsWith(MARK)) kept.push(line);
  }
  return kept.reverse();
}

function edit(path: string, change: (lines: string[]) => string[] | undefined): void {
  const text = textOf(path);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const changed = change(text.split(newline))?.join(newline) ?? text;
  if (changed === text) return;
  if (changed === "") rmSync(path);
  else writeFileAtomic.sync(path, Buffer.from(changed, "latin1"));
}

export function hasSecondLine({ path }: ManagerFile): boolean {
  return textOf(path)
    .split("\n")
    .some((line) => isContent(line) && line.includes(COMMAND));
}

/** Whether this hook is the manager's, and so leads to that line. */
export function runsSecondLine(file: ManagerFile, hook: string): boolean {
  return hasSecondLine(file) && file.signature.test(textOf(hook));
}

export function addSecondLine(file: ManagerFile): void {
  if (!hasSecondLine(file)) edit(file.path, file.withGuard);
}

export function removeSecondLine({ path }: ManagerFile): void {
  edit(path, withoutGuard);
}
