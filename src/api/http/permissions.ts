import type { IncomingMessage } from "node:http";
import type { Principal } from "../../bus/door.js";
import { PostbookError, quoted } from "../../errors.js";
import { isFromLoopback, isLoopbackHost, unauthorized } from "./credentials.js";
import type { Role } from "./route.js";

export function requireRole({ role }: Principal, allowed: readonly Role[]): void {
  if (allowed.includes(role)) return;
  if (role === "account") {
    throw new PostbookError(
      "forbidden",
      "An account's token cannot do this at the hub.",
      "Use Postbook on your own machine, after `postbook backend set` and `postbook login`.",
    );
  }
  if (allowed.join() === "account") {
    throw new PostbookError(
      "forbidden",
      "This needs an account's token, and no other credential stands in for one.",
      "The hub's host makes one with `postbook account create NAME`.",
    );
  }
  if (role === "reader") throw unauthorized("Only reading is open without a credential.");
  const needed = allowed.includes("director")
    ? allowed.includes("session")
      ? "a session's token or the director key"
      : "the director key"
    : "a token";
  throw new PostbookError("forbidden", `This needs ${needed}.`, "GET /api/v1/openapi.json says who may call what.");
}

export function requireLoopback(request: IncomingMessage): void {
  if (!isFromLoopback(request))
    throw new PostbookError("forbidden", "This is done only from the server's own machine.", "Run it there.");
}

/** A page from elsewhere can reach a port on this machine, directly or by pointing its own name here. */
export function requireOwnOrigin({ headers: { host = "", origin } }: IncomingMessage, isOffered = false): void {
  // A hub does not know the names that it is reached by, and always asks for a credential.
  const isOwnHost = isOffered || isLoopbackHost(host);
  const origins = [undefined, `http://${host}`, isOffered && `https://${host}`];
  if (isOwnHost && origins.includes(origin)) return;
  const foreign = isOwnHost ? `Origin ${quoted(origin ?? "")}` : `Host ${quoted(host)}`;
  throw new PostbookError(
    "forbidden",
    `The ${foreign} is not this server's.`,
    "Use the address that `postbook serve` printed. Other machines need it started with --host.",
  );
}
