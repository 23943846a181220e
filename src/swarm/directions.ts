import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { git as ask } from "../bus/git.js";
import type { Runtime } from "../bus/runtime.js";
import { PostbookError } from "../errors.js";
import { DIRECTOR } from "../events/catalog.js";
import { LIMITS } from "../limits.js";
import { newName } from "../operations/agents/names.js";
import { startOf } from "../operations/fit.js";
import { someOf } from "../operations/mail/notice.js";
import {
  type DirectionView,
  directionView,
  recordDirection,
  recordDirectionEnd,
  requireDirection,
} from "../operations/swarm/directions.js";
import * as directions from "../projections/directions.js";
import * as launches from "../projections/launches.js";
import * as roster from "../projections/roster.js";

const actor = { id: DIRECTOR, kind: "director", session: null } as const;

export interface DirectionDiff {
  /** What differs from where it left its base, committed or not. */
  files: { path: string; status: string }[];
  uncommitted: string[];
  patch: string;
  truncated: boolean;
}

/** A look must not take the index's lock from an agent who is committing. */
const WITHOUT_LOCKS = ["--no-optional-locks", "-c", "diff.autoRefreshIndex=false"];

/** For a change, whose failure has to be passed on in git's own words. */
function git(cwd: string, ...args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(
      "git",
      [...WITHOUT_LOCKS, "-C", cwd, ...args],
      { maxBuffer: Number.POSITIVE_INFINITY },
      (error, stdout, stderr) =>
        error
          ? reject(
              new PostbookError(
                "unmerged",
                `git ${args[0]} failed in ${cwd}: ${(stderr || stdout).trim()}`,
                "Mend that, and try again. Nothing was discarded.",
              ),
            )
          : resolve(stdout),
    );
  });
}

async function uncommittedIn(worktree: string): Promise<{ path: string; status: string }[]> {
  const entries = (await git(worktree, "status", "--porcelain", "--no-renames", "--untracked-files=all", "-z"))
    .split("\0")
    .filter(Boolean);
  return entries.map((entry) => ({ path: entry.slice(3), status: entry.slice(0, 2) }));
}

async function refuseUncommitted({ name, worktree }: directions.Direction): Promise<void> {
  const paths = (await uncommittedIn(worktree)).map(({ path }) => path);
  if (paths.length === 0) return;
  throw new PostbookError(
    "unmerged",
    `${name} has uncommitted work: ${someOf(paths)}.`,
    `Commit it in ${worktree}, or run \`postbook direction merge ${name} --commit\`.`,
  );
}

/** The git side of directions. Each step either works or leaves everything as it was. */
export class Directions {
  constructor(private readonly runtime: Runtime) {}

  private find(name: string): Promise<directions.Direction> {
    const { store } = this.runtime;
    return store.read(() => requireDirection(name, store));
  }

  async create(raw: string, cwd: string): Promise<{ direction: DirectionView }> {
    const { store } = this.runtime;
    const name = newName(raw);
    const place = await this.runtime.locate(cwd, "current");
    if (!place.branch || !place.head)
      throw new PostbookError(
        "invalid_input",
        `${cwd} is not on a git branch that has a commit.`,
        "Check out the branch that it is to be merged into.",
      );
    if (await store.read(() => directions.all(store.tables).some((other) => other.name === name))) {
      throw new PostbookError("name_taken", `There is a direction named ${name} already.`, "Choose another name.");
    }
    const made = {
      name,
      worktree: join(dirname(place.worktree), `${basename(place.worktree)}-${name}`),
      branch: `direction/${name}`,
      base: place.branch,
      origin: place.worktree,
    };
    if (existsSync(made.worktree))
      throw new PostbookError("name_taken", `${made.worktree} exists already.`, "Choose another name.");
    await git(place.worktree, "worktree", "add", "--quiet", "-b", made.branch, made.worktree);
    await this.runtime.apply(recordDirection, made, { actor, place });
    return store.read(() => ({ direction: directionView(requireDirection(name, store), store) }));
  }

  async diff(name: string): Promise<DirectionDiff> {
    const { worktree, base } = await this.find(name);
    const fork = (await git(worktree, "merge-base", `refs/heads/${base}`, "HEAD")).trim();
    const options = ["--no-renames", "--no-color", "--no-ext-diff"];
    const [listed, counted, tracked, uncommitted] = await Promise.all([
      git(worktree, "diff", ...options, "--name-status", "-z", fork),
      git(worktree, "diff", ...options, "--numstat", "-z", fork),
      git(worktree, "diff", ...options, fork),
      uncommittedIn(worktree),
    ]);
    const untracked = uncommitted.filter(({ status }) => status === "??").map(({ path }) => path);
    let patch = tracked;
    for (const path of untracked.slice(0, LIMITS.reservedPaths))
      if (patch.length < LIMITS.diffCharacters) patch += await newFilePatch(worktree, path);
    // A file that was only touched is listed too, but not counted.
    const files = [...listed.matchAll(/(\w)\0([^\0]+)\0/g)]
      .map(([, status = "", path = ""]) => ({ path, status }))
      .filter(({ path }) => counted.includes(`\t${path}\0`));
    return {
      files: [...files, ...untracked.map((path) => ({ path, status: "A" }))],
      uncommitted: uncommitted.map(({ path }) => path),
      patch: startOf(patch, LIMITS.diffCharacters),
      truncated: patch.length > LIMITS.diffCharacters || untracked.length > LIMITS.reservedPaths,
    };
  }

