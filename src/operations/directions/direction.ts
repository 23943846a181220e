import { PostbookError, quoted } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import { git, requireGit, uncommittedIn } from "../../machine/git.js";
import { someOf } from "../../phrases.js";
import * as directions from "../../projections/directions.js";
import * as repositories from "../../projections/repositories.js";
import { suggest, tidyName } from "../agents/names.js";
import type { Context } from "../context.js";
import { internal, query } from "../operation.js";

export interface DirectionView extends Pick<directions.Direction, "id" | "name" | "worktree" | "branch" | "base"> {
  repo: string | null;
  /** Whether it has ever been merged. `direction diff` shows what has come since. */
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

export const listDirections = query({
  name: "list_directions",
  description: "The lines of work that have a worktree, a branch and a board scope of their own.",
  access: "anyone",
  openTo: ["session", "reader"],
  fields: {},
  run: (_input, context): { directions: DirectionView[] } => ({
    directions: directions.all(context.tables).map((each) => directionView(each, context)),
  }),
});

export const recordDirectionEnd = internal(
  "record_direction_end",
  (draft: Draft<"direction.merged" | "direction.removed">): Draft[] => [draft],
);

export async function refuseUncommitted({ name, worktree }: directions.Direction): Promise<void> {
  const paths = (await uncommittedIn(worktree)).map(({ path }) => path);
  if (paths.length === 0) return;
  throw new PostbookError(
    "unmerged",
    `${name} has uncommitted work: ${someOf(paths)}.`,
    `Commit it in ${worktree}, or run \`postbook direction merge ${name} --commit\`.`,
  );
}

export function mergeMessage({ branch, base }: directions.Direction): string {
  return `Merge branch '${branch}' into ${base}`;
}

/** Merges a direction's work into what `folder` has checked out. A conflict leaves that as it was. */
export async function mergeOrRefuse(direction: directions.Direction, folder: string, work: string): Promise<void> {
  const { name, base, worktree } = direction;
  await requireGit(folder, "merge", "--no-ff", "--message", mergeMessage(direction), work).catch(async (error) => {
    const conflicts = (await requireGit(folder, "diff", "--name-only", "--diff-filter=U", "-z"))
      .split("\0")
      .filter(Boolean);
    await git(folder, "merge", "--abort");
    if (conflicts.length === 0) throw error;
    throw new PostbookError(
      "unmerged",
      `${name} conflicts with ${base} in: ${conflicts.join(", ")}. Nothing was merged.`,
      `Run \`git merge ${base}\` in ${worktree}, or ask its orchestrator to, and try again.`,
    );
  });
}
