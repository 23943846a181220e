import type { WireFields } from "../../events/content.js";
import type { Draft } from "../../events/event.js";
import { sha256 } from "../../events/hash.js";
import { LIMITS } from "../../limits.js";
import { tidyAddress } from "../../sealed/address.js";
import { type Envelope, type Identity, type Opened, openEnvelope } from "../../sealed/envelope.js";

const KINDS: WireFields["kind"][] = ["message", "task_request", "reply"];
const CUT = "… [cut]";
const MOST_CHARACTER_BYTES = 4;

/** Any field may hold anything. The protocol's lengths count code points. */
function textIn(value: unknown, length: number): string {
  return typeof value === "string" ? [...value].slice(0, length).join("") : "";
}

/** Text past the protocol's limit is kept, but only as much as a message holds: a refusal would stop `settle` for good. */
function bodyIn(value: unknown): string {
  if (typeof value !== "string" || value === "") return "[empty]";
  if (Buffer.byteLength(value) <= LIMITS.bodyBytes) return value;
  return textIn(value, LIMITS.bodyBytes / MOST_CHARACTER_BYTES - CUT.length) + CUT;
}

/** What an envelope is logged as. Undefined if it is no message at all, and can be thrown away. */
export function unseal(identity: Identity, envelope: Envelope): Draft<"sealed.received"> | undefined {
  let opened: Opened;
  try {
    opened = openEnvelope(identity, envelope);
  } catch {
    return undefined;
  }
  const { msg, signature_ok, keys } = opened;
  const from = typeof msg.from === "string" && tidyAddress(msg.from);
  if (!from) return undefined;
  const signer = signature_ok ? (keys.sign as string) : null;
  const id = textIn(msg.id, 64) || sha256(signer ? JSON.stringify(msg) : envelope.ct);
  const subject = textIn(msg.subject, LIMITS.subjectCharacters).trim();
  const wire: WireFields = {
    id,
    thread: textIn(msg.thread, 32) || sha256(id).slice(0, 16),
    kind: KINDS.find((kind) => kind === msg.kind) ?? "message",
    in_reply_to: textIn(msg.in_reply_to, 64) || null,
  };
  // The signer is in the digest, so that a forgery with the same id cannot pass the real one off as a repeat.
  const digest = sha256(JSON.stringify([identity.address, from, signer ?? envelope.ct, id])).slice(0, 32);
  return {
    type: "sealed.received",
    data: { to: identity.address, from, signer, digest },
    content: { ...(subject && { subject }), body: bodyIn(msg.text), wire },
  };
}
