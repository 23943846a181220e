import { type Draft, ofType } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { refuseRetired } from "../agents/names.js";
import { TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { holderOf, type Issued, issue, revoke } from "./tokens.js";

export const rotateToken = command({
  name: "rotate_token",
  description: "Replace your token, or as the director anyone's. The old one stops working at once.",
  access: "anyone",
  openTo: ["session", "actor"],
  fields: { name: TEXT },
  mintsToken: true,

  decide({ name }, context): Draft[] {
    const { agent, held } = holderOf(name, context);
    refuseRetired(agent.id, context.tables);
    return [...held.map(revoke), issue(agent.id, held.at(-1)?.session, context)];
  },

  result: (events, _input, { tables }): Issued => ({
    name: roster.nameOf(tables, ofType(events, "token.issued")[0]?.data.agent ?? ""),
  }),
});
