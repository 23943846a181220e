import { TRUST_LEVELS } from "../vocabulary.js";
import { ADDRESS, AGENT, about, FLAG, fields, idOf, MESSAGE, oneOf, orNull, suchAs, TEXT } from "./shape.js";

const KEYS = { sign_pub: TEXT, box_pub: TEXT };
const TRUST = oneOf(TRUST_LEVELS);
const POST_FAILURES = [
  "unreachable",
  "busy",
  "unknown_address",
  "keys_changed",
  "blocked",
  "private_host",
  "refused",
  "erased",
] as const;

export const SEALED_EVENTS = {
  "sealed.claimed": fields({ ...KEYS, agent: AGENT, address: ADDRESS }),
  "sealed.endpoint_registered": fields({ address: ADDRESS, endpoint: TEXT }),
  "sealed.pinned": fields({ ...KEYS, address: ADDRESS, trust: TRUST }),
  "sealed.keys_offered": about(
    "The contact's relay now gives these keys, or with null the pinned ones again.",
    fields({ address: ADDRESS, keys: orNull(fields(KEYS)) }),
  ),
  "sealed.trust_set": fields({ address: ADDRESS, trust: TRUST }),
  "sealed.received": about(
    "It becomes a message once `from` is trusted and has `signer` as its key.",
    fields({
      to: idOf("own address"),
      from: ADDRESS,
      signer: about("Null if the signature failed", orNull(TEXT)),
      digest: TEXT,
    }),
  ),
  "sealed.posted": fields({ message_seq: MESSAGE, to: ADDRESS }),
  "sealed.post_failed": fields({ message_seq: MESSAGE, to: ADDRESS, cause: suchAs(POST_FAILURES), is_final: FLAG }),
};
