import type { RequestHandler, Response } from "express";
import { rateLimit } from "express-rate-limit";
import { DIRECTOR_ACTOR } from "../../bus/caller.js";
import type { Door, Principal } from "../../bus/door.js";
import { PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { visitingAccount } from "../../operations/accounts/visit.js";
import { catchUpNow } from "../../operations/settle.js";
import type { AccountLogs, Visit } from "../hub/account-logs.js";
import { authenticate, bearerOf } from "./credentials.js";
import { requireLoopback, requireRole } from "./permissions.js";
import { type Route, whileConnected } from "./route.js";

type Gate = Pick<Route, "roles" | "isLocalOnly" | "isFree">;

export function principalIn(response: Response): Principal {
  return response.locals.principal;
}

/** The steps that let a request in. They come before the body is read, so a stranger cannot make the server read one. */
export function admission(door: Door, logs: AccountLogs): (gate: Gate) => RequestHandler[] {
  /** Every request with an account's token is answered from that account's log alone. */
  const identifyAccount =
    (isFree = false): RequestHandler =>
    async (request, response, next) => {
      const [secret, signal] = [bearerOf(request), whileConnected(response)];
      const found = secret ? await door.call(visitingAccount, { secret, isFree }) : undefined;
      if (!found) return next();
      const { account, entitlement } = found;
      if (entitlement.state === "trial") response.set("Postbook-Trial-Days-Left", String(entitlement.trial_days_left));
      const log = await logs.use(account, signal);
      if (account.log !== "own") await log.door.call(catchUpNow, undefined);
      response.locals.visit = { ...log, account, entitlement } satisfies Visit;
      response.locals.principal = { role: "account", actor: DIRECTOR_ACTOR } satisfies Principal;
      next();
    };
  const identify: RequestHandler = async (request, response, next) => {
    response.locals.principal ??= await authenticate(request, door);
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

  return ({ roles, isLocalOnly, isFree }) => {
    const permit: RequestHandler = (request, response, next) => {
      requireRole(principalIn(response), roles);
      if (isLocalOnly) requireLoopback(request);
      next();
    };
    return roles.length === 0 ? [] : [identifyAccount(isFree), identify, limit, permit];
  };
}
