import { PostbookError } from "../../errors.js";
import { type AgentStatus, DIRECTOR } from "../../events/catalog.js";
import { LIMITS } from "../../limits.js";
import { isoTime } from "../../machine/clock.js";
import type { Liveness } from "../../machine/processes.js";
import * as repositories from "../../projections/repositories.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import type { ActivityState, Presence } from "../../store/activity.js";
import type { Context, QueryContext } from "../context.js";
import { HTTP_HARNESS } from "../tokens/tokens.js";

export interface AgentPresence {
  online: boolean;
  /** `unknown` for an agent that never had a session, or whose process cannot be seen from here. */
  liveness: Liveness;
  last_seen: string;
}

export interface AgentView extends AgentPresence {
  id: string;
  name: string;
  status: AgentStatus;
  task: string | null;
  work_item: string | null;
  role: string | null;
  charter: string | null;
  team: string | null;
  repo: string | null;
  worktree: string | null;
  branch: string | null;
  harness: string | null;
  /** What its hooks last reported; `asking` is at a permission prompt. */
  activity: ActivityState | null;
  retired?: true;
}

type PresenceContext = Context & { presence: Presence };

export function presenceOf(
  agent: roster.Agent,
  { tables, presence, now }: PresenceContext,
  held: sessions.Session[] = sessions.openOf(tables, agent.id),
): AgentPresence {
  const lastSeen = presence.lastSeen(agent.id);
  // A session on another machine, or one that only calls over HTTP, has no process to look at, so silence is all there is to go by.
  const isSilent = Math.abs(now - (lastSeen ?? Date.parse(agent.registered_at))) > LIMITS.remoteSilenceSeconds * 1000;
  const open = held
    .filter(({ harness, process }) => !isSilent || (harness !== HTTP_HARNESS && !presence.isElsewhere(process)))
    .map(({ process }) => presence.livenessOf(process));
  const isAlive = open.includes("alive") || presence.isWaiting(agent.id);
  const mayBeAlive = open.includes("unknown") || agent.id === DIRECTOR || (agent.is_external === 1 && !isSilent);
  const isGone =
    !isAlive && !mayBeAlive && open.length === held.length && sessions.latestOf(tables, agent.id) !== undefined;
  return {
    online: (isAlive || mayBeAlive) && agent.status !== "offline",
    liveness: isAlive ? "alive" : isGone ? "dead" : "unknown",
    last_seen: lastSeen === undefined ? agent.registered_at : isoTime(lastSeen),
  };
}

export function isOfflineFor(seconds: number, agent: roster.Agent, context: PresenceContext): boolean {
  const { online, liveness, last_seen } = presenceOf(agent, context);
  return !online && liveness !== "alive" && context.now - Date.parse(last_seen) >= seconds * 1000;
}

/** Whether rosters and audiences leave it out. */
export function isForgotten(agent: roster.Agent, context: PresenceContext): boolean {
  return agent.is_retired === 1 || isOfflineFor(LIMITS.forgottenAfterSeconds, agent, context);
}

export function agentView(id: string, context: QueryContext): AgentView {
  const { tables, log } = context;
  const agent = roster.byId(tables, id);
  if (!agent) throw new PostbookError("unknown_agent", "That agent did not exist yet.", "Choose a later moment.");
  const presence = presenceOf(agent, context);
  const session = sessions.openOf(tables, id).at(-1) ?? sessions.latestOf(tables, id);
  return {
    id,
    name: agent.name,
    status: agent.status,
    task: log.content(agent.task_seq ?? 0)?.task ?? null,
    work_item: agent.work_item,
    role: agent.role,
    charter: log.content(agent.charter_seq ?? 0)?.charter ?? null,
    team: teams.teamOf(tables, id)?.name ?? null,
    repo: repositories.nameOf(tables, agent.repository),
    worktree: agent.worktree,
    branch: agent.branch,
    harness: agent.is_external ? "external" : (session?.harness ?? null),
    activity: (presence.online && session && context.presence.activityOf(session.id).state) || null,
    ...presence,
    ...(agent.is_retired === 1 && { retired: true }),
  };
}
