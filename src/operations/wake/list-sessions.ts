import * as sessions from "../../projections/sessions.js";
import * as wakes from "../../projections/wakes.js";
import { requireAgentId } from "../agents/names.js";
import { TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { type SessionView, sessionView } from "./session-view.js";

export interface SessionList {
  sessions: SessionView[];
  /** Whether the director has paused all waking. */
  paused: boolean;
}

export const listSessions = query({
  name: "list_sessions",
  description: "The live sessions: what each is doing, and how it can be woken.",
  access: "anyone",
  openTo: ["session", "reader"],
  fields: { agent: { ...TEXT, description: "Only this agent's" } },
  settles: true,
  isPassive: true,
  run({ agent }, context): SessionList {
    const { tables } = context;
    const open =
      agent === undefined ? sessions.allOpen(tables) : sessions.openOf(tables, requireAgentId(tables, agent));
    return { sessions: open.map((session) => sessionView(session, context)), paused: wakes.isPaused(tables) };
  },
});
