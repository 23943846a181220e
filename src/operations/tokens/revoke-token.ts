import { type Draft, ofType } from "../../events/event.js";
import * as sessions from "../../projections/sessions.js";
import { TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { end } from "../sessions/binding.js";
import { holderOf, revoke } from "./tokens.js";

export const revokeToken = command({
  name: "revoke_token",
  description: "Give up your token, or as the director revoke anyone's. That closes its session.",
  access: "anyone",
  openTo: ["session", "actor"],
  fields: { name: TEXT },

  decide: ({ name }, context): Draft[] =>
    holderOf(name, context).held.flatMap((token) => {
      const session = sessions.byId(context.tables, token.session);
      return session ? [revoke(token), end(session, "closed")] : [revoke(token)];
    }),

  result: (events): { revoked: number } => ({ revoked: ofType(events, "token.revoked").length }),
});
