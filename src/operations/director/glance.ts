import { DIRECTOR } from "../../events/catalog.js";
import * as inbox from "../../projections/inbox.js";
import * as needs from "../../projections/needs.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import { query } from "../operation.js";
import { outdatedVersion } from "../wake/session-view.js";

export interface Glance {
  agent: string | null;
  unread: number;
  /** Unread mail, and what is read and neither answered nor acknowledged. */
  for_director: number;
  /** The agents whose sessions still run another version. */
  to_restart: string[];
}

export const glance = query({
  name: "glance",
  description: "What a status line shows.",
  access: "anyone",
  fields: {},
  isPassive: true,

  run(_input, context): Glance {
    const { tables, actor, presence } = context;
    const outdated = sessions
      .allOpen(tables)
      .filter(({ id, process }) => outdatedVersion(id, context) && presence.livenessOf(process) !== "dead");
    const isAgent = actor.kind === "agent";
    return {
      agent: isAgent ? roster.nameOf(tables, actor.id) : null,
      unread: isAgent ? inbox.unreadCount(tables, actor.id) : 0,
      for_director:
        inbox.unreadCount(tables, DIRECTOR) + threads.readAndOpenCount(tables, DIRECTOR) + needs.openReadCount(tables),
      to_restart: [...new Set(outdated.map(({ agent }) => roster.nameOf(tables, agent)))],
    };
  },
});
