import { LIMITS } from "../../limits.js";
import { isoTime } from "../../machine/clock.js";
import * as inbox from "../../projections/inbox.js";
import type { PostState } from "../../projections/outbox.js";
import * as roster from "../../projections/roster.js";
import { workOf } from "../../projections/threads.js";
import * as wakes from "../../projections/wakes.js";
import { isSealed } from "../../sealed/address.js";
import type { Context } from "../context.js";
import { sealedDelivery } from "../sealed/delivery.js";
import { type ShownStatus, shownStatus } from "../work/status.js";
import { type Message, recipientsOf } from "./message.js";
import { workStatusFor } from "./message-view.js";

export type ReceiptStatus = ShownStatus | PostState | "unread" | "read";

export interface ReceiptView {
  name: string;
  /** For a request or a handoff, the work's status. Otherwise unread, read or acknowledged. */
  status: ReceiptStatus;
  /** When a wake or a hook told the recipient, if that was before it read. */
  notified_at?: string;
  read_at: string | null;
  acked_at: string | null;
  /** For a sealed address, which sends no receipts: how far it has come, and what is in its way. */
  delivery?: PostState;
  problem?: string;
}

export interface Progress {
  /** That of the recipient who has come least far. */
  status: ReceiptStatus;
  stale?: true;
  receipts: ReceiptView[];
}

const LEAST_FAR_FIRST: ReceiptStatus[] = [
  "failed",
  "blocked",
  "waiting",
  "offered",
  "queued",
  "unread",
  "posted",
  "read",
  "pending",
  "accepted",
  "answered",
  "done",
  "acknowledged",
  "declined",
  "cancelled",
];

/** Pending work is fresh if it was sent between these times. Work from a clock that was ahead must not wait for that time to come. */
export function freshSpan(now: number): [from: string, until: string] {
  return [isoTime(now - LIMITS.staleAfterSeconds * 1000), isoTime(now + LIMITS.staleAfterSeconds * 1000)];
}

export function isStale(status: ReceiptStatus, sentAt: string, now: number): boolean {
  if (status !== "pending") return false;
  const [from, until] = freshSpan(now);
  return sentAt <= from || sentAt >= until;
}

export function receiptOf(message: Message, agent: string, context: Context): ReceiptView {
  if (isSealed(agent)) {
    const sealed = sealedDelivery(message, agent, context);
    const status = (sealed.delivery === "posted" && workStatusFor(message, agent, context)) || sealed.delivery;
    return { name: agent, status, read_at: null, acked_at: null, ...sealed };
  }
  const { read_at, acked_at, arrived_seq } = inbox.receipt(context.tables, agent, message.seq) as inbox.Receipt;
  const status = workStatusFor(message, agent, context) ?? (acked_at ? "acknowledged" : read_at ? "read" : "unread");
  const notified_at = wakes.notifiedAt(context.tables, agent, arrived_seq ?? message.seq);
  const wasTold = notified_at !== undefined && notified_at <= (read_at ?? notified_at);
  return { name: roster.nameOf(context.tables, agent), status, ...(wasTold && { notified_at }), read_at, acked_at };
}

export function progressOf(message: Message, context: Context): Progress {
  const receipts = recipientsOf(message, context).map((agent) => receiptOf(message, agent, context));
  const work = message.data.is_held
    ? workOf(context.tables, message.seq).map((each) => ({ ...each, status: shownStatus(each, context) }))
    : [];
  const status =
    LEAST_FAR_FIRST.find((stage) => [...receipts, ...work].some((each) => each.status === stage)) ?? "unread";
  const sentAt = work.find((each) => each.status === status)?.sent_at ?? message.time;
  return { status, ...(isStale(status, sentAt, context.now) && { stale: true }), receipts };
}
