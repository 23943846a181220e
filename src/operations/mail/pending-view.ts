import { SYSTEM } from "../../events/catalog.js";
import { someOf } from "../../phrases.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import type { Context, LiveContext } from "../context.js";
import { type ShownStatus, shownStatus } from "../work/status.js";
import { bodyOf, headline, subjectOf } from "./body.js";
import { messageAt } from "./message.js";
import { addressesOf } from "./message-view.js";
import { isStale } from "./receipt-view.js";

/** One piece of open work, on one line. */
export interface PendingView {
  id: string;
  type: "request" | "handoff";
  from: string;
  to: string;
  status: ShownStatus;
  stale: boolean;
  subject: string;
  sent_at: string;
  /** Its sender is blocked in a `wait` for it. */
  sender_waiting?: true;
}

export function pendingView(work: threads.Work, context: LiveContext): PendingView {
  const { tables, log, now, presence } = context;
  const content = log.content(work.message_seq);
  const message = messageAt(work.message_seq, context);
  return {
    id: message.id,
    type: work.type,
    from: roster.nameOf(tables, work.sender),
    to: work.recipient === SYSTEM ? someOf(addressesOf(message, context)) : roster.nameOf(tables, work.recipient),
    status: shownStatus(work, context),
    stale: isStale(work.status, work.sent_at, now),
    subject: subjectOf(content) ?? headline(bodyOf(content)),
    sent_at: work.sent_at,
    ...(presence.awaitedWork(work.sender).includes(work.message_seq) && { sender_waiting: true }),
  };
}

/** Which work it is, without its sender's words. */
export function describeWork(work: threads.Work, context: Context): string {
  const [from, to] = [work.sender, work.recipient].map((agent) => roster.nameOf(context.tables, agent));
  return `${work.type} ${threads.shortId(messageAt(work.message_seq, context).id)} from ${from} to ${work.recipient === SYSTEM ? "whoever takes it" : to}`;
}
