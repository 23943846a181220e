import { existsSync } from "node:fs";
import { PostbookError } from "../../errors.js";
import { git, requireGit } from "../../machine/git.js";
import { commonFolderOf } from "../../machine/worktree.js";
import { someOf } from "../../phrases.js";
import type { Direction } from "../../projections/directions.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import { FLAG, TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { recordDirectionEnd, refuseUncommitted, requireDirection } from "./direction.js";
import { hasBranch, isCheckout } from "./intact.js";

const NAMED_PATHS = 50;

export interface Removed {
  removed: string;
  kept_branch: string | null;
  /** Its repository is gone, so nothing can tell what in it is safe to delete. */
  kept_folder?: string;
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
    // Git's own guard knows no submodules, and `prune` would take every worktree that is out of reach.
    if (common && isIntact) await requireGit(common, "worktree", "remove", "--force", worktree);
    else if (common) await git(common, "worktree", "remove", worktree);
    await git(isCheckout(origin) ? origin : (common ?? origin), "branch", "--delete", branch);
    await apply(recordDirectionEnd, { type: "direction.removed", data: { direction: id } });
    return {
      removed: direction.name,
      kept_branch: common && (await hasBranch(common, branch)) ? branch : null,
      ...(existsSync(worktree) && { kept_folder: worktree }),
    };
  },
});

const IGNORED = ["ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "--no-empty-directory"];
/** A submodule's repository lies inside the worktree's, and goes with it. */
const HAS_OWN_WORK = `[ -z "$(git rev-list -1 HEAD --glob=refs/stash* --branches --not --remotes; git ${IGNORED.join(" ")})" ] || printf '%s/\\0' "$displaypath"`;

async function refuseLoss(direction: Direction, force: boolean | undefined): Promise<void> {
  const { name, worktree } = direction;
  await refuseUncommitted(direction);
  if (!(await git(worktree, "branch", "--show-current")))
    throw new PostbookError(
      "unmerged",
      `${worktree} is on no branch, so its commits would be lost.`,
      "Put them on one first.",
    );
  if (force) return;
  const ignored = await requireGit(worktree, ...IGNORED, "-z");
  const inSubmodules = await requireGit(worktree, "submodule", "foreach", "--quiet", "--recursive", HAS_OWN_WORK);
  const paths = (ignored + inSubmodules).split("\0").filter(Boolean);
  if (paths.length > 0)
    throw new PostbookError(
      "unmerged",
      `${name} holds what git does not keep: ${someOf(paths, NAMED_PATHS)}. Nothing was removed.`,
      `Move what you need out of ${worktree}, and run \`postbook direction remove ${name} --force\`.`,
    );
}
