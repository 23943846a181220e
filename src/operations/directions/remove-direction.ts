import { existsSync } from "node:fs";
import { PostbookError } from "../../errors.js";
import { git, requireGit } from "../../machine/git.js";
import { someOf } from "../../phrases.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import { TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { recordDirectionEnd, refuseUncommitted, requireDirection } from "./direction.js";

/** The branch goes too, but only if all of it has been merged. */
export const removeDirection = action({
  name: "remove_direction",
  description: "Remove its worktree.",
  access: "director",
  isLocalOnly: true,
  fields: { name: TEXT },
  required: ["name"],
  settles: true,

  async run({ name }, { query, apply }): Promise<{ removed: string; kept_branch: string | null }> {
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
    await apply(recordDirectionEnd, { type: "direction.removed", data: { direction: id } });
    return { removed: direction.name, kept_branch: isDeleted ? null : branch };
  },
});
