import { hash } from "node:crypto";
import type { StoredEvent } from "./event.js";

export const SALT_BYTES = 16;

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** Links an event to the one before it. docs/internals/log-format.md has the definition and test vectors. */
export function hashEvent(previousHash: string | null, event: Omit<StoredEvent, "hash">): string {
  const { seq, id, type, version, time, actor, session, retry_key, data, content_digest } = event;
  return sha256(
    JSON.stringify([previousHash, seq, id, type, version, time, actor, session, retry_key, data, content_digest]),
  );
}

/** The salt keeps erased text from being guessed from its digest. */
export function digestContent(salt: Uint8Array, bytes: Uint8Array): string {
  return hash("sha256", Buffer.concat([salt, bytes]));
}

/** Shows a machine that it wrote these facts itself, wherever they have been since. Nobody else can make one. */
export function voucherFor(facts: unknown[], machineKey: string): string {
  return sha256(JSON.stringify([...facts, machineKey])).slice(0, 32);
}
