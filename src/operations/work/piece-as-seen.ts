import { PostbookError } from "../../errors.js";
import * as threads from "../../projections/threads.js";
import { requireAsSeen } from "../as-seen.js";
import type { Context } from "../context.js";
import { TARGETS, TEXT } from "../input/fields.js";
import type { Message } from "../mail/message.js";
import { progressOf } from "../mail/receipt-view.js";
import { workView } from "./list-work.js";

/** What `list_work` showed of the piece that an action is about. */
export const PIECE_AS_SEEN = {
  if_status: { ...TEXT, description: "For one piece of work: only if it still has this status" },
  if_with: { ...TARGETS, description: "For one piece of work: only if it is still with these agents" },
} as const;

export function requirePieceAsSeen(
  piece: Message | undefined,
  seen: { if_status?: string; if_with?: string[] },
  context: Context,
): void {
  if (seen.if_status === undefined && seen.if_with === undefined) return;
  if (!piece || !threads.isWork(piece.data))
    throw new PostbookError(
      "invalid_input",
      "if_status and if_with are about a request or a handoff, and this names none.",
      "Give its id, or leave them out.",
    );
  const isOpen = threads.workOf(context.tables, piece.seq).some(threads.isUnsettled);
  const { status, to } = isOpen ? workView(piece, context) : { ...progressOf(piece, context), to: [] };
  requireAsSeen<string>(seen.if_status, status, `That ${piece.data.type} is ${status} now`);
  requireAsSeen(seen.if_with?.join(), to.join(), `That ${piece.data.type} is with ${to.join(", ") || "nobody"} now`);
}
