import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import { isoTime } from "../../machine/clock.js";
import type { Entitlement } from "../../projections/accounts.js";
import * as accounts from "../../projections/accounts.js";
import type { Settings } from "../../settings.js";
import { internal } from "../operation.js";

const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;

export function entitlementOf(account: accounts.Account, settings: Settings, now: number): Entitlement {
  const { name, subscription, trial_started_at: began } = account;
  const endsAt = (began ? Date.parse(began) : now) + settings["hub.trial_days"] * DAY_MILLISECONDS;
  const state = stateOf(account, settings, now < endsAt);
  return {
    account: name,
    entitled: state === "free" || state === "trial" || state === "subscribed",
    state,
    subscription,
    trial_days_left: state === "trial" ? Math.ceil((endsAt - now) / DAY_MILLISECONDS) : null,
    trial_ends_at: began && isoTime(endsAt),
    upgrade_url: settings["hub.upgrade_url"] || null,
  };
}

function stateOf(
  { log, subscription }: accounts.Account,
  settings: Settings,
  isInTrial: boolean,
): Entitlement["state"] {
  if (!settings["hub.subscriptions"] || log === "own") return "free";
  if (subscription === "active") return "subscribed";
  if (isInTrial) return "trial";
  return subscription === "none" ? "trial_expired" : "subscription_inactive";
}

export function requireEntitled({ account, state, subscription, upgrade_url }: Entitlement): void {
  if (state !== "trial_expired" && state !== "subscription_inactive") return;
  const cause =
    state === "trial_expired"
      ? `The trial of ${account} at this hub has ended.`
      : `The subscription of ${account} at this hub is ${subscription.replace("_", " ")}.`;
  throw new PostbookError(
    "payment_required",
    cause,
    `${upgrade_url ? `Subscribe at ${upgrade_url}` : "Ask the hub's host"} to go on; \`postbook export\` still works.`,
    { details: { reason: state, upgrade_url } },
  );
}

export const startTrial = internal("start_trial", (account: string, { tables }): Draft[] =>
  accounts.byId(tables, account)?.trial_started_at ? [] : [{ type: "account.trial_started", data: { account } }],
);
