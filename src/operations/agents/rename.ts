import { PostbookError } from "../../errors.js";
import { DIRECTOR } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { type AgentView, agentView } from "./agent-view.js";
import { newName, requireAgent } from "./names.js";

export const rename = command({
  name: "rename",
  description: "Rename yourself, or as the director anyone. Mail stays, and the old name forwards.",
  access: "anyone",
  fields: { name: TEXT, agent: TEXT },
  required: ["name"],

  decide(input, { tables, actor }): Draft[] {
    const name = newName(input.name);
    const agent = input.agent === undefined ? roster.byId(tables, actor.id) : requireAgent(tables, input.agent);
    if (!agent || agent.id === DIRECTOR) {
      throw new PostbookError("invalid_input", "There is no agent to rename.", "Say which: `postbook rename OLD NEW`.");
    }
    if (agent.id !== actor.id && actor.kind !== "director") {
      throw new PostbookError("forbidden", "Only the director renames other agents.", "Ask `director` by mail.");
    }
    if (agent.name === name) return [];
    if (roster.byName(tables, name)?.name === name) {
      throw new PostbookError(
        "name_taken",
        `Another agent is named ${name}.`,
        "Choose another name, or rename that agent first.",
      );
    }
    return [{ type: "agent.renamed", data: { agent: agent.id, name } }];
  },

  result: (_events, { name }, context): { agent: AgentView } => ({
    agent: agentView(requireAgent(context.tables, name).id, context),
  }),
});
