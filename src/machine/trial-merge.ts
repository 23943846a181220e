// Merges worktrees as if each had committed all that it holds. Whatever that makes goes to a scratch folder.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LIMITS } from "../limits.js";
import { MISSING, sizeOf, stampOf } from "./file-state.js";
import { commonFolderOf, gitFields, gitFolderOf, gitLine, lookWithGit, type Status } from "./worktree.js";

/** Each costs two runs of git. */
const FILES_WITH_LINES = 20;

export interface Side extends Status {
  worktree: string;
  head: string;
}

/** The first and the last line. */
export type Lines = [number, number];

export interface Clash {
  path: string;
  /** In each side's own version of the file. None where the file as a whole is at issue. */
  lines: [Lines[], Lines[]];
}

interface Hunk {
  /** The lines of the common version that it replaces, as the gaps between lines where it starts and ends. */
  from: number;
  to: number;
  lines: Lines;
}

/** `merge-tree --write-tree` came with git 2.38. */
export async function canTryMerges(folder: string): Promise<boolean> {
  const [major = 0, minor = 0] = (await gitLine(folder, ["version"])).match(/\d+/g)?.map(Number) ?? [];
  return major > 2 || minor >= 38;
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** The paths that each side has changed since they parted. Undefined if they have no history in common. */
export async function changedPaths(sides: Side[]): Promise<Set<string>[] | undefined> {
  const { worktree } = sides[0] as Side;
  const bases = await gitLine(worktree, ["merge-base", "--all", ...sides.map(({ head }) => head)], { accepts: [1] });
  if (bases === "") return undefined;
  const committed = (base: string, head: string): Promise<string[]> | [] =>
    base === head ? [] : gitFields(worktree, ["diff-tree", "-r", "--name-only", "--no-renames", "-z", base, head]);
  return Promise.all(
    sides.map(async ({ head, files }) => {
      const paths = await Promise.all(bases.split("\n").map((base) => committed(base, head)));
      return new Set([...paths.flat(), ...files.keys()]);
    }),
  );
}

/** Besides a path that both have changed, a file may meet a folder, and a new file a folder that has moved. */
export function mayClash({ worktree }: Side, own: Set<string>, others: Set<string>): boolean {
  const folders = new Set([...others].flatMap(foldersAbove));
  const isGone = (folder: string): boolean =>
    folders.has(folder) &&
    [...own].some((path) => path.startsWith(folder) && stampOf(join(worktree, path)) === MISSING);
  const ownFolders = new Set([...own].flatMap(foldersAbove));
  return [...own].some((path) => others.has(path) || folders.has(path)) || [...ownFolders].some(isGone);
}

export class TrialMerge {
  private readonly folder = mkdtempSync(join(tmpdir(), "postbook-merge-"));
  private readonly snapshots = new Map<Side, string>();
  private readonly env: Record<string, string>;

  constructor(private readonly sides: Side[]) {
    const objects = join(this.folder, "objects");
    mkdirSync(objects);
    const real = join(commonFolderOf((sides[0] as Side).worktree) as string, "objects");
    this.env = {
      GIT_OBJECT_DIRECTORY: objects,
      // Unquoted, a colon would split it.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(real),
    };
  }

  private async snapshot(side: Side): Promise<string> {
    if (side.files.size === 0) return side.head;
    if (!this.snapshots.has(side)) this.snapshots.set(side, await this.commitAll(side));
    return this.snapshots.get(side) as string;
  }

  private async commitAll(side: Side): Promise<string> {
    const { worktree, head, files } = side;
    const [index, real] = [join(this.folder, `index-${this.snapshots.size}`), `${gitFolderOf(worktree)}/index`];
    if (existsSync(real)) cpSync(real, index, { preserveTimestamps: true });
    const env = { ...this.env, GIT_INDEX_FILE: index };
    const matters = (path: string): boolean =>
      files.get(path) !== "??" ||
      sizeOf(join(worktree, path)) <= LIMITS.copyBytes ||
      this.sides.some((other) => other !== side && stampOf(join(other.worktree, path)) !== MISSING);
    const isMissing = (path: string): boolean => stampOf(join(worktree, path)) === MISSING;
    const paths = [...files.keys()].filter(matters);
    const settings = ["-c", `lfs.storage=${this.folder}`, "-c", "core.safecrlf=false"];
    for (const [how, chosen] of [
      [["--force-remove"], paths.filter(isMissing)],
      [["--add", "--remove", "--replace"], paths.filter((path) => !isMissing(path))],
    ] as const) {
      const input = chosen.map((path) => `${path}\0`).join("");
      if (input) await lookWithGit(worktree, [...settings, "update-index", ...how, "-z", "--stdin"], { env, input });
    }
    const tree = await gitLine(worktree, ["write-tree"], { env });
    const author = ["-c", "user.name=Postbook", "-c", "user.email=postbook@localhost"];
    return gitLine(worktree, [...author, "commit-tree", "--no-gpg-sign", "-p", head, "-m", "Trial", tree], { env });
  }

  async clashes(left: Side, right: Side): Promise<Clash[]> {
    const commits = [await this.snapshot(left), await this.snapshot(right)];
    const args = ["merge-tree", "--write-tree", "--no-messages", "-z", ...commits];
    const [tree, ...entries] = await gitFields(left.worktree, args, { env: this.env, accepts: [1] });
    // The status 1 also means a commit that git does not know.
    if (!tree) throw new Error(`git could not merge ${left.worktree} with ${right.worktree}.`);
    const stages = new Map<string, string[]>();
    for (const entry of entries) {
      const [, blob = "", stage = "", name = ""] = /^\d+ (\w+) (\d)\t(.*)$/s.exec(entry) ?? [];
      // A file that is in a folder's way gets its commit's id added to its name.
      const path = commits.reduce((rest, commit) => rest.replace(`~${commit}`, ""), name);
      stages.set(path, Object.assign(stages.get(path) ?? [], { [Number(stage) - 1]: blob }));
    }
    const clashes: Clash[] = [];
    for (const [path, blobs] of stages) {
      const lines = clashes.length < FILES_WITH_LINES && (await this.linesAtOdds(left.worktree, blobs));
      clashes.push({ path, lines: lines || [[], []] });
    }
    return clashes;
  }

  private async linesAtOdds(worktree: string, [base, left, right]: string[]): Promise<Clash["lines"] | false> {
    if (!left || !right) return false;
    const [lefts, rights] = await Promise.all([
      this.hunks(worktree, base ?? right, left),
      this.hunks(worktree, base ?? left, right),
    ]);
    const touching = (own: Hunk[], others: Hunk[]): Lines[] =>
      own
        .slice(0, LIMITS.pageItems)
        .filter(({ from, to }) => !base || others.some((other) => from <= other.to && other.from <= to))
        .map(({ lines }) => lines);
    return [touching(lefts, rights), touching(rights, lefts)];
  }

  private async hunks(worktree: string, before: string, after: string): Promise<Hunk[]> {
    const options = ["-U0", "--inter-hunk-context=0", "--histogram", "--no-color", "--no-ext-diff", "--no-textconv"];
    // A submodule's entry names a commit, which this repository does not have.
    const patch = await gitLine(worktree, ["diff", ...options, before, after], { env: this.env, accepts: [128] });
    return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map((header) => {
      const [start = 0, removed = 0, first = 0, added = 0] = header.slice(1).map((digits) => Number(digits ?? 1));
      const from = removed === 0 ? start : start - 1;
      return { from, to: from + removed, lines: [Math.max(first, 1), Math.max(first + added - 1, first, 1)] };
    });
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
