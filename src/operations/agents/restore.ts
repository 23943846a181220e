import { type Draft, ofType } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { TEXTS } from "../input/fields.js";
import { command } from "../operation.js";
import { requireAgent } from "./names.js";

export const restore = command({
  name: "restore",
  description: "Bring retired agents back, with their mail. Work that was closed stays closed.",
  access: "director",
  fields: { agents: { ...TEXTS, minItems: 1 } },
  required: ["agents"],

  decide({ agents }, { tables }): Draft[] {
    const retired = agents.map((name) => requireAgent(tables, name)).filter(({ is_retired }) => is_retired);
    return [...new Set(retired.map(({ id }) => id))].map((agent) => ({ type: "agent.restored", data: { agent } }));
  },

  result: (events, _input, { tables }): { restored: string[] } => ({
    restored: ofType(events, "agent.restored").map(({ data }) => roster.nameOf(tables, data.agent)),
  }),
});
