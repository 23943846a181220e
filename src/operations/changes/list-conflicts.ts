import { LIMITS } from "../../limits.js";
import type { Lines } from "../../machine/trial-merge.js";
import * as roster from "../../projections/roster.js";
import type { LiveContext } from "../context.js";
import { FLAG } from "../input/fields.js";
import { type ActionContext, action } from "../operation.js";
import { agentsBehind, type Comparison, compare, record } from "./compare.js";
import { catchUpOnChanges } from "./keep-up.js";
import { isRecording } from "./look.js";
import { liveAgents } from "./peers.js";
import { type Checkouts, checkoutsFor } from "./scope.js";

export interface ConflictView {
  path: string;
  repo: string | null;
  worktrees: string[];
  agents: string[];
  /** For each worktree, the first and last line of each stretch at issue. None where the whole file is. */
  lines: Lines[][];
}

export interface ConflictList {
  conflicts: ConflictView[];
  conflicts_omitted?: number;
  /** The worktrees that were not compared. */
  skipped: Comparison["skipped"];
  warning?: string;
}

const ROUGH = "To try a merge takes git 2.38 or later. These are only the files that two worktrees have both changed.";

export const listConflicts = action({
  name: "list_conflicts",
  description: "Where the work in this repository's worktrees, committed or not, would conflict at a merge.",
  access: "anyone",
  openTo: ["session", "reader"],
  fields: { all: FLAG },
  usesPlace: () => "any",
  isPassive: true,
  prepare: catchUpOnChanges,

  run: async ({ all }, context) => conflictsIn(await checkoutsFor(all, context), () => true, context),
});

/** Works them out now, between the pairs of worktrees that are wanted. */
export async function conflictsIn(
  repositories: Omit<Checkouts, "id">[],
  isWanted: (left: string, right: string) => boolean,
  context: ActionContext,
): Promise<ConflictList> {
  const list: ConflictList = { conflicts: [], skipped: [] };
  const isLogged = !context.isLookOnly && (await isRecording(context));
  for (const { name, clones, elsewhere } of repositories) {
    list.skipped.push(...elsewhere.map(({ worktree }) => ({ worktree, reason: "it is on another machine" })));
    for (const siblings of clones) {
      const comparison = await compare(siblings, isWanted);
      if (isLogged) await record(comparison, context);
      if (comparison.isRough) list.warning = ROUGH;
      list.skipped.push(...comparison.skipped);
      const found = await context.query((live) => viewsOf(comparison, name, context.machine, live));
      list.conflicts = list.conflicts.concat(found);
    }
  }
  const omitted = list.conflicts.splice(LIMITS.pageItems).length;
  return { ...list, ...(omitted > 0 && { conflicts_omitted: omitted }) };
}

function viewsOf({ pairs }: Comparison, repo: string | null, machine: string, context: LiveContext): ConflictView[] {
  const live = liveAgents(context);
  return pairs.flatMap(({ worktrees, clashes }) =>
    clashes.map(({ path, lines }, index): ConflictView => {
      const sides = index < LIMITS.pageItems ? worktrees : [];
      const ids = sides.flatMap((worktree) => agentsBehind({ machine, worktree }, path, live, context));
      return { path, repo, worktrees, agents: [...new Set(ids)].map((id) => roster.nameOf(context.tables, id)), lines };
    }),
  );
}
