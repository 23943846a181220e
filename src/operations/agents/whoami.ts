import { FLAG, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { claim } from "../sessions/claim.js";
import { type IdentityView, identityView } from "./identity-view.js";

export const whoami = query({
  name: "whoami",
  description: "Your name, role, charter and unread count. Pass name to take or resume another name.",
  access: "named",
  fields: {
    name: TEXT,
    force: { ...FLAG, description: "Take the name from a live session" },
  },
  usesPlace: () => "current",
  delegate: ({ name }) => (name === undefined ? undefined : claim),
  run: (_input, context): IdentityView => identityView(context.actor.id, context),
});
