import type { Response } from "express";
import type { Entitlement } from "../../operations/accounts/entitlement.js";
import type { Account } from "../../projections/accounts.js";
import type { AccountLog } from "./account-logs.js";

/** A request that has shown an account's token. */
export interface Visit extends AccountLog {
  account: Account;
  entitlement: Entitlement;
}

export function visitIn(response: Response): Visit {
  return response.locals.visit;
}
