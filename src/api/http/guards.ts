import type { IncomingMessage } from "node:http";
import type { RequestHandler, Response } from "express";
import { rateLimit } from "express-rate-limit";
import type { Runtime } from "../../bus/runtime.js";
import { PostbookError, quoted } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { authenticate, isLoopbackHost, type Principal } from "./credentials.js";
import { requireLoopback, requireRole } from "./permissions.js";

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

export function principalIn(response: Response): Principal {
  return response.locals.principal;
}

/** It comes before the body is read, so a stranger cannot make the server read one. */
export function admission(runtime: Runtime): RequestHandler[] {
  const identify: RequestHandler = async (request, response, next) => {
    response.locals.principal = await authenticate(request, runtime);
    next();
  };
  const limit = rateLimit({
    windowMs: 60_000,
    limit: LIMITS.actorRequestsPerMinute,
    skip: (_request, response) => principalIn(response).role !== "actor",
    keyGenerator: (_request, response) => principalIn(response).actor.id,
    handler: (_request, _response, next) =>
      next(
        new PostbookError(
          "rate_limited",
          `An actor may make ${LIMITS.actorRequestsPerMinute} requests a minute.`,
          "Wait for as long as Retry-After says, and long-poll with wait.",
        ),
      ),
  });
  return [identify, limit];
}

export const onlyTheLocalDirector: RequestHandler = (request, response, next) => {
  requireRole(principalIn(response), ["director"]);
  requireLoopback(request);
  next();
};

/** Aborts when the caller has gone. */
export function whileConnected(response: Response): AbortSignal {
  const stopper = new AbortController();
  response.on("close", () => stopper.abort());
  return stopper.signal;
}