  async merge(name: string, commitsFirst: boolean): Promise<{ merged: string; into: string; commit: string }> {
    const direction = await this.find(name);
    const { worktree, branch, base, origin } = direction;
    for (const [folder, wanted] of [
      [origin, base],
      [worktree, branch],
    ] as const) {
      const isFree =
        (await ask(folder, "branch", "--show-current")) === wanted &&
        !(await ask(folder, "rev-parse", "--quiet", "--verify", "MERGE_HEAD"));
      if (!isFree)
        throw new PostbookError(
          "unmerged",
          `${folder} is not on ${wanted}, or is in the middle of a merge.`,
          "Put that right, and try again.",
        );
    }
    if (commitsFirst && (await uncommittedIn(worktree)).length > 0) {
      await git(worktree, "add", "--all");
      await git(worktree, "commit", "--quiet", "--message", `Work on ${direction.name}`);
    }
    await refuseUncommitted(direction);
    // Aborting a merge could not bring back what was uncommitted where it happens.
    const inTheWay = (await uncommittedIn(origin)).filter(({ status }) => status !== "??").map(({ path }) => path);
    if (inTheWay.length > 0)
      throw new PostbookError(
        "unmerged",
        `${origin} has uncommitted changes: ${someOf(inTheWay)}.`,
        "Commit or stash them first.",
      );

    await git(origin, "merge", "--no-ff", "--no-edit", `refs/heads/${branch}`).catch(async (error) => {
      const conflicts = (await git(origin, "diff", "--name-only", "--diff-filter=U", "-z")).split("\0").filter(Boolean);
      await ask(origin, "merge", "--abort");
      if (conflicts.length === 0) throw error;
      throw new PostbookError(
        "unmerged",
        `${direction.name} conflicts with ${base} in: ${conflicts.join(", ")}. Nothing was merged.`,
        `Run \`git merge ${base}\` in ${worktree}, or ask its orchestrator to, and try again.`,
      );
    });
    const commit = (await git(origin, "rev-parse", "HEAD")).trim();
    await this.runtime.apply(
      recordDirectionEnd,
      { type: "direction.merged", data: { direction: direction.id, commit } },
      { actor },
    );
    return { merged: direction.name, into: base, commit };
  }

  /** The branch goes too, but only if all of it has been merged. */
  async remove(name: string): Promise<{ removed: string; kept_branch: string | null }> {
    const direction = await this.find(name);
    const { id, worktree, branch, origin } = direction;
    const { store } = this.runtime;
    await this.runtime.settle();
    const working = await store.read(() =>
      launches
        .live(store.tables)
        .filter(({ scope }) => scope === `direction:${id}`)
        .map(({ agent }) => roster.nameOf(store.tables, agent)),
    );
    if (working[0])
      throw new PostbookError(
        "forbidden",
        `Agents are still running in ${direction.name}: ${someOf(working)}.`,
        `Run \`postbook stop ${working[0]}\` first.`,
      );
    if (existsSync(worktree)) {
      await refuseUncommitted(direction);
      if (!(await ask(worktree, "branch", "--show-current")))
        throw new PostbookError(
          "unmerged",
          `${worktree} is on no branch, so its commits would be lost.`,
          "Put them on one first.",
        );
    }
    await (existsSync(worktree) ? git(origin, "worktree", "remove", worktree) : ask(origin, "worktree", "prune"));
    const isDeleted = (await ask(origin, "branch", "--delete", branch)) !== undefined;
    await this.runtime.apply(recordDirectionEnd, { type: "direction.removed", data: { direction: id } }, { actor });
    return { removed: direction.name, kept_branch: isDeleted ? null : branch };
  }
}

/** It ends with 1 whenever there is a difference. */
function newFilePatch(worktree: string, path: string): Promise<string> {
  const args = ["-C", worktree, "diff", "--no-index", "--no-color", "--no-ext-diff", "--", "/dev/null", path];
  return new Promise((resolve) =>
    execFile("git", args, { maxBuffer: 2 * LIMITS.diffCharacters }, (_error, stdout) => resolve(stdout)),
  );
}
