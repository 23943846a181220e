import { DIRECTOR, type EventData } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { someOf } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import { reportsNeed } from "../../projections/needs.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import type { Context, DecisionContext } from "../context.js";
import { groupBy } from "../group-by.js";
import { internal } from "../operation.js";
import { TERMINAL } from "../sessions/seat.js";
import { type Message, messageAt } from "./message.js";
import { notice } from "./notice.js";
import { describeWork } from "./pending-view.js";

export function advance(
  { message_seq, recipient }: threads.Work,
  status: EventData["work.advanced"]["status"],
  answerId?: string,
): Draft {
  return { type: "work.advanced", data: { message_seq, recipient, status, ...(answerId && { answer_id: answerId }) } };
}

export function unreadAmong(seqs: number[], { tables, actor }: Context): number[] {
  return seqs.filter((seq) => inbox.receipt(tables, actor.id, seq)?.read_at === null);
}

export const markRead = internal("mark_read", (seqs: number[], context): Draft[] => {
  const message_seqs = unreadAmong(seqs, context);
  if (message_seqs.length === 0) return [];
  const reader = otherReader(context);
  const open_seqs = context.actor.id === DIRECTOR ? message_seqs.filter((seq) => staysNeed(seq, context)) : [];
  const data = { message_seqs, ...(reader && { reader }), ...(open_seqs.length > 0 && { open_seqs }) };
  return [{ type: "message.read", data }];
});

/** Work, and the cause of a notice, are needs in their own right. */
function staysNeed(seq: number, context: Context): boolean {
  const { data } = messageAt(seq, context);
  return !threads.isWork(data) && !reportsNeed(data);
}

/** With `as`, a session may read the mail of an agent that is offline. */
function otherReader({ tables, actor, session, fixedName }: DecisionContext): string | undefined {
  const isFixed = roster.idOf(tables, fixedName?.toLowerCase() ?? "") === actor.id;
  if (actor.session === null) return session?.harness === TERMINAL || isFixed ? undefined : session?.harness;
  const own = sessions.byId(tables, actor.session)?.agent;
  return own === actor.id ? undefined : own;
}

/** Acknowledges the caller's receipts. Acknowledging an answer also acknowledges the request that it answers. */
export function acknowledge(messages: Message[], context: Context): Draft[] {
  const { tables, actor } = context;
  const fresh = messages.filter(({ seq }) => inbox.receipt(tables, actor.id, seq)?.acked_at === null);
  if (fresh.length === 0) return [];
  const answered = fresh
    .flatMap(({ actor: sender, data }) =>
      data.answers_seq ? (threads.workFor(tables, data.answers_seq, sender) ?? []) : [],
    )
    .filter((work) => work.status === "answered" && work.sender === actor.id);
  const message_seqs = [...new Set(fresh.map(({ seq }) => seq))];
  const unseen_seqs = unreadAmong(message_seqs, context);
  return [
    { type: "message.acknowledged", data: { message_seqs, ...(unseen_seqs.length > 0 && { unseen_seqs }) } },
    ...answered.map((work) => advance(work, "acknowledged")),
  ];
}

/** For work that the caller closes with no answer. Otherwise its asker would go on waiting for one. */
export function tellUnanswered(closed: threads.Work[], context: Context): Draft[] {
  const { tables, actor } = context;
  const told = closed.filter(({ sender }) => sender !== actor.id && !isSealed(sender));
  return [...groupBy(told, ({ sender }) => sender)].map(([asker, work]) => {
    const subject = `${roster.nameOf(tables, actor.id)} acknowledged your ${work[0]?.type} without an answer`;
    const body = `Closed with no answer: ${someOf(work, undefined, (item) => describeWork(item, context))}. If you need one, ask again.`;
    return notice("unanswered", [asker], subject, body, { said: body });
  });
}
