import type { Draft } from "../../events/event.js";
import * as sessions from "../../projections/sessions.js";
import { FLAG } from "../input/fields.js";
import { command } from "../operation.js";
import { end } from "./binding.js";

export const leave = command({
  name: "leave",
  description: "End the caller's session, when its program exits.",
  access: "session",
  // An MCP server can restart within a session, and the hooks of that session report its true end.
  fields: { unless_hooked: FLAG },
  isPassive: true,
  isMostlyIdle: true,

  decide({ unless_hooked }, { tables, actor }): Draft[] {
    const session = sessions.byId(tables, actor.session);
    return session?.ended_at === null && !(unless_hooked && session.is_hooked) ? [end(session, "closed")] : [];
  },

  result: (events): { ended: boolean } => ({ ended: events.length > 0 }),
});
