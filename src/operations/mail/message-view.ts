import type { MessageType, Outcome, SenderKind, WorkStatus } from "../../events/catalog.js";
import type { Checkout } from "../../machine/place.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import type { Context } from "../context.js";
import { type Answer, answersFor } from "../work/answers.js";
import { audienceLabel } from "./addresses.js";
import { bodyOf, headline, subjectOf } from "./body.js";
import { type Message, messageAt } from "./message.js";

export interface MessageHeader {
  id: string;
  seq: number;
  thread: string;
  from: string;
  from_kind: SenderKind;
  type: MessageType;
  priority: number;
  subject: string | null;
  sent_at: string;
}

export interface MessageView extends MessageHeader {
  /** Names, and audiences as they were written. */
  to: string[];
  reply_to?: string;
  outcome?: Outcome;
  work_item?: string;
  /** Where the sender of a handoff stood. */
  checkout?: Checkout;
  /** The paths whose reservations come with a handoff. */
  reservations?: string[];
  /** The answers to the work that this has waited for. */
  answers?: Answer[];
  answers_omitted?: number;
  /** What had failed before it, if it was let go all the same. */
  goes_ahead_although?: string;
  body: string;
  /** The body goes on; `read` has the rest. */
  truncated?: true;
}

/** A first message may be long, and each of its replies needs its subject. They are kept for one call. */
const threadSubjects = new WeakMap<Context, Map<number, string | undefined>>();

function subjectOfThread(threadSeq: number, context: Context): string | undefined {
  const subjects = threadSubjects.get(context) ?? new Map<number, string | undefined>();
  threadSubjects.set(context, subjects);
  if (!subjects.has(threadSeq)) subjects.set(threadSeq, subjectOf(context.log.content(threadSeq)));
  return subjects.get(threadSeq);
}

export function headerOf(
  message: Message,
  context: Context,
  content = context.log.content(message.seq),
): MessageHeader {
  const { id, seq, actor, time, data } = message;
  const first = data.thread_seq ? messageAt(data.thread_seq, context) : message;
  // A reply's subject is looked up, never copied, so that erasing the first message erases it too.
  const subject = subjectOf(content) ?? (first === message ? undefined : subjectOfThread(first.seq, context));
  return {
    id,
    seq,
    thread: first.id,
    from: roster.nameOf(context.tables, actor),
    from_kind: data.sender_kind,
    type: data.type,
    priority: data.priority,
    subject: subject ?? null,
    sent_at: time,
  };
}

/** The header, with the body's first line where there is no subject. */
export function summaryOf(message: Message, context: Context): MessageHeader & { subject: string } {
  const content = context.log.content(message.seq);
  return { ...headerOf(message, context, content), subject: subjectOf(content) ?? headline(bodyOf(content)) };
}

export function addressesOf({ data }: Message, { tables }: Context): string[] {
  const named = data.named ?? (data.audiences ? [] : data.recipients);
  return [
    ...named.map((agent) => roster.nameOf(tables, agent)),
    ...(data.audiences ?? []).map((audience) => audienceLabel(audience, tables)),
  ];
}

export function viewOf(message: Message, context: Context): MessageView {
  const { reply_to_seq, outcome, work_item, checkout, reservations } = message.data;
  const content = context.log.content(message.seq);
  return {
    ...headerOf(message, context, content),
    to: addressesOf(message, context),
    ...(reply_to_seq && { reply_to: messageAt(reply_to_seq, context).id }),
    ...(outcome && { outcome }),
    ...(work_item && { work_item }),
    ...(checkout && { checkout }),
    ...(reservations && { reservations: reservations.map(({ path }) => path) }),
    ...(message.data.is_held && answersFor(message, context)),
    body: bodyOf(content),
  };
}

export function workStatusFor(message: Message, recipient: string, { tables }: Context): WorkStatus | undefined {
  return threads.isWork(message.data) ? threads.workFor(tables, message.seq, recipient)?.status : undefined;
}
