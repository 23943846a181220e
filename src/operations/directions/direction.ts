import { PostbookError, quoted } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import { git, uncommittedIn } from "../../machine/git.js";
import { someOf } from "../../phrases.js";
import * as directions from "../../projections/directions.js";
import * as repositories from "../../projections/repositories.js";
import { suggest, tidyName } from "../agents/names.js";
import type { Context } from "../context.js";
import { internal, query } from "../operation.js";
import { refuseNestedWork } from "./nested.js";

export interface DirectionView extends Pick<directions.Direction, "id" | "name" | "worktree" | "branch" | "base"> {
  repo: string | null;
  /** Whether it has been merged, and has had no work since. */
  merged: boolean;
}

export function requireDirection(raw: string, { tables }: Pick<Context, "tables">): directions.Direction {
  const all = directions.all(tables);
  const direction = all.find(({ name }) => name === tidyName(raw));
  if (direction) return direction;
  const names = all.map(({ name }) => name);
  throw new PostbookError(
    "not_found",
    `No direction is named ${quoted(raw)}.`,
    suggest(tidyName(raw), names, "`postbook direction create NAME` makes one."),
  );
}

export function directionView(
  { id, name, repository, worktree, branch, base, merged_commit }: directions.Direction,
  { tables }: Pick<Context, "tables">,
): DirectionView {
  return {
    id,
    name,
    repo: repositories.nameOf(tables, repository),
    worktree,
    branch,
    base,
    merged: merged_commit !== null,
  };
}

/** False where git cannot be asked, as on another machine. */
async function hasWorkSinceMerge({ worktree, merged_commit }: directions.Direction): Promise<boolean> {
  if (merged_commit === null) return false;
  const [commits, uncommitted] = await Promise.all([
    git(worktree, "rev-list", "--max-count=1", "--no-merges", "HEAD", "--not", merged_commit),
    uncommittedIn(worktree).catch(() => []),
  ]);
  return !!commits || uncommitted.length > 0;
}

export const listDirections = query({
  name: "list_directions",
  description: "The lines of work that have a worktree, a branch and a board scope of their own.",
  access: "anyone",
  openTo: ["session", "reader"],
  fields: {},
  run: (_input, context): { directions: DirectionView[] } => ({
    directions: directions.all(context.tables).map((each) => directionView(each, context)),
  }),

  async complete({ directions: views }, { query }): Promise<{ directions: DirectionView[] }> {
    const all = await query(({ tables }) => directions.all(tables));
    const hasMovedOn = await Promise.all(all.map(hasWorkSinceMerge));
    const moved = all.filter((_, index) => hasMovedOn[index]).map(({ id }) => id);
    return { directions: views.map((view) => (moved.includes(view.id) ? { ...view, merged: false } : view)) };
  },
});

export const recordDirectionEnd = internal(
  "record_direction_end",
  (draft: Draft<"direction.merged" | "direction.removed">): Draft[] => [draft],
);

export async function refuseUncommitted(direction: directions.Direction): Promise<void> {
  const { name, worktree } = direction;
  const paths = (await uncommittedIn(worktree)).map(({ path }) => path);
  if (paths.length === 0) return;
  await refuseNestedWork(direction);
  throw new PostbookError(
    "unmerged",
    `${name} has uncommitted work: ${someOf(paths)}.`,
    `Commit it in ${worktree}, set it aside there with \`git stash -u\`, or run \`postbook direction merge ${name} --commit\`.`,
  );
}
