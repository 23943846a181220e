import type { VNode } from "preact";
import type { ConflictList, ConflictView } from "../../operations/changes/list-conflicts.js";
import { Badge } from "./badge.js";
import { count } from "./words.js";

function linesOf(ranges: ConflictView["lines"][number] = []): string {
  const listed = ranges.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
  return listed ? `, ${/^\d+$/.test(listed) ? "line" : "lines"} ${listed}` : ", the file as a whole";
}

/** The rows of a card: each conflict, and then what could not be compared. */
export function ConflictRows({ conflicts, conflicts_omitted, skipped, warning }: ConflictList): VNode {
  return (
    <>
      {conflicts.map(({ path, agents, worktrees, lines }) => (
        <div key={[path, ...worktrees].join("\0")} class="row wraps">
          <Badge tone="bad">conflict</Badge>
          <span class="grow">
            <code class="path">{path}</code>
            {worktrees.map((worktree, side) => (
              <span key={worktree} class="muted side">
                {worktree}
                {linesOf(lines[side])}
              </span>
            ))}
          </span>
          <strong>{agents.join(", ")}</strong>
        </div>
      ))}
      {conflicts_omitted && (
        <p class="row slim muted">
          <code>postbook conflicts PATH</code> reaches {count(conflicts_omitted, "more conflict")}.
        </p>
      )}
      {skipped.map(({ worktree, reason }) => (
        <p key={worktree} class="row slim muted">
          Not compared: {worktree}, since {reason}.
        </p>
      ))}
      {warning && <p class="row slim muted">{warning}</p>}
    </>
  );
}
