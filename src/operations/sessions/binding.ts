import type { Arrival, SessionEnd } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import type { Tables } from "../../projections/runner/tables.js";
import * as sessions from "../../projections/sessions.js";
import type { Presence } from "../../store/activity.js";
import { moveHere } from "../agents/placement.js";
import type { Context, DecisionContext, SessionDescription } from "../context.js";
import { vouchedOrigin } from "./origin.js";

/** The agent that a session is to have, with the events that make it or make way for it. */
export interface Choice {
  id: string;
  drafts: Draft[];
  arrival?: Arrival;
}

export function openSession(tables: Tables, key: string): sessions.Session | undefined {
  const session = sessions.latestWithKey(tables, key);
  return session?.ended_at === null ? session : undefined;
}

/** The live sessions that act as this agent, apart from the one with this key. */
export function otherHolders(tables: Tables, agent: string, ownKey: string | undefined): sessions.Session[] {
  return sessions.openOf(tables, agent).filter(({ key }) => key !== ownKey);
}

export function describeHolder({ harness, process }: sessions.Session): string {
  return process ? `${harness}, pid ${process.pid}` : harness;
}

/** Makes a session act as an agent, and puts the agent where the session is. */
export function bind(
  session: SessionDescription,
  agent: string,
  context: DecisionContext,
  arrival: Arrival = {},
): Draft[] {
  const { harness, key, process, conversation, terminal, isShared, succeeds } = session;
  const current = openSession(context.tables, key);
  // To start a session under a retired agent's name is to bring it back.
  const restored: Draft[] = roster.byId(context.tables, agent)?.is_retired
    ? [{ type: "agent.restored", data: { agent } }]
    : [];
  const moves = [...restored, ...moveHere(agent, context)];
  // To ask for the name that it had by a guess makes that name its own.
  if (current?.agent === agent && !current.guess) return moves;
  if (current)
    return [{ type: "session.bound", data: { session: current.id, agent, from: current.agent, ...arrival } }, ...moves];
  return [
    {
      type: "session.started",
      data: {
        agent,
        harness,
        key,
        ...(process && { process }),
        ...(conversation && { conversation, ...vouchedOrigin(conversation, context) }),
        ...(terminal && { terminal }),
        ...(isShared && succeeds && !terminal && { follows_clear: true }),
        ...arrival,
      },
    },
    ...moves,
  ];
}

export function end({ id, agent }: sessions.Session, reason: SessionEnd): Draft {
  return { type: "session.ended", data: { session: id, agent, reason } };
}

/** Whether the holder may be the conversation that was cleared to begin this session. Only its model or its user knows. */
export function mayHaveCleared(
  own: sessions.Session | undefined,
  holder: sessions.Session,
  context: Context & { presence: Presence },
): boolean {
  const { state, obstacle } = context.presence.activityOf(holder.id);
  if (state === "busy" || state === "asking") return false;
  const isSameProcess = JSON.stringify(own?.process) === JSON.stringify(holder.process);
  return obstacle === "no_terminal" || (!!own?.follows_clear && isSameProcess && holder.seq < own.seq);
}
