import * as sessions from "../../projections/sessions.js";
import * as wakes from "../../projections/wakes.js";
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
  fields: {},
  settles: true,
  isPassive: true,
  run: (_input, context): SessionList => ({
    sessions: sessions.allOpen(context.tables).map((session) => sessionView(session, context)),
    paused: wakes.isPaused(context.tables),
  }),
});
