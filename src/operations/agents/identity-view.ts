import * as inbox from "../../projections/inbox.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { type AgentView, agentView } from "./agent-view.js";

export interface IdentityView {
  agent: AgentView;
  unread: number;
  /** Open requests and handoffs, to this agent and from it. */
  pending: number;
  home: string;
  /** The session did not ask for this name, and has it from an earlier one in the same folder. */
  inherited?: true;
}

export function identityView(agent: string, context: QueryContext): IdentityView {
  return {
    agent: agentView(agent, context),
    unread: inbox.unreadCount(context.tables, agent),
    pending: threads.openWorkCount(context.tables, agent),
    home: context.home,
    ...(sessions.openOf(context.tables, agent).some(({ guess }) => guess) && { inherited: true }),
  };
}
