import { PostbookError } from "../../errors.js";
import { type AgentStatus, DIRECTOR } from "../../events/catalog.js";
import { LIMITS } from "../../limits.js";
import { isoTime } from "../../machine/clock.js";
import type { Liveness } from "../../machine/processes.js";
import * as repositories from "../../projections/repositories.js";
import * as roster from "../../projections/roster.js";
import type { Tables } from "../../projections/runner/tables.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import type { Activity, ActivityState, Presence } from "../../store/activity.js";
import { briefly, ifLongAgo, unless } from "../brief.js";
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
  /** What it has published, unless its hooks know better. */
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

/** Those that have a running session, on any machine. */
export function onlineAgents(context: PresenceContext): roster.Agent[] {
  const { tables } = context;
  return [...new Set(sessions.allOpen(tables).map(({ agent }) => agent))]
    .map((id) => roster.byId(tables, id) as roster.Agent)
    .filter((agent) => presenceOf(agent, context).online);
}

function sessionOf({ id }: roster.Agent, tables: Tables): sessions.Session | undefined {
  return sessions.openOf(tables, id).at(-1) ?? sessions.latestOf(tables, id);
}

export function harnessOf(agent: roster.Agent, tables: Tables, session = sessionOf(agent, tables)): string | null {
  return agent.is_external ? "external" : (session?.harness ?? null);
}

/** Hooks see a turn begin and end. They cannot know that an agent waits for something, or what it has said since. */
function statusOf({ id, status, status_at }: roster.Agent, activity: Activity, context: PresenceContext): AgentStatus {
  const { state, since = 0 } = activity;
  if (!state) return status;
  const isNewer = Date.parse(status_at ?? "") >= since;
  if (state === "asking" || (status === "waiting" && (isNewer || state !== "busy"))) return "waiting";
  if (state === "busy") return context.presence.isWaiting(id) ? "waiting" : "working";
  return isNewer ? status : "idle";
}

/** It has one state, and nothing that is the same as the caller's own. */
export function briefAgent(view: AgentView, context: QueryContext): object {
  const { name, online, activity, task, work_item, role, charter, team, harness, retired } = view;
  const own = roster.byId(context.tables, context.actor.id);
  const isElsewhere = view.worktree !== own?.worktree;
  return briefly(view, {
    name,
    status: !online ? "offline" : activity === null || /^(busy|idle)$/.test(activity) ? view.status : activity,
    ...{ task, work_item, role, charter, team, harness, retired },
    repo: unless(view.repo, repositories.nameOf(context.tables, own?.repository ?? null)),
    worktree: isElsewhere && view.worktree,
    branch: isElsewhere && view.branch,
    last_seen: !online && ifLongAgo(view.last_seen, context),
  });
}

export function agentView(id: string, context: QueryContext): AgentView {
  const { tables, log } = context;
  const agent = roster.byId(tables, id);
  if (!agent) throw new PostbookError("unknown_agent", "That agent did not exist yet.", "Choose a later moment.");
  const presence = presenceOf(agent, context);
  const session = sessionOf(agent, tables);
  const activity = presence.online && session ? context.presence.activityOf(session.id) : {};
  return {
    id,
    name: agent.name,
    status: statusOf(agent, activity, context),
    task: log.content(agent.task_seq ?? 0)?.task ?? null,
    work_item: agent.work_item,
    role: agent.role,
    charter: log.content(agent.charter_seq ?? 0)?.charter ?? null,
    team: teams.teamOf(tables, id)?.name ?? null,
    repo: repositories.nameOf(tables, agent.repository),
    worktree: agent.worktree,
    branch: agent.branch,
    harness: harnessOf(agent, tables, session),
    activity: activity.state ?? null,
    ...presence,
    ...(agent.is_retired === 1 && { retired: true }),
  };
}
