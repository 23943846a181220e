import type { MessageSent, MessageType, Outcome } from "../../events/catalog.js";
import type { Content, WireFields } from "../../events/content.js";
import type { Addressees } from "./addresses.js";
import type { Message } from "./message.js";

export interface Sealing {
  sealed: NonNullable<MessageSent["sealed"]>;
  wire: WireFields;
}

/** A message that is about to be posted. */
export interface Letter {
  to: Addressees;
  type: MessageType;
  content: Content;
  priority?: number | undefined;
  quiet?: boolean | undefined;
  parent?: Message | undefined;
  outcome?: Outcome | undefined;
  reservations?: MessageSent["reservations"] | undefined;
  /** For mail that has come from outside. */
  sealing?: Sealing;
}
