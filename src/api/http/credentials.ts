import type { IncomingMessage } from "node:http";
import { DIRECTOR_ACTOR } from "../../bus/caller.js";
import type { Door, Principal } from "../../bus/door.js";
import { PostbookError } from "../../errors.js";
import { areTokensRequired } from "../../machine/director-key.js";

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

export async function requirePrincipal(secret: string, door: Door): Promise<Principal> {
  const principal = await door.authenticate(secret);
  if (principal) return principal;
  throw unauthorized("That credential is wrong or revoked, or its session is closed.");
}

/** A header that is there is always checked, also where none is needed. */
export async function authenticate(request: IncomingMessage, door: Door): Promise<Principal> {
  if (request.headers.authorization !== undefined) return requirePrincipal(bearerOf(request) ?? "", door);
  if (areTokensRequired() || !isFromLoopback(request)) throw unauthorized("This needs a credential.");
  return { role: "reader", actor: DIRECTOR_ACTOR };
}
