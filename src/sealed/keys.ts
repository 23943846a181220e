import { createHash, createPrivateKey, createPublicKey, type KeyObject, randomBytes, sign, verify } from "node:crypto";

export interface PublicKeys {
  sign_pub: string;
  box_pub: string;
}

export interface PrivateKeys {
  sign_priv: string;
  box_priv: string;
}

export const KEY_BYTES = 32;

/** What PKCS #8 puts before a raw key. */
const PRIVATE_PREFIX = { Ed25519: "302e020100300506032b657004220420", X25519: "302e020100300506032b656e04220420" };
type Curve = keyof typeof PRIVATE_PREFIX;

/** Whether this is the one base64url spelling of some bytes, and of so many if that is given. */
export function isEncoded(text: unknown, length?: number): text is string {
  if (typeof text !== "string") return false;
  const bytes = decode(text);
  return encode(bytes) === text && bytes.length === (length ?? bytes.length);
}

export function decode(text: string): Buffer {
  return Buffer.from(text, "base64url");
}

export function encode(bytes: Buffer): string {
  return bytes.toString("base64url");
}

export function privateKey(curve: Curve, raw: string): KeyObject {
  const key = Buffer.concat([Buffer.from(PRIVATE_PREFIX[curve], "hex"), decode(raw)]);
  return createPrivateKey({ key, format: "der", type: "pkcs8" });
}

export function publicKey(curve: Curve, raw: string): KeyObject {
  return createPublicKey({ key: { kty: "OKP", crv: curve, x: raw }, format: "jwk" });
}

export function publicHalf(curve: Curve, raw: string): string {
  return createPublicKey(privateKey(curve, raw)).export({ format: "jwk" }).x as string;
}

export function newKey(): string {
  return encode(randomBytes(KEY_BYTES));
}

export function publicKeysOf({ sign_priv, box_priv }: PrivateKeys): PublicKeys {
  return { sign_pub: publicHalf("Ed25519", sign_priv), box_pub: publicHalf("X25519", box_priv) };
}

export function isSameKeys(left: PublicKeys, right: PublicKeys): boolean {
  return left.sign_pub === right.sign_pub && left.box_pub === right.box_pub;
}

export function signText({ sign_priv }: Pick<PrivateKeys, "sign_priv">, text: string): string {
  return encode(sign(null, Buffer.from(text), privateKey("Ed25519", sign_priv)));
}

export function isSignedBy(sign_pub: unknown, text: string, signature: unknown): boolean {
  if (!isEncoded(sign_pub, KEY_BYTES) || typeof signature !== "string") return false;
  return verify(null, Buffer.from(text), publicKey("Ed25519", sign_pub), decode(signature));
}

/** Thirty digits that two people can read to each other, to be sure of an identity. */
export function safetyNumber({ sign_pub, box_pub }: PublicKeys): string {
  const digest = createHash("sha256").update(decode(sign_pub)).update(decode(box_pub)).digest("hex");
  const digits = String(BigInt(`0x${digest.slice(0, 30)}`) % 10n ** 30n).padStart(30, "0");
  return digits.replace(/\d{5}(?!$)/g, "$& ");
}
