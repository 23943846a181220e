import { PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import * as inbox from "../../projections/inbox.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { type Message, messageAt, requireMessage } from "./message.js";
import { headerOf, type MessageHeader } from "./message-view.js";
import { progressOf, type ReceiptStatus } from "./receipt-view.js";

/** Under every harness's limit for one tool call. */
const DEFAULT_SECONDS = 50;
const HEADERS = 10;

export interface Waited {
  timed_out: boolean;
  /** Unread mail, or the answers to the request. Nothing is marked read. */
  messages: MessageHeader[];
  request?: { id: string; status: ReceiptStatus };
  unread: number;
}

export const wait = query({
  name: "wait",
  description:
    "Block until you have unread mail, or until a request or handoff is closed. Returns headers; then call inbox.",
  access: "named",
  fields: {
    timeout_s: { type: "number", minimum: 0, maximum: LIMITS.waitSeconds, description: `Default ${DEFAULT_SECONDS}` },
    request: { ...TEXT, description: "Its id" },
  },
  waitSeconds: ({ timeout_s = DEFAULT_SECONDS }) => timeout_s,

  run({ request }, context): Waited {
    const found = request?.trim() ? outcomeOf(requireMessage(request, context), context) : anyMail(context);
    return { ...found, unread: inbox.unreadCount(context.tables, context.actor.id) };
  },
});

function anyMail(context: QueryContext): Omit<Waited, "unread"> {
  const messages = inbox
    .list(context.tables, context.actor.id, "unread", HEADERS)
    .map(({ message_seq }) => headerOf(messageAt(message_seq, context), context));
  return { timed_out: messages.length === 0, messages };
}

function outcomeOf(message: Message, context: QueryContext): Omit<Waited, "unread"> {
  if (!threads.isWork(message.data)) {
    throw new PostbookError(
      "invalid_input",
      `Message ${threads.shortId(message.id)} is a ${message.data.type}, which has no outcome to wait for.`,
      "Give the id of a request or a handoff, or wait for any mail.",
    );
  }
  const work = threads.workOf(context.tables, message.seq);
  const answers = work.flatMap(({ answer_id }) => (answer_id ? [requireMessage(answer_id, context)] : []));
  return {
    timed_out: work.some(threads.isOpen),
    messages: answers.map((answer) => headerOf(answer, context)),
    request: { id: message.id, status: progressOf(message, context).status },
  };
}
