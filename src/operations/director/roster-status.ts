import * as board from "../../projections/board.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import * as threads from "../../projections/threads.js";
import * as wakes from "../../projections/wakes.js";
import { type AgentView, agentView, isForgotten } from "../agents/agent-view.js";
import { waitsFor } from "../deadlock.js";
import { FLAG } from "../input/fields.js";
import { audienceLabel } from "../mail/addresses.js";
import { freshSpan } from "../mail/receipt-view.js";
import { query } from "../operation.js";
import { filterInSteps, mapInSteps, type Steps } from "../steps.js";
import { type SessionView, sessionView } from "../wake/session-view.js";

export interface AgentStanding extends AgentView {
  unread: number;
  /** The open requests and handoffs that it owes, and how many of those are stale. */
  owed: number;
  stale: number;
  /** Those whom it is blocked on, in a wait or in a queue. */
  waiting_for: string[];
  session: SessionView | null;
}

export interface RosterStatus {
  agents: AgentStanding[];
  paused: boolean;
  work_items: string[];
  /** The board's scopes that hold a key. */
  board_scopes: string[];
}

export const rosterStatus = query({
  name: "roster_status",
  description:
    "Each agent with its counts, whom it waits for and how it is woken. With all, also the agents, work items and scopes of the past.",
  access: "director",
  openTo: ["reader"],
  fields: { all: FLAG },
  settles: true,
  isPassive: true,

  *run({ all }, context): Steps<RosterStatus> {
    const { tables, now } = context;
    const fresh = freshSpan(now);
    const awaitedBy = waitsFor(context);
    const listed = yield* filterInSteps(
      roster.all(tables),
      (agent) => all || teams.slotOf(tables, agent.id) || !isForgotten(agent, context),
    );
    const agents = yield* mapInSteps(listed, ({ id }): AgentStanding => {
      const session = sessions.openOf(tables, id).at(-1);
      return {
        ...agentView(id, context),
        unread: inbox.unreadCount(tables, id),
        ...threads.owedCounts(tables, id, ...fresh),
        waiting_for: [...new Set(awaitedBy(id))].map((other) => roster.nameOf(tables, other)),
        session: session ? sessionView(session, context) : null,
      };
    });
    return {
      agents,
      paused: wakes.isPaused(tables),
      work_items: all
        ? roster.workItems(tables)
        : [...new Set([...agents, ...teams.all(tables)].flatMap(({ work_item }) => work_item ?? []))].sort(),
      board_scopes: board.scopes(tables, all).map((scope) => audienceLabel(scope, tables)),
    };
  },
});
