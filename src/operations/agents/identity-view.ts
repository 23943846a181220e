import * as inbox from "../../projections/inbox.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { type AgentView, agentView } from "./agent-view.js";

export interface IdentityView {
  agent: AgentView;
  unread: number;
  /** Open requests and handoffs, to this agent and from it. */
  pending: number;
  home: string;
}

export function identityView(agent: string, context: QueryContext): IdentityView {
  return {
    agent: agentView(agent, context),
    unread: inbox.unreadCount(context.tables, agent),
    pending: threads.openWorkCount(context.tables, agent),
    home: context.home,
  };
}
