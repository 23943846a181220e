import { createCipheriv, createDecipheriv, diffieHellman, hkdfSync, randomBytes } from "node:crypto";
import { PostbookError } from "../errors.js";
import { canonicalJson, canonicalOf, parseTagged, type Tagged, untag } from "./canonical-json.js";
import {
  decode,
  encode,
  isSignedBy,
  newKey,
  type PrivateKeys,
  privateKey,
  publicHalf,
  publicKey,
  publicKeysOf,
  signText,
} from "./keys.js";

export const NONCE_BYTES = 12;
export const TAG_BYTES = 16;
const CIPHER = "chacha20-poly1305";

export interface Envelope {
  v?: number;
  eph: string;
  nonce: string;
  ct: string;
}

export interface Identity extends PrivateKeys {
  address: string;
}

/** Nothing in it has been checked, apart from what `signature_ok` says. */
export interface Opened {
  msg: Record<string, unknown>;
  /** The holder of `keys.sign` wrote `msg`, for this recipient. That does not yet make it the owner of `msg.from`. */
  signature_ok: boolean;
  sig: unknown;
  keys: { sign?: unknown; box?: unknown };
}

function sharedKey(ownPrivate: string, otherPublic: string, eph: string, box_pub: string): Buffer {
  const secret = diffieHellman({
    privateKey: privateKey("X25519", ownPrivate),
    publicKey: publicKey("X25519", otherPublic),
  });
  return Buffer.from(hkdfSync("sha256", secret, Buffer.concat([decode(eph), decode(box_pub)]), "xod-mail-v1", 32));
}

/** `random` is given only to reproduce a test vector. */
export function encrypt(
  plaintext: string,
  to: { address: string; box_pub: string },
  { eph_priv, nonce } = { eph_priv: newKey(), nonce: encode(randomBytes(NONCE_BYTES)) },
): Envelope {
  const eph = publicHalf("X25519", eph_priv);
  const key = sharedKey(eph_priv, to.box_pub, eph, to.box_pub);
  const bytes = Buffer.from(plaintext);
  const cipher = createCipheriv(CIPHER, key, decode(nonce), { authTagLength: TAG_BYTES });
  cipher.setAAD(Buffer.from(to.address.toLowerCase()), { plaintextLength: bytes.length });
  return { v: 1, eph, nonce, ct: encode(Buffer.concat([cipher.update(bytes), cipher.final(), cipher.getAuthTag()])) };
}

export function sealEnvelope(
  message: object,
  sender: Identity,
  to: { address: string; box_pub: string },
  random?: { eph_priv: string; nonce: string },
): Envelope {
  const msg = { ...message, v: 1, from: sender.address, to: to.address };
  const { sign_pub: sign, box_pub: box } = publicKeysOf(sender);
  return encrypt(canonicalJson({ keys: { box, sign }, msg, sig: signText(sender, canonicalJson(msg)) }), to, random);
}

function decrypt(address: string, box_priv: string, { eph, nonce, ct }: Envelope): string {
  const key = sharedKey(box_priv, encode(decode(eph)), eph, publicHalf("X25519", box_priv));
  const bytes = decode(ct);
  const decipher = createDecipheriv(CIPHER, key, decode(nonce), { authTagLength: TAG_BYTES });
  decipher.setAAD(Buffer.from(address), { plaintextLength: bytes.length - TAG_BYTES });
  decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
  const plaintext = Buffer.concat([decipher.update(bytes.subarray(0, -TAG_BYTES)), decipher.final()]);
  return new TextDecoder("utf-8", { fatal: true }).decode(plaintext);
}

function objectIn(value: Tagged | undefined): Record<string, Tagged> {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  throw new SyntaxError("It is not an object.");
}

/** Throws a `PostbookError` if the envelope cannot be opened. */
export function openEnvelope(recipient: Pick<Identity, "address" | "box_priv">, envelope: Envelope): Opened {
  try {
    const address = recipient.address.toLowerCase();
    const payload = objectIn(parseTagged(decrypt(address, recipient.box_priv, envelope)));
    const signed = canonicalOf(objectIn(payload.smsg));
    const { msg, sig, keys } = untag(payload) as Opened;
    const isForUs = typeof msg.to === "string" && msg.to.toLowerCase() === address;
    return { msg, signature_ok: isForUs && isSignedBy(keys?.sign, signed, sig), sig, keys: keys ?? {} };
  } catch {
    // The cause is left out, since a parser's message may quote the plaintext.
    throw new PostbookError(
      "invalid_input",
      "The envelope cannot be opened: it is damaged, or sealed for another address or key.",
      "Ask its sender to send it again.",
    );
  }
}
