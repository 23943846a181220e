import { harmlessJson } from "../../harmless.js";
import type { ChangeList } from "../../operations/changes/list-changes.js";
import type { ConflictList } from "../../operations/changes/list-conflicts.js";
import type { Recovery } from "../../operations/changes/recover.js";
import { linesText } from "../../operations/changes/words.js";
import { groupBy } from "../../operations/group-by.js";
import { accent, bold, dim, good } from "./style.js";
import { aligned } from "./table.js";
import { ago, folder, joined } from "./words.js";

/** A name that would break its line, or hide its ends, is quoted. */
export function fileName(path: string): string {
  return /[\n\t]|^\s|\s$/.test(path) ? harmlessJson(path) : path;
}

function byWorktree<Item extends { worktree: string }>(items: Item[], row: (item: Item) => string[]): string[] {
  return [...groupBy(items, ({ worktree }) => worktree)].map(([worktree, own]) =>
    joined("\n", bold(folder(worktree)), ...aligned(own.map(row)).map((line) => `  ${line}`)),
  );
}

export function renderChanges({ changes, changes_omitted, next_cursor }: ChangeList): string {
  if (changes.length === 0) return "Nothing is uncommitted.";
  return joined(
    "\n\n",
    ...byWorktree(changes, ({ path, agent, state, since }) => [
      agent ?? dim("unknown"),
      state ?? dim("on another machine"),
      fileName(path),
      dim(since ? ago(since) : ""),
    ]),
    next_cursor && `${dim(`and ${changes_omitted} more →`)} ${accent(`--cursor ${next_cursor}`)}`,
  );
}

export function renderConflicts({ conflicts, conflicts_omitted, skipped }: ConflictList): string {
  const entries = conflicts.map(({ path, agents, worktrees, lines }) =>
    joined(
      "\n",
      joined("  ", bold(fileName(path)), agents.join(", ")),
      ...worktrees.map(
        (worktree, side) => `  ${folder(worktree)}${dim(linesText(lines[side] ?? []) || " (the file as a whole)")}`,
      ),
    ),
  );
  return joined(
    "\n\n",
    ...(entries.length > 0
      ? entries
      : [`${good("✓")} No conflicts${skipped.length > 0 ? " between the others" : ""}.`]),
    conflicts_omitted && dim(`and ${conflicts_omitted} more`),
    skipped.map(({ worktree, reason }) => `Not compared: ${folder(worktree)}, since ${reason}.`).join("\n"),
  );
}

export function renderRecovery({ recoverable = [], recoverable_omitted, recovered }: Recovery): string {
  if (recovered) {
    return recovered
      .map(({ path, agent, bytes, replaced }) => {
        const done = `${bytes === null ? "Deleted again:" : "Recovered"} ${fileName(path)}${agent ? dim(` (${agent}'s)`) : ""}`;
        return replaced ? `${done}. It held other uncommitted work; recover it again to get that back.` : done;
      })
      .join("\n");
  }
  if (recoverable.length === 0) return "Nothing is lost.";
  return joined(
    "\n\n",
    ...byWorktree(recoverable, ({ path, agent, by, lost_at, bytes }) => [
      agent ?? dim("unknown"),
      fileName(path) + (bytes === null ? dim(" (its deletion)") : ""),
      dim(joined(" ", "lost", ago(lost_at), by && `to ${by}`)),
    ]),
    recoverable_omitted && dim(`and ${recoverable_omitted} more`),
    `${dim("To put one back:")} ${accent("postbook recover PATH")}`,
  );
}
