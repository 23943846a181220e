import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import type { DecisionContext } from "../context.js";
import { TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { type IdentityView, identityView } from "./identity-view.js";
import { newName, requireAgent } from "./names.js";
import { moveHere } from "./placement.js";

/** The agent of this name, with the event that makes it if it is new. A former name still forwards. */
export function ensureAgent(raw: string, { tables, newId }: DecisionContext): { id: string; drafts: Draft[] } {
  const name = newName(raw);
  const known = roster.byName(tables, name);
  if (known) return { id: known.id, drafts: [] };
  const id = newId();
  return { id, drafts: [{ type: "agent.registered", id, data: { name } }] };
}

export const register = command({
  name: "register",
  description: "Make an agent, unless one has that name.",
  access: "session",
  fields: { name: TEXT },
  required: ["name"],
  usesPlace: () => "current",

  decide({ name }, context): Draft[] {
    const { id, drafts } = ensureAgent(name, context);
    return drafts.length > 0 ? [...drafts, ...moveHere(id, context)] : [];
  },

  result: (_events, { name }, context): IdentityView => identityView(requireAgent(context.tables, name).id, context),
});
