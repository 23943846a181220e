import { PostbookError } from "../../errors.js";
import * as inbox from "../../projections/inbox.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { withCommitsMeanwhile } from "../files/meanwhile.js";
import { Room, startOf } from "../fit.js";
import { FLAG, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { LIST_COUNTS, parseCursor } from "../paging.js";
import { Pace, type Steps, weightOfLists, weightOfText } from "../steps.js";
import { answerGiven } from "../work/answers.js";
import { bodyOf } from "./body.js";
import { briefMessage } from "./brief-message.js";
import { type ListsLeftOut, withRoomForBody } from "./fitted-view.js";
import { type Message, messageAt, requireMessage, threadSeqOf } from "./message.js";
import { type MessageView, viewOf } from "./message-view.js";
import { type Progress, progressOf } from "./receipt-view.js";

/**
 * An offset in a thread names a message and a place in it, so that erasing an earlier one moves nothing. An offset
 * below this counts over the bodies of all its messages.
 */
const MESSAGE_STRIDE = 2 ** 26;

export interface ReadMessage extends MessageView, Progress, ListsLeftOut {
  receipts_omitted?: number;
}

export interface Reading {
  messages: ReadMessage[];
  /** Where the next page starts. */
  next_offset?: number;
  unread: number;
}

export const read = query({
  name: "read",
  description: "One message or its thread. Continue from next_offset or read_cursor.",
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 9, effect: "reads", unlisted: ["peek"] },
  fields: { id: TEXT, thread: FLAG, offset: { type: "integer", minimum: 0 }, cursor: TEXT, peek: FLAG },
  required: ["id"],

  *run({ id, thread, offset = 0, cursor }, context): Steps<Reading> {
    const message = (!thread && answerGiven(id, context)) || requireMessage(id, context);
    const unread = (): number => inbox.unreadCount(context.tables, context.actor.id);
    const [counts] = parseCursor(cursor, LIST_COUNTS, "read_cursor of that message") ?? [];
    if (counts) return { messages: [{ ...entryOf(message, context, counts), body: "" }], unread: unread() };

    const seqs = thread ? threads.seqsOfThread(context.tables, threadSeqOf(message)) : [message.seq];
    const page = yield* pageOf(seqs, offset, !!thread, context);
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

  complete: withCommitsMeanwhile,
  brief: ({ messages }, _input, context) => ({ messages: messages.map((message) => briefMessage(message, context)) }),
});

function entryOf(message: Message, context: QueryContext, cursor?: string): ReadMessage {
  return withRoomForBody(
    { ...viewOf(message, context), ...progressOf(message, context) },
    context.resultCharacters,
    cursor,
  );
}

function* pageOf(
  seqs: number[],
  offset: number,
  isThread: boolean,
  context: QueryContext,
): Steps<Omit<Reading, "unread">> {
  const [room, pace] = [new Room(context.resultCharacters), new Pace()];
  const messages: ReadMessage[] = [];
  const named = isThread ? Math.floor(offset / MESSAGE_STRIDE) - 1 : -1;
  let toSkip = named < 0 ? offset : offset % MESSAGE_STRIDE;
  for (let index = Math.max(0, named); index < seqs.length; index++) {
    const seq = seqs[index] as number;
    if (pace.isStepFull(weightOfText(seq, context))) yield;
    const wholeBody = bodyOf(context.log.content(seq));
    // An empty body takes one place too, or no offset would lead to it.
    const places = Math.max(1, wholeBody.length);
    const start = toSkip;
    toSkip = index === named ? 0 : Math.max(0, toSkip - places);
    if (start >= places) continue;

    const message = messageAt(seq, context);
    const entry = { ...entryOf(message, context), body: wholeBody.slice(start) };
    if (room.take(entry)) {
      messages.push(entry);
      if (pace.isStepFull(weightOfLists(message))) yield;
      continue;
    }
    const next_offset = (isThread ? (index + 1) * MESSAGE_STRIDE : 0) + start;
    // Only a message that starts its page is ever cut.
    if (messages.length > 0) return { messages, next_offset };
    room.take({ ...entry, body: "" });
    const part = room.takeStart(startOf(entry.body, entry.body.length - 1));
    return { messages: [{ ...entry, body: part, truncated: true }], next_offset: next_offset + part.length };
  }
  return { messages };
}
