// Looks at a git worktree. None of this changes its index, refs or objects, or takes a lock.
import { execFile } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { PostbookError } from "../errors.js";
import { LIMITS } from "../limits.js";

/** With these, git would start a daemon, run a hook or write a second index file. */
const WITHOUT_EFFECTS = ["core.fsmonitor=false", "core.hooksPath=/dev/null", "core.splitIndex=false"];
/** A git hook has these set, and they would turn every look to that one repository. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;
const RECENT_MOVES = 50;

export interface LookOptions {
  input?: string;
  env?: Record<string, string>;
  /** The exit statuses besides 0 that are answers, and no failures. */
  accepts?: number[];
}

export function lookWithGit(folder: string, args: string[], options: LookOptions = {}): Promise<Buffer> {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name)));
  const env = { ...inherited, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", ...options.env };
  const words = [...WITHOUT_EFFECTS.flatMap((setting) => ["-c", setting]), "-C", folder, ...args];
  const limits = { maxBuffer: Number.POSITIVE_INFINITY, timeout: LIMITS.gitSeconds * 1000 };
  return new Promise((resolve, reject) => {
    const child = execFile("git", words, { ...limits, env, encoding: "buffer" }, (error, stdout, stderr) => {
      if (!error || options.accepts?.includes(error.code as number)) return resolve(stdout);
      const cause = stderr.toString().trim() || (error.killed ? `it took over ${LIMITS.gitSeconds} s` : error.message);
      const hint = `See whether \`git status\` works in ${folder}.`;
      reject(new PostbookError("unmerged", `git could not look at ${folder}: ${cause}`, hint));
    });
    child.stdin?.on("error", () => {}).end(options.input);
  });
}

/** The fields of what git prints with `-z`. */
export async function gitFields(folder: string, args: string[], options?: LookOptions): Promise<string[]> {
  return (await lookWithGit(folder, args, options)).toString().split("\0").filter(Boolean);
}

export async function gitLine(folder: string, args: string[], options?: LookOptions): Promise<string> {
  return (await lookWithGit(folder, args, options)).toString().replace(/\n$/, "");
}

export interface Status {
  /** Null before the first commit. */
  head: string | null;
  branch: string | null;
  /** Each uncommitted file, with its state in the index and on disk: `.` where that is unchanged, and `??` if it is untracked. */
  files: Map<string, string>;
}

/** How many fields stand before the path, in each kind of entry. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

export function literalPathspec(path: string): string {
  return `:(top,literal)${path}`;
}

/** A submodule is a worktree of its own, and is left out. */
export async function statusOf(folder: string, pathspecs: string[] = [], untracked = "all"): Promise<Status> {
  const options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all", "-z"];
  const status: Status = { head: null, branch: null, files: new Map() };
  for (const entry of await gitFields(folder, ["status", ...options, `-u${untracked}`, "--", ...pathspecs])) {
    const words = entry.split(" ");
    const [kind = "", state = "", value = ""] = words;
    if (kind !== "#") {
      const path = words.slice(FIELDS_BEFORE_PATH[kind]).join(" ");
      const isRepository = path.endsWith("/") || (kind !== "?" && value.startsWith("S"));
      if (!isRepository) status.files.set(path, kind === "?" ? "??" : state);
    } else if (state === "branch.oid" && value !== "(initial)") status.head = value;
    else if (state === "branch.head" && value !== "(detached)") status.branch = value;
  }
  return status;
}

/** Undefined once the worktree has been removed. It asks no git, so a hook can afford it. */
export function gitFolderOf(worktree: string): string | undefined {
  const link = join(worktree, ".git");
  if (!existsSync(link)) return undefined;
  if (!statSync(link).isFile()) return existsSync(join(link, "HEAD")) ? link : undefined;
  return resolve(worktree, readFileSync(link, "utf8").replace("gitdir:", "").trim());
}

/** What all the worktrees of a repository share. */
export function commonFolderOf(worktree: string): string | undefined {
  const own = gitFolderOf(worktree);
  const link = join(own ?? "", "commondir");
  return own && existsSync(link) ? resolve(own, readFileSync(link, "utf8").trim()) : own;
}

const UNFINISHED = Object.entries({
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  BISECT_LOG: "bisect",
});

/** What git is in the middle of there. */
export function unfinishedIn(worktree: string): string | undefined {
  return UNFINISHED.find(([name]) => existsSync(join(gitFolderOf(worktree) ?? worktree, name)))?.[1];
}

/** One entry of a reflog. Its time is cut to the second. */
export interface Move {
  id: string;
  time: number;
  action: string;
}

/** Newest first. */
export async function movesOf(worktree: string, ref: "HEAD" | "refs/stash"): Promise<Move[]> {
  const options = ["--walk-reflogs", "--ignore-missing", "--no-show-signature", "--date=unix", "-z"];
  const most = ref === "HEAD" ? [`-${RECENT_MOVES}`] : [];
  const entries = await gitFields(worktree, ["log", ...options, ...most, "--format=%H %gd %gs", ref, "--"]);
  return entries.map((entry) => {
    const [id = "", selector = "", ...action] = entry.split(" ");
    return { id, time: Number(/\{(\d+)\}/.exec(selector)?.[1]) * 1000, action: action.join(" ") };
  });
}

/** Null if that commit has no such file. */
export function blobAt(worktree: string, commit: string | null, path: string): Promise<Buffer | null> {
  if (commit === null) return Promise.resolve(null);
  return lookWithGit(worktree, ["cat-file", "blob", `${commit}:${path}`]).catch(() => null);
}

export function filesOfCommit(worktree: string, commit: string): Promise<string[]> {
  const options = ["-r", "--root", "--no-commit-id", "--name-only", "--no-renames", "--ignore-submodules", "-z"];
  return gitFields(worktree, ["diff-tree", ...options, commit]);
}

export async function ignoredAmong(worktree: string, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // The prefix keeps a name that starts with a colon from being read as magic.
  const input = paths.map((path) => `./${path}\0`).join("");
  const ignored = await gitFields(worktree, ["check-ignore", "--stdin", "-z"], { input, accepts: [1, 128] });
  return new Set(ignored.map((path) => path.slice(2)));
}

export async function isRevision(folder: string, name: string): Promise<boolean> {
  const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{tree}`];
  return (await gitLine(folder, args, { accepts: [1, 128] })) !== "";
}

/** Every worktree of the repository that is there, the main one first. */
export async function worktreesOf(worktree: string): Promise<string[]> {
  const entries = (await gitLine(worktree, ["worktree", "list", "--porcelain"])).split("\n");
  const listed = entries.filter((entry) => entry.startsWith("worktree ")).map((entry) => entry.slice(9));
  return [...new Set([...listed, worktree])].filter(gitFolderOf);
}
