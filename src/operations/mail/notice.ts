import { type Notice, SYSTEM } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";

const LISTED = 10;

/** Mail from Postbook itself. It may name paths and keys, but never quotes prose, which has to stay erasable. */
export function notice(kind: Notice, recipients: string[], subject: string, body: string): Draft {
  return {
    type: "message.sent",
    by: SYSTEM,
    data: { type: "note", sender_kind: "system", recipients, priority: 0, notice: kind },
    content: { subject, body },
  };
}

/** The first few of a list, for a sentence. */
export function someOf<Item>(items: Item[], most: number = LISTED, label: (item: Item) => string = String): string {
  return items.slice(0, most).map(label).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
