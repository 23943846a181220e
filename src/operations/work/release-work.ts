import { SYSTEM } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as held from "../../projections/held.js";
import * as threads from "../../projections/threads.js";
import type { Context } from "../context.js";
import { askerOf, messageAt } from "../mail/message.js";
import { notice } from "../mail/notice.js";
import { failuresBefore, nameOfWork } from "./words.js";

/** Lets go of the work whose turn has come. */
export function releaseReady(context: Context): Draft[] {
  const { tables } = context;
  return held.inState(tables, "ready", LIMITS.messagesInCommit).map(({ seq }): Draft => {
    const waiting = threads.workOf(tables, seq).filter(({ status }) => status === "waiting");
    const recipients = waiting.map(({ recipient }) => recipient).filter((agent) => agent !== SYSTEM);
    return {
      type: "work.released",
      data: { message_seq: seq, recipients, priority: messageAt(seq, context).data.priority },
    };
  });
}

/** Only its sender knows whether work still makes sense without what it waited for. */
export function tellOfBlocked(context: Context): Draft[] {
  return held.inState(context.tables, "blocked", LIMITS.messagesInCommit).map(({ seq }) => {
    const message = messageAt(seq, context);
    const id = threads.shortId(message.id);
    const subject = `Your ${nameOfWork(seq, context)} cannot start`;
    const body = `${subject}, since ${failuresBefore(seq, context)}. It waits until you decide: ack ${id} to let it go ahead anyway, or cancel it (send, with type cancel and reply_to ${id}).`;
    return notice("blocked", [askerOf(message, context)], subject, body, { work_seq: seq, said: body });
  });
}

/** What the sender's ack of its own work means. Undefined unless that is blocked. */
export function waive(seq: number, context: Context): Draft | undefined {
  const isBlocked = held.isBlocked(context.tables, seq);
  const mayDecide = context.actor.kind === "director" || askerOf(messageAt(seq, context), context) === context.actor.id;
  return isBlocked && mayDecide ? { type: "work.waived", data: { message_seq: seq } } : undefined;
}
