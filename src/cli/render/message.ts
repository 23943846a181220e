import type { MessageHeader, MessageView } from "../../operations/mail/message-view.js";
import type { Progress, ReceiptView } from "../../operations/mail/receipt-view.js";
import { bold, dim, warning } from "./style.js";
import { aligned } from "./table.js";
import { ago, clockTime, folder, id, indent, joined, oneLine } from "./words.js";

export const DOT = " · ";

export function headerLine(message: MessageHeader & Partial<MessageView & Pick<Progress, "status" | "stale">>): string {
  const { type, from, to, priority, outcome, status, stale, sent_at } = message;
  const isWork = type === "request" || type === "handoff";
  return `${id(message.id)}  ${joined(
    dim(DOT),
    joined(" → ", bold(from), to?.join(", ")),
    message.from_kind === "external" && warning("from outside"),
    joined(": ", type, isWork ? status : outcome),
    stale && warning("stale"),
    priority !== 0 && warning(`priority ${priority}`),
    dim(ago(sent_at)),
  )}`;
}

/** The body is indented further than anything else, so that it cannot pass for a header. */
export function renderMessage(message: MessageView & Partial<Progress>, showsSubject = true): string {
  const { subject, body, checkout, work_item, reply_to, receipts, reservations } = message;
  const repeatsBody = subject !== null && body.replace(/^Objective: /, "").startsWith(subject.replace(/…$/, ""));
  const where = checkout && joined(" ", folder(checkout.worktree), checkout.branch && `on ${checkout.branch}`);
  return joined(
    "\n",
    headerLine(message),
    showsSubject && subject && !repeatsBody && `  ${bold(`${reply_to ? "Re: " : ""}${oneLine(subject)}`)}`,
    indent(body.trimEnd(), 4),
    message.goes_ahead_although && warning(`  it goes ahead, although ${message.goes_ahead_although}`),
    ...(message.answers ?? []).map(
      (answer) =>
        `${dim(`  it waited for ${id(answer.reply_to)}, which`)} ${bold(answer.from)} ${dim(answer.declined ? "declined:" : "answered:")}\n${indent(answer.body.trimEnd(), 4)}`,
    ),
    where && dim(`  from ${where}`),
    checkout?.head && dim(`  head ${checkout.head}`),
    reservations && dim(`  with the reservations ${reservations.join(", ")}`),
    work_item && dim(`  work item ${work_item}`),
    receipts && indent(aligned(receipts.map(receiptRow)).map(dim).join("\n"), 2),
  );
}

function receiptRow({ name, notified_at, read_at, acked_at, status, delivery, problem }: ReceiptView): string[] {
  if (delivery) return [`${name}:`, joined(", ", delivery, problem, status !== delivery && status)];
  const hasWorkStatus = status !== "unread" && status !== "read" && status !== "acknowledged";
  const facts = [
    notified_at && `notified ${clockTime(notified_at)}`,
    read_at ? `read ${clockTime(read_at)}` : "not read yet",
    acked_at && `acknowledged ${clockTime(acked_at)}`,
  ];
  return [`${name}:`, joined(", ", ...facts, hasWorkStatus && status)];
}
