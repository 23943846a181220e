import { join } from "node:path";
import { PostbookError, quoted } from "../../errors.js";
import type { Entitlement } from "../../projections/accounts.js";
import * as accounts from "../../projections/accounts.js";
import { loadSettings } from "../../settings.js";
import { tidyName } from "../agents/names.js";
import type { Context, QueryContext } from "../context.js";
import { entitlementOf } from "./entitlement.js";

export interface AccountView extends Entitlement, Pick<accounts.Account, "log" | "database"> {
  /** On the hub. It is a home like any other where the log is a file. */
  home: string;
  has_token: boolean;
  /** Only just after it was made. */
  token?: string;
}

/** The id is in it, since the hub's own log may be replaced by one that gives the name to someone else. */
export function homeOf({ id, name, log }: Pick<accounts.Account, "id" | "name" | "log">, hubHome: string): string {
  return log === "own" ? hubHome : join(hubHome, "accounts", `${name}-${id.slice(-8).toLowerCase()}`);
}

export function requireAccount(name: string, { tables }: Context): accounts.Account {
  const account = accounts.byName(tables, tidyName(name));
  if (account) return account;
  throw new PostbookError(
    "not_found",
    `There is no account named ${quoted(name)}.`,
    "`postbook account list` shows them.",
  );
}

export function accountView(name: string, context: QueryContext): AccountView {
  const account = requireAccount(name, context);
  return {
    ...entitlementOf(account, loadSettings(context.home).settings, context.now),
    log: account.log,
    database: account.database,
    home: homeOf(account, context.home),
    has_token: account.hash !== null,
  };
}
