import { briefly } from "../brief.js";
import { FLAG, MOMENT, TEXT } from "../input/fields.js";
import { action, query } from "../operation.js";
import { claim } from "../sessions/claim.js";
import { type IdentityView, identityView } from "./identity-view.js";

const showSelf = query({
  name: "show_self",
  description: "The caller's agent.",
  access: "named",
  fields: {},
  usesPlace: () => "current",
  run: (_input, context): IdentityView => identityView(context.actor.id, context),
});

export const whoami = action({
  name: "whoami",
  description: "Your name, role and charter. Pass name to take another.",
  access: "store",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 1, effect: "sets", unlisted: ["at"] },
  fields: {
    name: TEXT,
    force: { ...FLAG, description: "Take the name from a live session" },
    at: MOMENT,
  },
  // A claim must come before any automatic agent is made.
  run: ({ name, force }, { passOn, isLookOnly }): Promise<IdentityView> =>
    name === undefined || isLookOnly ? passOn(showSelf, {}) : passOn(claim, { name, force }),

  brief({ agent: { name, role, charter, team, repo, task, work_item }, pending, inherited }): object {
    return briefly({ agent: briefly({ name, role, charter, team, repo, task, work_item }), pending, inherited });
  },
});
