import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { git } from "../bus/git.js";
import type { Runtime } from "../bus/runtime.js";
import { PostbookError } from "../errors.js";
import { DIRECTOR } from "../events/catalog.js";
import { newName } from "../operations/agents/names.js";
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
import { type DirectionDiff, diffOf } from "./direction-diff.js";
import { requireGit, uncommittedIn } from "./worktree.js";

const actor = { id: DIRECTOR, kind: "director", session: null } as const;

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
    await requireGit(place.worktree, "worktree", "add", "--quiet", "-b", made.branch, made.worktree);
    await this.runtime.apply(recordDirection, made, { actor, place });
    return store.read(() => ({ direction: directionView(requireDirection(name, store), store) }));
  }

  async diff(name: string): Promise<DirectionDiff> {
    return diffOf(await this.find(name));
  }

  async merge(name: string, commitsFirst: boolean): Promise<{ merged: string; into: string; commit: string }> {
    const direction = await this.find(name);
    const { worktree, branch, base, origin } = direction;
    for (const [folder, wanted] of [
      [origin, base],
      [worktree, branch],
    ] as const) {
      const isFree =
        (await git(folder, "branch", "--show-current")) === wanted &&
        !(await git(folder, "rev-parse", "--quiet", "--verify", "MERGE_HEAD"));
      if (!isFree)
        throw new PostbookError(
          "unmerged",
          `${folder} is not on ${wanted}, or is in the middle of a merge.`,
          "Put that right, and try again.",
        );
    }
    if (commitsFirst && (await uncommittedIn(worktree)).length > 0) {
      await requireGit(worktree, "add", "--all");
      await requireGit(worktree, "commit", "--quiet", "--message", `Work on ${direction.name}`);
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

    await requireGit(origin, "merge", "--no-ff", "--no-edit", `refs/heads/${branch}`).catch(async (error) => {
      const conflicts = (await requireGit(origin, "diff", "--name-only", "--diff-filter=U", "-z"))
        .split("\0")
        .filter(Boolean);
      await git(origin, "merge", "--abort");
      if (conflicts.length === 0) throw error;
      throw new PostbookError(
        "unmerged",
        `${direction.name} conflicts with ${base} in: ${conflicts.join(", ")}. Nothing was merged.`,
        `Run \`git merge ${base}\` in ${worktree}, or ask its orchestrator to, and try again.`,
      );
    });
    const commit = (await requireGit(origin, "rev-parse", "HEAD")).trim();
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
      if (!(await git(worktree, "branch", "--show-current")))
        throw new PostbookError(
          "unmerged",
          `${worktree} is on no branch, so its commits would be lost.`,
          "Put them on one first.",
        );
    }
    await (existsSync(worktree)
      ? requireGit(origin, "worktree", "remove", worktree)
      : git(origin, "worktree", "prune"));
    const isDeleted = (await git(origin, "branch", "--delete", branch)) !== undefined;
    await this.runtime.apply(recordDirectionEnd, { type: "direction.removed", data: { direction: id } }, { actor });
    return { removed: direction.name, kept_branch: isDeleted ? null : branch };
  }
}
