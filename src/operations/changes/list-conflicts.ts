import { LIMITS } from "../../limits.js";
import type { Lines } from "../../machine/trial-merge.js";
import * as roster from "../../projections/roster.js";
import { FLAG } from "../input/fields.js";
import { action } from "../operation.js";
import { agentsBehind, type Comparison, compare, record } from "./compare.js";
import { catchUpOnChanges } from "./keep-up.js";
import { isRecording } from "./look.js";
import { liveAgents } from "./peers.js";
import { checkoutsFor } from "./scope.js";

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

  async run({ all }, context): Promise<ConflictList> {
    const { machine } = context;
    const list: ConflictList = { conflicts: [], skipped: [] };
    const isLogged = !context.isLookOnly && (await isRecording(context));
    for (const { name: repo, clones, elsewhere } of await checkoutsFor(all, context)) {
      list.skipped.push(...elsewhere.map(({ worktree }) => ({ worktree, reason: "it is on another machine" })));
      for (const siblings of clones) {
        const comparison = await compare(siblings, () => true);
        if (isLogged) await record(comparison, context);
        if (comparison.isRough) list.warning = ROUGH;
        list.skipped.push(...comparison.skipped);
        const found = await context.query((live) => {
          const agents = liveAgents(live);
          return comparison.pairs.flatMap(({ worktrees, clashes }) =>
            clashes.map(({ path, lines }, index): ConflictView => {
              const sides = index < LIMITS.pageItems ? worktrees : [];
              const ids = sides.flatMap((worktree) => agentsBehind({ machine, worktree }, path, agents, live));
              return {
                path,
                repo,
                worktrees,
                agents: [...new Set(ids)].map((id) => roster.nameOf(live.tables, id)),
                lines,
              };
            }),
          );
        });
        list.conflicts = list.conflicts.concat(found);
      }
    }
    const omitted = list.conflicts.splice(LIMITS.pageItems).length;
    return { ...list, ...(omitted > 0 && { conflicts_omitted: omitted }) };
  },
});
