import { type Envelope, NONCE_BYTES, TAG_BYTES } from "../../sealed/envelope.js";
import { decode, isEncoded, KEY_BYTES } from "../../sealed/keys.js";
import { Refusal } from "./refusal.js";

/** What `\uXXXX` adds to a character. */
const ESCAPE_BYTES = 5;

/** The protocol measures compact JSON in which all that is not ASCII is escaped. */
function sizeOf(envelope: object): number {
  try {
    const json = JSON.stringify(envelope);
    return json.length + ESCAPE_BYTES * json.replace(/[ -~]+/g, "").length;
  } catch {
    throw new Refusal(400, "The envelope is nested too deeply.");
  }
}

/** Keeps only the members that opening needs, so that no post can store what would trip the recipient's parser. */
export function admitEnvelope(envelope: Record<string, unknown>, limitBytes: number): Envelope {
  if (sizeOf(envelope) > limitBytes) throw new Refusal(413, `The envelope is over the limit of ${limitBytes} bytes.`);
  const { v, eph, nonce, ct } = envelope;
  if (isEncoded(eph, KEY_BYTES) && isEncoded(nonce, NONCE_BYTES) && isEncoded(ct) && decode(ct).length >= TAG_BYTES)
    return { v: Number.isSafeInteger(v) ? (v as number) : undefined, eph, nonce, ct };
  throw new Refusal(
    400,
    `An envelope needs eph (${KEY_BYTES} bytes), nonce (${NONCE_BYTES}) and ct (${TAG_BYTES} or more), in base64url.`,
  );
}
