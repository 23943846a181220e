import { existsSync } from "node:fs";
import { PostbookError } from "../../errors.js";
import { git, requireGit } from "../../machine/git.js";
import { commonFolderOf, gitFolderOf } from "../../machine/worktree.js";
import { someOf } from "../../phrases.js";
import type { Direction } from "../../projections/directions.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import { FLAG, TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { recordDirectionEnd, refuseUncommitted, requireDirection } from "./direction.js";
import { hasBranch, isCheckout, worktreeWith } from "./intact.js";
import { unkeptIn } from "./unkept.js";

const NAMED_PATHS = 50;

/** A folder of the direction's that is still there. */
interface Left {
  kept_folder?: string;
  kept_because?: string;
}

export interface Removed extends Left {
  removed: string;
  kept_branch: string | null;
}

/** The branch goes too, but only if all of it has been merged. */
export const removeDirection = action({
  name: "remove_direction",
  description: "Remove its worktree; with {force}, also its ignored files and its submodules' unpushed commits.",
  access: "director",
  isLocalOnly: true,
  fields: { name: TEXT, force: FLAG },
  required: ["name"],
  settles: true,

  async run({ name, force }, { query, apply }): Promise<Removed> {
    const direction = await query((context) => requireDirection(name, context));
    const { id, worktree, branch, origin } = direction;
    const working = await query(({ tables }) =>
      launches
        .live(tables)
        .filter(({ scope }) => scope === `direction:${id}`)
        .map(({ agent }) => roster.nameOf(tables, agent)),
    );
    if (working[0])
      throw new PostbookError(
        "forbidden",
        `Agents are still running in ${direction.name}: ${someOf(working)}.`,
        `Run \`postbook stop ${working[0]}\` first.`,
      );
    const isIntact = isCheckout(worktree);
    if (isIntact) await refuseLoss(direction, force);
    const common = commonFolderOf(isIntact ? worktree : origin);
    const left = await removeWorktree(direction, common);
    await git(isCheckout(origin) ? origin : (common ?? origin), "branch", "--delete", branch);
    await apply(recordDirectionEnd, { type: "direction.removed", data: { direction: id } });
    return {
      removed: direction.name,
      kept_branch: common && (await hasBranch(common, branch)) ? branch : null,
      ...left,
    };
  },
});

/** Gives what it has had to leave. */
async function removeWorktree({ worktree, branch }: Direction, common: string | undefined): Promise<Left> {
  if (!isCheckout(worktree)) {
    // `prune` would take every worktree that is out of reach.
    if (common) await git(common, "worktree", "remove", worktree);
    if (existsSync(worktree)) return { kept_folder: worktree, kept_because: "it has lost its repository" };
    const moved = common && (await worktreeWith(branch, common));
    return moved ? { kept_folder: moved, kept_because: `it has ${branch} checked out` } : {};
  }
  try {
    // Git's own guard knows no submodules.
    await requireGit(common ?? worktree, "worktree", "remove", "--force", worktree);
    return {};
  } catch (error) {
    // Git gives a worktree up even if it cannot delete all of it.
    if (isCheckout(worktree)) throw error;
    return { kept_folder: worktree, kept_because: "only part of it could be deleted. Delete the rest by hand" };
  }
}

async function refuseLoss(direction: Direction, force: boolean | undefined): Promise<void> {
  const { name, worktree } = direction;
  await refuseUncommitted(direction);
  if (!(await git(worktree, "branch", "--show-current")))
    throw new PostbookError(
      "unmerged",
      `${worktree} is on no branch, so its commits would be lost.`,
      "Put them on one first.",
    );
  if (existsSync(`${gitFolderOf(worktree)}/locked`))
    throw new PostbookError("forbidden", `${worktree} is locked.`, `Run \`git worktree unlock ${worktree}\` first.`);
  if (force) return;
  const paths = await unkeptIn(worktree);
  if (paths.length > 0)
    throw new PostbookError(
      "unmerged",
      `${name} holds what git does not keep: ${someOf(paths, NAMED_PATHS)}. Nothing was removed.`,
      `Move what you need out of ${worktree}, and run \`postbook direction remove ${name} --force\`.`,
    );
}
