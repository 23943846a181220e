import { PostbookError, quoted } from "../../errors.js";
import * as receipts from "../../projections/inbox.js";
import * as threads from "../../projections/threads.js";
import { requireAgent } from "../agents/names.js";
import type { QueryContext } from "../context.js";
import { jsonLength, Room, startOf } from "../fit.js";
import { FLAG, PAGE_SIZE, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { messageAt } from "./message.js";
import { type MessageView, viewOf } from "./message-view.js";
import { type PendingView, pendingView } from "./pending-view.js";
import { type ReceiptStatus, receiptOf } from "./receipt-view.js";

const DEFAULT_LIMIT = 20;
const PREVIEW_CHARACTERS = 400;
/** Open work may take this share of a limited result. A message that could never fit the rest is previewed. */
const PENDING_SHARE = 0.25;

export interface InboxMessage extends MessageView {
  /** Where the mailbox's owner stood with it before this call. */
  status: ReceiptStatus;
}

export interface Inbox {
  messages: InboxMessage[];
  pending: PendingView[];
  pending_omitted?: number;
  /** What is left unread after this call. */
  unread: number;
  next_cursor?: string;
}

export const inbox = query({
  name: "inbox",
  description:
    "Your unread mail and open work. Check before major work and after each task. Marks it read; for a truncated body use read.",
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 8, effect: "reads", unlisted: ["of"] },
  fields: {
    all: { ...FLAG, description: "Old mail too, newest first" },
    unacked: FLAG,
    peek: { ...FLAG, description: "Mark nothing" },
    limit: PAGE_SIZE,
    cursor: TEXT,
    of: TEXT,
  },

  run({ all, unacked, limit = DEFAULT_LIMIT, cursor, of }, context): Inbox {
    const { tables, resultCharacters } = context;
    const owner = ownerOf(of, context);
    const view = all ? "all" : unacked ? "unacked" : "unread";
    const page = receipts.list(tables, owner, view, limit + 1, parseCursor(cursor));

    const work = threads
      .openWork(tables, owner, Math.max(limit, DEFAULT_LIMIT))
      .map((item) => pendingView(item, context));
    const pending = new Room(resultCharacters * PENDING_SHARE).takeLeading(work);
    const omitted = work.length === 0 ? 0 : threads.openWorkCount(tables, owner) - pending.length;

    const room = new Room(resultCharacters - jsonLength(pending));
    const messages: InboxMessage[] = [];
    for (const { message_seq } of page.slice(0, limit)) {
      const message = entry(message_seq, owner, context);
      if (!room.take(message)) break;
      messages.push(message);
    }
    const last = page[messages.length - 1];
    return {
      messages,
      pending,
      ...(omitted > 0 && { pending_omitted: omitted }),
      unread: receipts.unreadCount(tables, owner),
      ...(last && page.length > messages.length && { next_cursor: `${last.rank}:${last.message_seq}` }),
    };
  },

  delivers: ({ messages }, { peek, of }) =>
    peek || of !== undefined ? [] : messages.filter(({ truncated }) => !truncated).map(({ seq }) => seq),
});

function entry(seq: number, owner: string, context: QueryContext): InboxMessage {
  const message = messageAt(seq, context);
  const whole = { ...viewOf(message, context), status: receiptOf(message, owner, context).status };
  if (new Room(context.resultCharacters * (1 - PENDING_SHARE)).take(whole)) return whole;
  return { ...whole, body: startOf(whole.body, PREVIEW_CHARACTERS), truncated: true };
}

function ownerOf(name: string | undefined, { tables, actor }: QueryContext): string {
  const owner = name === undefined ? actor.id : requireAgent(tables, name).id;
  if (owner === actor.id || actor.kind === "director") return owner;
  throw new PostbookError("forbidden", "Only the director looks into another agent's inbox.", "Leave out `of`.");
}

function parseCursor(cursor: string | undefined): receipts.InboxPosition | undefined {
  if (!cursor?.trim()) return undefined;
  const [, rank, seq] = /^(-?\d+):(\d+)$/.exec(cursor.trim()) ?? [];
  if (seq) return { rank: Number(rank), message_seq: Number(seq) };
  throw new PostbookError(
    "invalid_input",
    `${quoted(cursor)} is not a cursor.`,
    "Pass the next_cursor of the page before.",
  );
}
