import { AGENT_STATUSES } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import { LABEL, LINE, OR_EMPTY } from "../input/fields.js";
import { command } from "../operation.js";
import { type AgentView, agentView } from "./agent-view.js";
import { nextWorkItem, proseChange } from "./prose-change.js";

export const setStatus = command({
  name: "set_status",
  description: "Rarely needed: others see when you work, and on what.",
  access: "named",
  openTo: ["session", "account"],
  tool: { group: "mail", order: 2, effect: "sets" },
  fields: {
    status: { type: "string", enum: AGENT_STATUSES },
    task: { ...LINE, ...OR_EMPTY, description: "One line; empty clears" },
    work_item: { ...LABEL, ...OR_EMPTY, description: "e.g. owner/repo#12" },
  },
  required: ["status"],
  usesPlace: () => "current",

  decide(input, { tables, log, actor }): Draft[] {
    const agent = roster.byId(tables, actor.id) as roster.Agent;
    const task = proseChange(input.task, log.content(agent.task_seq ?? 0)?.task);
    const work_item = nextWorkItem(input.work_item, agent.work_item);
    if (input.status === agent.status && task === "kept" && work_item === agent.work_item) return [];
    return [
      {
        type: "agent.status_set",
        data: { agent: agent.id, status: input.status, work_item, task },
        ...(task === "set" && { content: { task: input.task?.trim() ?? "" } }),
      },
    ];
  },

  result: (_events, _input, context): { agent: AgentView; unread: number } => ({
    agent: agentView(context.actor.id, context),
    unread: inbox.unreadCount(context.tables, context.actor.id),
  }),

  brief: () => ({}),
});
