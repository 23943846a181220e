// Where the director stands with a message.
import type { ReadMessage } from "../../../operations/mail/read.js";
import type { ReceiptView } from "../../../operations/mail/receipt-view.js";
import { DIRECTOR } from "../../ui/words.js";

export function ownReceipt({ receipts }: ReadMessage): ReceiptView | undefined {
  return receipts.find(({ name }) => name === DIRECTOR);
}

/** It is a request or a handoff that the director has yet to close. */
export function isOwed(message: ReadMessage): boolean {
  return ["pending", "accepted"].includes(ownReceipt(message)?.status ?? "");
}

export function isWork({ type }: ReadMessage): boolean {
  return type === "request" || type === "handoff";
}

export function isOpenWork(message: ReadMessage): boolean {
  return isWork(message) && ["blocked", "waiting", "offered", "pending", "accepted"].includes(message.status);
}
