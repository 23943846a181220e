import type { AccountView } from "../../operations/accounts/account.js";
import type { Entitlement } from "../../projections/accounts.js";
import type { BackendStatus } from "../../store/backends/status.js";
import { warning } from "./style.js";
import { table } from "./table.js";
import { count, folder, joined } from "./words.js";

function standing({ state, subscription, trial_days_left, trial_ends_at }: Entitlement): string {
  const days = count(trial_days_left ?? 0, "day");
  return {
    free: "no subscription needed",
    subscribed: "subscribed",
    trial: trial_ends_at ? `trial, ${days} left` : `trial of ${days} from first use`,
    trial_expired: "trial ended",
    subscription_inactive: `subscription ${subscription.replace("_", " ")}`,
  }[state];
}

export function renderBackend({ backend, url, file, events, entitlement, problem }: BackendStatus): string {
  const isDue = entitlement && entitlement.state !== "free" && entitlement.state !== "subscribed";
  const offer = isDue && entitlement.upgrade_url && `. Subscribe at ${entitlement.upgrade_url}`;
  return joined(
    "\n",
    `Backend  ${joined(" ", backend, url ?? folder(file))}`,
    entitlement && `Account  ${entitlement.account}, ${standing(entitlement)}${offer || ""}`,
    events !== null && `Log      ${count(events, "event")}${url ? `, with a copy in ${folder(file)}` : ""}`,
    problem && warning(`${problem.message} ${problem.hint}`),
  );
}

export function renderAccount(view: AccountView): string {
  if (!view.token) return `${view.account}: ${standing(view)}${view.has_token ? "" : ", no token"}.`;
  return [
    `The token of ${view.account}, which is shown only this once:`,
    view.token,
    `It opens ${view.log === "own" ? "this hub's own log" : "a log of its own; --own-log would share this machine's"}.`,
    "On each machine, run `postbook backend set URL` and then `postbook login`.",
  ].join("\n");
}

export function renderAccounts({ accounts }: { accounts: AccountView[] }): string {
  if (accounts.length === 0) return "There are no accounts. `postbook account create NAME` makes one.";
  const where = ({ log, home, database }: AccountView): string =>
    ({ own: "the hub's own", file: folder(home), postgres: `PostgreSQL, ${database ?? "beside the hub's"}` })[log];
  return table(
    ["ACCOUNT", "STATE", "LOG"],
    accounts.map((view) => [view.account, view.has_token ? standing(view) : "no token", where(view)]),
  ).join("\n");
}
