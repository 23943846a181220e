import type { HandoffFields } from "../../events/content.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as changes from "../../projections/changes.js";
import type { Context, DecisionContext } from "../context.js";
import { groupBy } from "../group-by.js";
import { inParts, pathFor } from "./words.js";

/** Makes an agent's uncommitted changes another's: those that it began between these two positions. The files stay where they are. */
export function passChanges(
  from: string,
  agent: string,
  context: DecisionContext,
  upto = Number.POSITIVE_INFINITY,
  after = 0,
): Draft[] {
  if (from === agent || !context.mayWrite("change.passed")) return [];
  const passing = changes.ofAgent(context.tables, from).filter(({ seq }) => seq < upto && seq > after);
  const bySite = groupBy(passing, ({ machine, worktree }) => `${machine} ${worktree}`);
  return [...bySite.values()].flatMap(inParts).map((part): Draft => {
    const { repository, machine, worktree } = part[0] as changes.Change;
    return {
      type: "change.passed",
      data: { repository, machine, worktree, from, agent, paths: part.map(({ path }) => path) },
    };
  });
}

/** The files that a handoff names, and after them the others that its sender has changed. */
export function withChangedFiles(named: HandoffFields["files"], context: Context): HandoffFields["files"] {
  const { tables, actor } = context;
  const listed = new Set(named.map(({ path }) => path.replace(/^\.\//, "")));
  const paths = changes
    .ofAgent(tables, actor.id)
    .filter(({ worktree, path }) => !listed.has(path) && !listed.has(`${worktree}/${path}`))
    .map(({ worktree, path }) => pathFor(actor.id, worktree, path, context))
    .sort();
  const more = paths.splice(LIMITS.reservedPaths).length;
  const rest = more > 0 ? [{ path: `${more} more`, why: "list_changes shows them" }] : [];
  return [...named, ...paths.map((path) => ({ path, why: "uncommitted" })), ...rest];
}
