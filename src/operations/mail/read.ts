import { PostbookError } from "../../errors.js";
import * as inbox from "../../projections/inbox.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { Room, startOf } from "../fit.js";
import { FLAG, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { LIST_COUNTS, parseCursor } from "../paging.js";
import { Pace, type Steps, weightOfLists, weightOfText } from "../steps.js";
import { bodyOf } from "./body.js";
import { type ListsLeftOut, withRoomForBody } from "./fitted-view.js";
import { type Message, messageAt, requireMessage, threadSeqOf } from "./message.js";
import { type MessageView, viewOf } from "./message-view.js";
import { type Progress, progressOf } from "./receipt-view.js";

export interface ReadMessage extends MessageView, Progress, ListsLeftOut {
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
  description:
    "One message or its whole thread, with who has read and acknowledged it. Continue from next_offset or read_cursor.",
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 9, effect: "reads", unlisted: ["peek"] },
  fields: { id: TEXT, thread: FLAG, offset: { type: "integer", minimum: 0 }, cursor: TEXT, peek: FLAG },
  required: ["id"],

  *run({ id, thread, offset = 0, cursor }, context): Steps<Reading> {
    const message = requireMessage(id, context);
    const unread = (): number => inbox.unreadCount(context.tables, context.actor.id);
    const [counts] = parseCursor(cursor, LIST_COUNTS, "read_cursor of that message") ?? [];
    if (counts) return { messages: [{ ...entryOf(message, context, counts), body: "" }], unread: unread() };

    const seqs = thread ? threads.seqsOfThread(context.tables, threadSeqOf(message)) : [message.seq];
    const page = yield* pageOf(seqs, offset, context);
    if (page.messages.length === 0) {
      throw new PostbookError(
        "invalid_input",
        `The offset ${offset} is past the end.`,
        "Pass the next_offset of the page before, or none.",
      );
    }
    return { ...page, unread: unread() };
  },

  // A long body counts as read once its last page has been returned.
  delivers: ({ messages }, { peek, cursor }) =>
    peek || cursor?.trim() ? [] : messages.filter(({ truncated }) => !truncated).map(({ seq }) => seq),
});

function entryOf(message: Message, context: QueryContext, cursor?: string): ReadMessage {
  return withRoomForBody(
    { ...viewOf(message, context), ...progressOf(message, context) },
    context.resultCharacters,
    cursor,
  );
}

function* pageOf(seqs: number[], offset: number, context: QueryContext): Steps<Omit<Reading, "unread">> {
  const [room, pace] = [new Room(context.resultCharacters), new Pace()];
  const messages: ReadMessage[] = [];
  let end = 0;
  for (const seq of seqs) {
    if (pace.isStepFull(weightOfText(seq, context))) yield;
    const wholeBody = bodyOf(context.log.content(seq));
    const start = Math.max(end, offset);
    const body = wholeBody.slice(start - end);
    // An empty body takes one place too, or no offset would lead to it.
    end += Math.max(1, wholeBody.length);
    if (end <= offset) continue;

    const message = messageAt(seq, context);
    const entry = { ...entryOf(message, context), body };
    if (room.take(entry)) {
      messages.push(entry);
      if (pace.isStepFull(weightOfLists(message))) yield;
      continue;
    }
    // Only a message that starts its page is ever cut.
    if (messages.length > 0) return { messages, next_offset: start };
    room.take({ ...entry, body: "" });
    const part = room.takeStart(startOf(body, body.length - 1));
    return { messages: [{ ...entry, body: part, truncated: true }], next_offset: start + part.length };
  }
  return { messages };
}
