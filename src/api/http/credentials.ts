import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Runtime } from "../../bus/runtime.js";
import { PostbookError } from "../../errors.js";
import { DIRECTOR } from "../../events/catalog.js";
import { sha256 } from "../../events/hash.js";
import type { Actor } from "../../operations/context.js";
import * as tokens from "../../projections/tokens.js";
import { areTokensRequired, directorKey } from "./director-key.js";

/** A `reader` has no credential, and is let in by POSTBOOK_TOKENS_REQUIRED=false. */
export type Role = "director" | "session" | "actor" | "reader";

export interface Principal {
  role: Role;
  actor: Actor;
}

const THE_DIRECTOR: Actor = { id: DIRECTOR, kind: "director", session: null };

export function unauthorized(message: string): PostbookError {
  return new PostbookError(
    "unauthorized",
    message,
    "Send `Authorization: Bearer` with the director key or a token. `postbook serve` prints the key.",
  );
}

export function isFromLoopback({ socket }: IncomingMessage): boolean {
  return /^(::ffff:)?127\.|^::1$/.test(socket.remoteAddress ?? "");
}

/** Digests have one length, so neither the comparison nor a lookup by one shows how near a guess was. */
function isSame(leftDigest: string, rightDigest: string): boolean {
  return timingSafeEqual(Buffer.from(leftDigest), Buffer.from(rightDigest));
}

export async function principalOf(secret: string, { home, store }: Runtime): Promise<Principal> {
  const [digest, key] = [sha256(secret), directorKey(home.path)];
  if (key !== undefined && isSame(digest, sha256(key))) return { role: "director", actor: THE_DIRECTOR };
  const token = await store.read(() => tokens.withHash(store.tables, digest));
  if (!token || !isSame(digest, token.hash))
    throw unauthorized("That credential is wrong or revoked, or its session is closed.");
  const { agent: id, session } = token;
  return session
    ? { role: "session", actor: { id, kind: "agent", session } }
    : { role: "actor", actor: { id, kind: "external", session } };
}

/** A header that is there is always checked, also where none is needed. */
export async function authenticate(request: IncomingMessage, runtime: Runtime): Promise<Principal> {
  const { authorization } = request.headers;
  if (authorization !== undefined) return principalOf(/^bearer +(\S+)$/i.exec(authorization)?.[1] ?? "", runtime);
  if (areTokensRequired() || !isFromLoopback(request)) throw unauthorized("This needs a credential.");
  return { role: "reader", actor: THE_DIRECTOR };
}
