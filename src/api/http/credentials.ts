import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { DIRECTOR_ACTOR } from "../../bus/actors.js";
import type { Runtime } from "../../bus/runtime.js";
import { PostbookError } from "../../errors.js";
import { sha256 } from "../../events/hash.js";
import type { Actor } from "../../operations/context.js";
import * as tokens from "../../projections/tokens.js";
import { areTokensRequired, directorKey } from "./director-key.js";

/** A `reader` has no credential, and is let in by POSTBOOK_TOKENS_REQUIRED=false. */
export type Role = "director" | "session" | "actor" | "account" | "reader";

export interface Principal {
  role: Role;
  actor: Actor;
}

export function unauthorized(message: string): PostbookError {
  return new PostbookError(
    "unauthorized",
    message,
    "Send `Authorization: Bearer` with the director key or a token. `postbook serve` prints the key.",
  );
}

export function isLoopbackHost(host: string): boolean {
  return /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host);
}

/** A proxy on this machine connects from loopback too, and its headers give it away. */
export function isFromLoopback({ socket, headers }: IncomingMessage): boolean {
  const isProxied = ["forwarded", "x-forwarded-for", "x-real-ip"].some((name) => name in headers);
  return /^(::ffff:)?127\.|^::1$/.test(socket.remoteAddress ?? "") && isLoopbackHost(headers.host ?? "") && !isProxied;
}

export function bearerOf({ headers }: IncomingMessage): string | undefined {
  return /^bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** Digests have one length, so neither the comparison nor a lookup by one shows how near a guess was. */
function isSame(leftDigest: string, rightDigest: string): boolean {
  return timingSafeEqual(Buffer.from(leftDigest), Buffer.from(rightDigest));
}

export async function principalOf(secret: string, runtime: Runtime): Promise<Principal> {
  const { home, store } = runtime;
  const [digest, key] = [sha256(secret), directorKey(home.path)];
  if (key !== undefined && isSame(digest, sha256(key))) return { role: "director", actor: DIRECTOR_ACTOR };
  await runtime.catchUp();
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
  if (request.headers.authorization !== undefined) return principalOf(bearerOf(request) ?? "", runtime);
  if (areTokensRequired() || !isFromLoopback(request)) throw unauthorized("This needs a credential.");
  return { role: "reader", actor: DIRECTOR_ACTOR };
}
