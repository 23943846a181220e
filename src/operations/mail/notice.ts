import { type MessageSent, type Notice, SYSTEM } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";

/** Mail from Postbook itself. It may name paths and keys. Prose has to stay erasable, so only `stalled` quotes any. */
export function notice(
  kind: Notice,
  recipients: string[],
  subject: string,
  body: string,
  about?: Partial<Pick<MessageSent, "need" | "stalled" | "quiet" | "queued_seq" | "work_seq" | "said" | "priority">>,
): Draft {
  return {
    type: "message.sent",
    by: SYSTEM,
    data: { type: "note", sender_kind: "system", recipients, priority: 0, notice: kind, ...about },
    content: { subject, body },
  };
}
