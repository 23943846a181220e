import { PostbookError } from "../../errors.js";
import * as inbox from "../../projections/inbox.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { Room } from "../fit.js";
import { FLAG, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { type Message, messageAt, requireMessage, threadSeqOf } from "./message.js";
import { type MessageView, viewOf } from "./message-view.js";
import { type Progress, progressOf } from "./receipt-view.js";

/** A large broadcast's receipts may take this share of a limited result. */
const RECEIPTS_SHARE = 0.3;

export interface ReadMessage extends MessageView, Progress {
  receipts_omitted?: number;
}

export interface Reading {
  messages: ReadMessage[];
  /** Where the next page starts, counted over the bodies of all the messages asked for. */
  next_offset?: number;
  unread: number;
}

export const read = query({
  name: "read",
  description: "One message or its whole thread, with who has read and acknowledged it. Continue from next_offset.",
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 9, effect: "reads", unlisted: ["peek"] },
  fields: { id: TEXT, thread: FLAG, offset: { type: "integer", minimum: 0 }, peek: FLAG },
  required: ["id"],

  run({ id, thread, offset = 0 }, context): Reading {
    const message = requireMessage(id, context);
    const seqs = thread ? threads.seqsOfThread(context.tables, threadSeqOf(message)) : [message.seq];
    const page = pageOf(seqs, offset, context);
    if (page.messages.length === 0) {
      throw new PostbookError(
        "invalid_input",
        `The offset ${offset} is past the end.`,
        "Pass the next_offset of the page before, or none.",
      );
    }
    return { ...page, unread: inbox.unreadCount(context.tables, context.actor.id) };
  },

  // A long body counts as read once its last page has been returned.
  delivers: ({ messages }, { peek }) =>
    peek ? [] : messages.filter(({ truncated }) => !truncated).map(({ seq }) => seq),
});

function pageOf(seqs: number[], offset: number, context: QueryContext): Omit<Reading, "unread"> {
  const room = new Room(context.resultCharacters);
  const messages: ReadMessage[] = [];
  let end = 0;
  for (const seq of seqs) {
    const message = messageAt(seq, context);
    const { body: wholeBody, ...view } = viewOf(message, context);
    const start = Math.max(end, offset);
    const body = wholeBody.slice(start - end);
    end += wholeBody.length;
    if (end <= offset) continue;

    const entry = { ...view, ...fittedProgress(message, context) };
    if (room.take({ ...entry, body })) {
      messages.push({ ...entry, body });
      continue;
    }
    // Only a message that starts its page is ever cut.
    if (messages.length > 0) return { messages, next_offset: start };
    room.take(entry);
    const part = room.takeStart(body.slice(0, -1));
    return { messages: [{ ...entry, body: part, truncated: true }], next_offset: start + part.length };
  }
  return { messages };
}

function fittedProgress(message: Message, context: QueryContext): Progress & Pick<ReadMessage, "receipts_omitted"> {
  const progress = progressOf(message, context);
  const receipts = new Room(context.resultCharacters * RECEIPTS_SHARE).takeLeading(progress.receipts);
  const omitted = progress.receipts.length - receipts.length;
  return { ...progress, receipts, ...(omitted > 0 && { receipts_omitted: omitted }) };
}
