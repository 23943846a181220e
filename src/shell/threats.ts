import { enter, UNKNOWN } from "./commands.js";
import { argumentsOf, type GitArguments, type GitCommand } from "./git-command.js";

/** Which of the uncommitted files under its paths a command reaches. A `loose` one is not in an untracked folder. */
export type Reach = "all" | "tracked" | "unstaged" | "staged" | "untracked" | "loose";

/** What a git command would do to uncommitted work, whoever's that is. */
export type Threat = { command: string; folder: string } & (FileThreat | StashThreat);

export interface FileThreat {
  effect: "destroy" | "hide" | "commit";
  reach: Reach;
  pathspecs: string[];
  /** It names a commit if git knows one of that name, and is otherwise one more pathspec. */
  revision?: string | undefined;
  /** It also wipes the tracked files of submodules. */
  isRecursive?: boolean;
}

export interface StashThreat {
  effect: "take" | "drop";
  /** Undefined for all of them. */
  stash: string | undefined;
}

type Judge = (
  args: GitArguments,
  folder: string,
) => ((FileThreat | StashThreat) & { folder?: string; command?: string }) | false;

const EVERYTHING = [":/"];

const wipe: FileThreat = { effect: "destroy", reach: "tracked", pathspecs: EVERYTHING };
const named = ({ operands, paths }: GitArguments): string[] => [...operands, ...paths];
const orElse = (pathspecs: string[], otherwise: string[]): string[] => (pathspecs.length > 0 ? pathspecs : otherwise);

const checkout: Judge = ({ has, operands: [revision, ...others], paths }) => {
  const pathspecs = [...others, ...paths];
  if (has("f", "force") && pathspecs.length === 0) return { ...wipe, revision };
  return !has("b", "B", "orphan", "detach") && { effect: "destroy", reach: "unstaged", pathspecs, revision };
};

const restore: Judge = (args) => {
  const isOfIndex = args.has("S", "staged");
  const reach = isOfIndex || args.has("s", "source") ? "tracked" : "unstaged";
  return (!isOfIndex || args.has("W", "worktree")) && { effect: "destroy", reach, pathspecs: named(args) };
};

const clean: Judge = (args) => {
  const spared = args.valuesOf("e", "exclude").flatMap((pattern) => [`:!${pattern}`, `:!*/${pattern}`]);
  const reach = args.has("d") || named(args).length > 0 ? "untracked" : "loose";
  const pathspecs = [...orElse(named(args), ["."]), ...spared];
  return args.has("f", "force") && !args.has("n", "dry-run", "X") && { effect: "destroy", reach, pathspecs };
};

const stash: Judge = ({ has, operands: [action = "push", ...rest], paths }) => {
  if (action === "clear") return { effect: "drop", stash: undefined };
  if (action === "drop") return { effect: "drop", stash: rest[0] ?? "0" };
  if (action === "pop" || action === "branch") return { effect: "take", stash: rest[action === "pop" ? 0 : 1] ?? "0" };
  const reach = has("u", "include-untracked", "a", "all") ? "all" : has("S", "staged") ? "staged" : "tracked";
  const pathspecs = orElse(action === "push" ? [...rest, ...paths] : [], EVERYTHING);
  return (action === "push" || action === "save") && { effect: "hide", reach, pathspecs };
};

const worktree: Judge = ({ has, operands: [action, path = UNKNOWN] }, from) => {
  const folder = action === "remove" && has("f", "force") && enter(from, path);
  return !!folder && { effect: "destroy", reach: "all", pathspecs: ["."], folder, command: "git worktree remove" };
};

const add: Judge = (args) => {
  const pathspecs = orElse(named(args), args.has("A", "all", "u", "update") ? EVERYTHING : []);
  const reach = args.has("u", "update") ? "tracked" : "all";
  return !args.has("n", "dry-run", "N", "intent-to-add") && { effect: "commit", reach, pathspecs };
};

const commit: Judge = (args) => {
  const reach = args.has("a", "all") || named(args).length > 0 ? "tracked" : "staged";
  const pathspecs = orElse(named(args), args.has("o", "only") ? [] : EVERYTHING);
  return !args.has("dry-run") && { effect: "commit", reach, pathspecs };
};

const remove: Judge = (args) =>
  args.has("f", "force") && !args.has("cached", "n", "dry-run") && { ...wipe, pathspecs: named(args) };

const autostash: Judge = ({ has }) => has("autostash") && { ...wipe, effect: "hide" };

const submodule: Judge = ({ has, operands: [action] }) =>
  has("f", "force") && (action === "update" || action === "deinit") && { ...wipe, pathspecs: [], isRecursive: true };

/** Each verb's judge, and its options that take a value. */
const VERBS = new Map<string, [Judge, ...string[]]>([
  ["reset", [({ has }) => has("hard") && wipe]],
  ["checkout", [checkout, "b", "B", "orphan"]],
  ["switch", [({ has }) => has("f", "force", "discard-changes") && wipe, "c", "C"]],
  ["restore", [restore, "s", "source"]],
  ["clean", [clean, "e", "exclude"]],
  ["stash", [stash, "m", "message"]],
  ["worktree", [worktree]],
  ["rebase", [(args, folder) => (args.has("abort", "skip") ? wipe : autostash(args, folder))]],
  ["pull", [autostash]],
  ["merge", [autostash]],
  ["submodule", [submodule]],
  ["rm", [remove]],
  ["add", [add]],
  ["commit", [commit, ..."m F C c t message file author date fixup squash trailer reuse-message cleanup".split(" ")]],
]);

/** Whether a command may move HEAD, the index or the stash. */
export function isJudged({ verb }: GitCommand): boolean {
  return VERBS.has(verb);
}

export function threatsOf(commands: GitCommand[]): Threat[] {
  let mayHaveUnstaged = false;
  let ownStashes = 0;
  return commands.flatMap(({ folder, verb, args }): Threat[] => {
    const [judge, ...valued] = VERBS.get(verb) ?? [];
    const parsed = judge && argumentsOf(args, valued);
    const threat = parsed && !parsed.has("h", "help", "p", "patch", "interactive") && judge(parsed, folder);
    mayHaveUnstaged ||= verb === "reset" || verb === "restore";
    if (!threat) return [];
    const command = `git ${verb}`;
    // What the script itself does first cannot be looked at beforehand.
    if ("stash" in threat) return threat.stash === "0" && ownStashes-- > 0 ? [] : [{ folder, command, ...threat }];
    if (verb === "stash") ownStashes = Math.max(ownStashes, 0) + 1;
    if (threat.effect === "commit" && threat.reach === "staged" && mayHaveUnstaged) return [];
    const isRecursive = threat.isRecursive || (threat.effect === "destroy" && parsed.has("recurse-submodules"));
    return [
      { folder, command, ...threat, isRecursive, pathspecs: threat.pathspecs.filter((each) => each !== UNKNOWN) },
    ];
  });
}

/** Adds what the recursive ones would do in each of a checkout's submodules. */
export function withSubmodules(threats: Threat[], submodulesOf: (folder: string) => string[]): Threat[] {
  return threats.flatMap((threat) => {
    const inner = "isRecursive" in threat && threat.isRecursive ? submodulesOf(threat.folder) : [];
    return [threat, ...inner.map((folder) => ({ ...wipe, command: threat.command, folder }))];
  });
}
