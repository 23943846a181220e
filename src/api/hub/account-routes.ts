import { type RequestHandler, Router } from "express";
import { SYSTEM_ACTOR } from "../../bus/actors.js";
import type { Dispatcher } from "../../bus/dispatcher.js";
import { PostbookError } from "../../errors.js";
import { DIRECTOR } from "../../events/catalog.js";
import { sha256 } from "../../events/hash.js";
import { entitlementOf, requireEntitled, startTrial } from "../../operations/accounts/entitlement.js";
import { requireAgent } from "../../operations/agents/names.js";
import * as accounts from "../../projections/accounts.js";
import { loadSettings } from "../../settings.js";
import { authenticate, bearerOf } from "../http/credentials.js";
import { whileConnected } from "../http/guards.js";
import { type Entry, inputOf, operationRoutes } from "../http/operations.js";
import { rolesFor } from "../http/permissions.js";
import type { AccountLogs } from "./account-logs.js";
import { logRoutes, pull } from "./log-routes.js";
import { type Visit, visitIn } from "./visit.js";

const NEVER_GATED = /^\/(entitlement|export|export-page|hub\/export)\/?$/;

function notForAccounts(): PostbookError {
  return new PostbookError(
    "forbidden",
    "An account's token cannot do this at the hub.",
    "Use Postbook on your own machine, after `postbook backend set` and `postbook login`.",
  );
}

/** The token stands for every agent of its log, as opening the file does, and without `as` for the director. */
const asAnAgent: Entry = async (operation, request, response) => {
  if (!rolesFor(operation).includes("account")) throw notForAccounts();
  const { dispatcher } = visitIn(response);
  const { store } = dispatcher.runtime;
  const { as } = inputOf(request);
  const id = typeof as === "string" ? await store.read(() => requireAgent(store.tables, as).id) : DIRECTOR;
  const proven = { id, kind: id === DIRECTOR ? "director" : "agent", session: null } as const;
  return { dispatcher, caller: { surface: "http", proven, isElsewhere: true } };
};

/** Answers every request that has an account's token, from that account's log alone, and passes on the others. */
export function accountRoutes({ runtime: hub }: Dispatcher, logs: AccountLogs, body: RequestHandler): Router {
  const recognise: RequestHandler = async (request, response, next) => {
    const signal = whileConnected(response);
    const secret = bearerOf(request);
    // Another hub on the same database may just have revoked it.
    if (secret) await hub.catchUp();
    const account = secret && (await hub.store.read(() => accounts.withHash(hub.store.tables, sha256(secret))));
    if (!account) return next("router");

    const entitlement = entitlementOf(account, loadSettings(hub.home.path).settings, hub.store.now());
    if (entitlement.state === "trial") response.set("Postbook-Trial-Days-Left", String(entitlement.trial_days_left));
    if (!NEVER_GATED.test(request.path)) {
      requireEntitled(entitlement);
      if (entitlement.state !== "free" && !account.trial_started_at)
        await hub.apply(startTrial, account.id, { actor: SYSTEM_ACTOR });
    }
    const log = await logs.use(account, signal);
    if (account.log !== "own") await log.dispatcher.runtime.catchUp();
    response.locals.visit = { ...log, account, entitlement } satisfies Visit;
    next();
  };
  const forAccounts = Router()
    .use(recognise)
    .get("/entitlement", (_request, response) => void response.json(visitIn(response).entitlement))
    .get("/hub/export", pull)
    .use("/hub", logRoutes())
    .use(body, operationRoutes(asAnAgent), () => {
      throw notForAccounts();
    });

  return Router()
    .use(forAccounts)
    .use(["/hub", "/entitlement"], async (request) => {
      await authenticate(request, hub);
      throw new PostbookError(
        "forbidden",
        "This needs an account's token, and no other credential stands in for one.",
        "The hub's host makes one with `postbook account create NAME`.",
      );
    });
}
