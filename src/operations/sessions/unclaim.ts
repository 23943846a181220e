import { type Draft, ofType } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { command } from "../operation.js";
import { end } from "./binding.js";

export const unclaim = command({
  name: "unclaim",
  description: "Stop acting under this session's name. The agent and its mail stay.",
  access: "session",
  fields: {},

  decide: (_input, { tables, actor }): Draft[] =>
    sessions
      .allOpen(tables)
      .filter(({ id }) => id === actor.session)
      .map((session) => end(session, "unclaimed")),

  result(events, _input, { tables }): { unclaimed: string | null } {
    const [ended] = ofType(events, "session.ended");
    return { unclaimed: ended ? roster.nameOf(tables, ended.data.agent) : null };
  },
});
