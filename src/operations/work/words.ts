import { someOf } from "../../phrases.js";
import * as held from "../../projections/held.js";
import * as threads from "../../projections/threads.js";
import type { Context } from "../context.js";
import { messageAt } from "../mail/message.js";

export function nameOfWork(seq: number, context: Context): string {
  const { id, data } = messageAt(seq, context);
  return `${data.type} ${threads.shortId(id)}`;
}

export function failuresBefore(seq: number, context: Context): string {
  const failed = held
    .prerequisitesOf(context.tables, seq)
    .filter(({ outcome }) => outcome === "failed" || outcome === "waived");
  return someOf(failed, undefined, ({ before_seq }) => {
    const statuses = threads.workOf(context.tables, before_seq).map(({ status }) => status);
    const fate = statuses.find((status) => status === "declined" || status === "cancelled") ?? "closed with no answer";
    return `${nameOfWork(before_seq, context)} was ${fate}`;
  });
}
