import { PostbookError, quoted } from "../../errors.js";
import type { LoggedEvent } from "../../events/event.js";
import { ofType } from "../../events/event.js";
import * as inbox from "../../projections/inbox.js";
import * as lookups from "../../projections/lookups.js";
import * as threads from "../../projections/threads.js";
import type { Context } from "../context.js";
import { isAddressed, isOnOffer } from "../work/eligible.js";

export type Message = LoggedEvent<"message.sent">;

/** An id or its last 8 characters, as it is stored. Undefined if the text cannot be one. */
export function tidyId(raw: string): string | undefined {
  const id = raw.trim().toUpperCase();
  return /^[0-9A-Z]{8,26}$/.test(id) ? id : undefined;
}

export function messageAt(seq: number, { log }: Context): Message {
  return log.at(seq) as Message;
}

export function threadSeqOf(message: Message): number {
  return message.data.thread_seq ?? message.seq;
}

/** Who has it now. Work that waits or is on offer has reached nobody. */
export function recipientsOf({ seq, data }: Message, { tables }: Context): string[] {
  if (!data.is_held) return threads.recipientsNow(tables, seq, data.recipients);
  return threads
    .workOf(tables, seq)
    .map(({ recipient }) => recipient)
    .filter((agent) => inbox.receipt(tables, agent, seq));
}

/** Whom an answer goes to: the sender, or whoever has taken its work over. */
export function askerOf({ seq, actor }: Message, { tables }: Context): string {
  return threads.workOf(tables, seq)[0]?.sender ?? actor;
}

/** Everyone who has sent or received any message of the thread. */
export function membersOf(threadSeq: number, context: Context): string[] {
  const { actor, data } = messageAt(threadSeq, context);
  return [actor, ...data.recipients, ...threads.joinersOf(context.tables, threadSeq)];
}

export function mayRead(message: Message, context: Context): boolean {
  const { actor } = context;
  if (actor.kind === "director" || message.actor === actor.id || message.data.recipients.includes(actor.id))
    return true;
  if (membersOf(threadSeqOf(message), context).includes(actor.id)) return true;
  return !!message.data.is_held && isOnOffer(message.seq, context) && isAddressed(message.seq, actor.id, context);
}

/** Whoever may read them. */
export function messagesWithId(raw: string, context: Context): Message[] {
  const id = tidyId(raw);
  if (id === undefined) return [];
  return ofType(lookups.withIdEnding(context.tables, context.log, id), "message.sent");
}

export function findMessages(raw: string, context: Context): Message[] {
  return messagesWithId(raw, context).filter((message) => mayRead(message, context));
}

/** Someone else's message is refused like one that does not exist. */
export function requireMessage(raw: string, context: Context): Message {
  const [message, ...others] = findMessages(raw, context);
  if (!message) {
    throw new PostbookError(
      "not_found",
      `No message that you can read has the id ${quoted(raw)}.`,
      "Give a whole id or its last 8 characters, as `inbox` and `search` show them.",
    );
  }
  if (others.length === 0) return message;
  const ids = [message, ...others].map(({ id }) => id).join(", ");
  throw new PostbookError("invalid_input", `Several messages end in ${quoted(raw)}.`, `Give one whole id: ${ids}.`);
}
