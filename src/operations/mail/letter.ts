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
  /** It waits for other work, or is an offer. */
  isHeld?: true;
  /** Whose work a cancellation ends, if that is not all who get it. */
  cancels?: string[];
  parent?: Message | undefined;
  outcome?: Outcome | undefined;
  reservations?: MessageSent["reservations"] | undefined;
  /** For mail that has come from outside. */
  sealing?: Sealing;
}
