import { SUBSCRIPTIONS } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as accounts from "../../projections/accounts.js";
import { TEXT } from "../input/fields.js";
import { command, query } from "../operation.js";
import { type AccountView, accountView, requireAccount } from "./account.js";

export const listAccounts = query({
  name: "list_accounts",
  description: "The hub's accounts, with where each one's log is and what it is entitled to.",
  access: "director",
  fields: {},
  run: (_input, context): { accounts: AccountView[] } => ({
    accounts: accounts.all(context.tables).map(({ name }) => accountView(name, context)),
  }),
});

export const rotateAccount = command({
  name: "rotate_account",
  description: "Give an account a new token. The old one stops working.",
  access: "director",
  fields: { name: TEXT },
  required: ["name"],
  mintsToken: true,
  decide: ({ name }, context): Draft[] => [
    {
      type: "account.token_set",
      data: { account: requireAccount(name, context).id, hash: context.tokenHash as string },
    },
  ],
  result: (_events, { name }, context): AccountView => accountView(name, context),
});

export const revokeAccount = command({
  name: "revoke_account",
  description: "End an account's token. Its log is kept.",
  access: "director",
  fields: { name: TEXT },
  required: ["name"],
  decide({ name }, context): Draft[] {
    const { id, hash } = requireAccount(name, context);
    return hash === null ? [] : [{ type: "account.token_set", data: { account: id, hash: null } }];
  },
  result: (_events, { name }, context): AccountView => accountView(name, context),
});

export const setSubscription = command({
  name: "set_subscription",
  description: "Record an account's subscription status.",
  access: "director",
  fields: { name: TEXT, status: { type: "string", enum: SUBSCRIPTIONS } },
  required: ["name", "status"],
  decide({ name, status }, context): Draft[] {
    const { id, subscription } = requireAccount(name, context);
    return subscription === status ? [] : [{ type: "account.subscription_set", data: { account: id, status } }];
  },
  result: (_events, { name }, context): AccountView => accountView(name, context),
});
