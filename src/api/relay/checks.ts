import { isEncoded, isSignedBy, KEY_BYTES, type PublicKeys } from "../../sealed/keys.js";
import { STATEMENTS } from "../../sealed/statements.js";
import { RELAY_LIMITS } from "./limits.js";
import { Refusal } from "./refusal.js";
import type { Call, RateName } from "./route.js";
import type { NameRow } from "./store.js";

const SIGNATURE_BYTES = 64;

export function requireRoom({ windows, now }: Call, rate: RateName, key: string): void {
  if (!windows[rate].hasRoom(key, now)) throw new Refusal(429, "There have been too many requests. Try again later.");
}

/** A request that a limit refuses does not count against it. */
export function spend(call: Call, rate: RateName, key: string): void {
  requireRoom(call, rate, key);
  call.windows[rate].count(key, call.now);
}

export function requireFresh({ now }: Call, ts: number, status = 400): void {
  if (Math.abs(now - ts) <= RELAY_LIMITS.skewSeconds) return;
  throw new Refusal(status, `The time is over ${RELAY_LIMITS.skewSeconds} s from the relay's. Check your clock.`);
}

/** Stops a replay from undoing a later request. Equal times pass, since honest requests can share a second. */
export function requireNotOlder(ts: number, accepted: number | undefined, status = 400): void {
  if (ts < (accepted ?? ts)) throw new Refusal(status, "A later request has been accepted. Sign this one again.");
}

export function requireKeys({ sign_pub, box_pub }: PublicKeys): void {
  if (isEncoded(sign_pub, KEY_BYTES) && isEncoded(box_pub, KEY_BYTES)) return;
  throw new Refusal(400, `Each key must be ${KEY_BYTES} bytes, in base64url without padding.`);
}

function verifies(sign_pub: string, statement: string, sig: string | undefined): boolean {
  return isEncoded(sig, SIGNATURE_BYTES) && isSignedBy(sign_pub, statement, sig);
}

export function requireSignature(sign_pub: string, statement: string, sig: string): void {
  if (!verifies(sign_pub, statement, sig)) throw new Refusal(400, "The signature does not match the signing key.");
}

/** Who signed the request's headers, and when. */
export function signerOf(call: Call): NameRow & { ts: number } {
  const { request, store } = call;
  const time = request.get("x-xod-time") ?? "";
  if (!/^\d+$/.test(time)) throw new Refusal(401, "X-Xod-Time must be the time in whole Unix seconds.");
  const ts = Number(time);
  requireFresh(call, ts, 401);
  const holder = store.name((request.get("x-xod-name") ?? "").toLowerCase());
  const statement = STATEMENTS.request(request.method, request.path, holder?.name ?? "", ts);
  if (holder && verifies(holder.sign_pub, statement, request.get("x-xod-sig"))) return { ...holder, ts };
  throw new Refusal(401, "The request is not signed by the holder of that name.");
}
