import { type Notice, SYSTEM } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";

/** Mail from Postbook itself. It may name paths and keys, but never quotes prose, which has to stay erasable. */
export function notice(kind: Notice, recipients: string[], subject: string, body: string): Draft {
  return {
    type: "message.sent",
    by: SYSTEM,
    data: { type: "note", sender_kind: "system", recipients, priority: 0, notice: kind },
    content: { subject, body },
  };
}
