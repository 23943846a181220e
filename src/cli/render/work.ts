import { spanOf } from "../../operations/input/time.js";
import type { LeftBehind } from "../../operations/work/left-behind.js";
import type { WorkList, WorkView } from "../../operations/work/list-work.js";
import type { Taken } from "../../operations/work/take.js";
import { shortId } from "../../projections/threads.js";
import { DOT, renderMessage } from "./message.js";
import { accent, bold, dim, warning } from "./style.js";
import { clipped } from "./table.js";
import { folder, id, indent, joined, oneLine } from "./words.js";

/** A longer chain goes on at this depth. */
const DEEPEST = 8;

function stateOf({ status, to, any, since }: WorkView): string {
  const who = to.length > 0 ? bold(to.join(", ")) : warning("nobody");
  const states: Partial<Record<WorkView["status"], string>> = {
    waiting: `waiting, ${any ? "to be offered to" : "for"} ${who}`,
    blocked: `${warning("blocked")}, for ${who}`,
    offered: `on offer to ${who}`,
    accepted: `with ${who}`,
  };
  return `${states[status] ?? `${status} with ${who}`} ${dim(spanOf(Date.now() - Date.parse(since)))}`;
}

function linesOf(piece: WorkView, depth: number): string[] {
  const margin = "  ".repeat(Math.min(depth, DEEPEST));
  const awaited = piece.after
    .filter(({ status }) => status === "open" || status === "failed")
    .map((before) => (before.status === "open" ? shortId(before.id) : warning(`${shortId(before.id)} (failed)`)));
  const facts = joined(
    dim(DOT),
    `${piece.from}'s ${piece.type}`,
    stateOf(piece),
    awaited.length > 0 && `after ${awaited.join(", ")}`,
  );
  return [
    clipped(`${margin}${depth > 0 ? dim("└ ") : ""}${id(piece.id)}  ${oneLine(piece.subject)}`),
    `${margin}${depth > 0 ? "  " : ""}  ${facts}`,
  ];
}

/** Each piece stands under the last one that it waits for. */
export function renderWork({ work, work_omitted, next_cursor }: WorkList): string {
  if (work.length === 0) return "No work is open.";
  const under = new Map<string | undefined, WorkView[]>([[undefined, []]]);
  for (const piece of work) {
    under.get(piece.after.findLast((before) => under.has(before.id))?.id)?.push(piece);
    under.set(piece.id, []);
  }
  const branch = (parent: string | undefined, depth: number): string[] =>
    (under.get(parent) ?? []).flatMap((piece) => [...linesOf(piece, depth), ...branch(piece.id, depth + 1)]);
  return joined(
    "\n",
    branch(undefined, 0).join("\n"),
    next_cursor && `${dim(`and ${work_omitted} more →`)} ${accent(`--cursor ${next_cursor}`)}`,
  );
}

function leftLines({ agent, cause, worktree, branch, files, last_message }: LeftBehind): string {
  return joined(
    "\n",
    warning(`${agent} had it before, and ${cause === "retired" ? "was retired" : cause}.`),
    worktree && `  It worked in ${folder(worktree)}${branch ? ` on ${branch}` : ""}.`,
    files.length > 0 && `  Its uncommitted changes are yours now: ${files.join(", ")}`,
    last_message && `  It last wrote:\n${indent(last_message, 4)}`,
  );
}

export function renderTaken({ taken, hint }: Taken): string {
  if (!taken) return hint ?? "Nothing is on offer to you.";
  return joined(
    "\n\n",
    renderMessage(taken),
    taken.left_behind && leftLines(taken.left_behind),
    `${dim("It is yours. When it is done:")} ${accent(`postbook reply ${shortId(taken.id)} "..." --outcome done`)}`,
  );
}
